// The console's `history`, `undo` and `restore`, on a world that is served.
#pragma once

#include "server/console/console.hpp"
#include "server/live/errands.hpp"
#include "server/live/reloader.hpp"
#include "server/live/served_parts.hpp"
#include "world/history/legend.hpp"

namespace ilk {

class Historian {
 public:
  // Both are about the entry that is running.
  struct Entry {
    std::function<std::string()> author;
    std::function<Finish()> put_off;
  };

  Historian(const ServedParts& parts, Errands& errands, Entry entry)
      : parts_(parts), errands_(errands), entry_(std::move(entry)) {}

  void add_commands(Console& console);

 private:
  void list(Console& console, std::string_view text);
  void undo(std::string_view text);
  void restore(Console& console, std::string_view text);
  // `change` gives what to tell, and `then` runs once the draft is the world.
  void rewrite(
      history::Load load, Finish finish, std::function<std::string(history::Draft&)> change,
      std::function<void()> then = [] {});
  [[nodiscard]] history::Legend legend() const;

  // Reads on another thread, and then leaves the entry to `use`.
  template <class Found, class... Arguments>
  void look_up(std::function<void(std::shared_ptr<Found>, const Finish&)> use, const Arguments&... arguments);

  ServedParts parts_;
  Errands& errands_;
  Entry entry_;
};

}  // namespace ilk
