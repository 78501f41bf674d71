#include "server/cli/stored_world.hpp"

#include "server/accounts/saved_accounts.hpp"
#include "server/cli/folders.hpp"
#include "server/cli/private_world.hpp"
#include "world/store/database.hpp"
#include "world/store/state_folder.hpp"

namespace ilk {
namespace {

class StoredHost final : public PrivateHost {
 public:
  explicit StoredHost(Accounts& accounts) : PrivateHost(stderr), accounts_(accounts) {}

  std::string_view role(std::uint64_t player) override { return accounts_.role_of(player); }
  std::optional<std::uint64_t> character(std::string_view name) override {
    const Account* account = accounts_.find(name);
    return account != nullptr ? account->character : std::nullopt;
  }

 private:
  Accounts& accounts_;
};

}  // namespace

void with_stored_world(const std::filesystem::path& world, const std::filesystem::path& state,
                       bool keeps_built, const std::function<void(Restored&, const Accounts&)>& use,
                       const std::function<void(World&)>& prepare) {
  const RestoreOptions options{.files = {world, data_folder()},
                               .state = state.empty() ? default_state_folder(world) : state,
                               .needs_own_state = state.empty(),
                               .keeps_built = keeps_built,
                               .prepare = prepare};
  if (!exists(options.state / store_file_name))
    refuse("nothing is saved in {}; give the folder that the server was given as --state",
           options.state.string());
  read_store(options.state / store_file_name, [&](const Image& image) {
    SavedAccounts saved(image.records);
    StoredHost host(saved.accounts);
    Restored restored = restore_world(host, image, options);
    use(restored, saved.accounts);
  });
}

}  // namespace ilk
