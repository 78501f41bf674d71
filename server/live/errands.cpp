#include "server/live/errands.hpp"

#include "server/net/event_loop.hpp"

namespace ilk {

void read_served_store(const std::filesystem::path& file, const std::function<void(Database&)>& read) try {
  Database database(file, Database::Access::read);
  read(database);
} catch (const Damage& damage) {
  refuse("the store {} is damaged: {}", file.string(), damage.what());
} catch (const std::filesystem::filesystem_error& failure) {
  refuse("{}: {}", failure.path1().string(), failure.code().message());
} catch (const std::exception& failure) {
  throw Error(failure.what());
}

void Errands::run(std::function<void(Database&)> read, Then then) {
  const auto thread = threads_.emplace(threads_.end());
  const auto finish = [this, thread, then = std::move(then)](const std::string& error) {
    threads_.erase(thread);
    then(error);
  };
  const auto work = [this, read = std::move(read), finish] {
    std::string cause;
    try {
      read_served_store(ledger_.file(), read);
    } catch (const Error& error) {
      cause = error.what();
    }
    loop_.post([finish, cause] { finish(cause); });
  };
  ledger_.when_durable(ledger_.ticket_for_all(), [this, thread, work, finish](const std::string& unsaved) {
    if (!unsaved.empty()) return loop_.post([finish, unsaved] { finish(unsaved); });
    try {
      *thread = std::jthread(work);
    } catch (const std::system_error& failure) {
      finish("cannot start a thread: " + failure.code().message());
    }
  });
}

}  // namespace ilk
