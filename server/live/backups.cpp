#include "server/live/backups.hpp"

#include <fnmatch.h>

#include "server/log.hpp"
#include "server/net/event_loop.hpp"
#include "world/history/written.hpp"

namespace ilk {
namespace {

// Players come first after a start. A backup that failed is tried again at the next look.
constexpr std::chrono::seconds first_look{2};
constexpr std::chrono::minutes time_between_looks{30};

constexpr std::size_t length_of_date = 10;

// Whatever else is in the folder is the owner's.
void delete_old_dailies(const std::filesystem::path& newest, std::size_t count) {
  std::set<std::filesystem::path> others;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(newest.parent_path())) {
    for (const char* cut_short : {"daily-*.db.partial*", "before-rewind-*.db.partial*"}) {
      if (fnmatch(cut_short, file.filename().c_str(), 0) == 0) remove(file);
    }
    if (fnmatch("daily-[0-9]*-[0-9][0-9].db", file.filename().c_str(), 0) == 0 && file != newest)
      others.insert(file);
  }
  while (others.size() >= count) remove(others.extract(others.begin()).value());
}

}  // namespace

void Backups::tell_log(const std::filesystem::path& file, const std::string& error) {
  log_.write(error.empty() ? "backed up to " + file.string() : "error: no backup: " + error);
}

void Backups::make(const std::filesystem::path& file, Errands::Then then) {
  if (std::exchange(is_busy_, true))
    return loop_.post([then] { then("another backup is still being made"); });
  errands_.run([file](Database& store) { store.copy_to(file); },
               [this, file, then = std::move(then)](const std::string& error) {
                 is_busy_ = false;
                 tell_log(file, error);
                 then(error);
               });
}

void Backups::make_daily(std::size_t count) {
  if (count == 0) return;
  loop_.after(first_look, [this, count] { make_todays(count); });
  loop_.every(time_between_looks, [this, count] { make_todays(count); });
}

// The history would make each up to a gigabyte larger, and all would hold much the same.
void Backups::make_todays(std::size_t count) {
  const std::string today = history::text_of(history::time_now()).substr(0, length_of_date);
  const std::filesystem::path file = backups_beside(ledger_.file()) / fmt::format("daily-{}.db", today);
  if (std::error_code unreadable; exists(file, unreadable)) return;
  const auto copy = [file, count](Database& store) {
    store.copy_to(file, Database::History::left_out);
    delete_old_dailies(file, count);
  };
  errands_.run(copy, [this, file](const std::string& error) { tell_log(file, error); });
}

}  // namespace ilk
