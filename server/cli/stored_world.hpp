// A saved world as a server would load it, now or as it once was. Nothing is written.
#pragma once

#include "server/accounts/saved_accounts.hpp"
#include "server/cli/private_world.hpp"
#include "world/history/past.hpp"
#include "world/load/restore.hpp"

namespace ilk {

struct StoredOptions {
  std::filesystem::path world;
  std::filesystem::path state;  // the default one if empty
  std::string at;               // WHEN; the present if empty
  bool keeps_built = false;
  std::function<void(World&)> prepare;
  std::FILE* output = stderr;  // for what the world prints

  // Refuses if there is none.
  [[nodiscard]] std::filesystem::path store() const;
};

class StoredWorld final : public PrivateHost {
 public:
  // Throws a LoadError if the load would be refused.
  explicit StoredWorld(const StoredOptions& options);

  std::string_view role(std::uint64_t player) override { return saved->accounts.role_of(player); }
  std::optional<std::uint64_t> character(std::string_view name) override;
  std::string name_of(std::uint64_t player) override;

  [[nodiscard]] const Image& present() const { return past ? past->present : present_; }

  // Those who were playing count as connected, with no hook run.
  void bring_players_online();

  std::optional<history::Past> past;
  Image rewritten;  // what turns the present into that
  std::optional<SavedAccounts> saved;
  Restored restored;

 private:
  Image present_;
};

}  // namespace ilk
