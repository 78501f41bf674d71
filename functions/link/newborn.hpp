// Linking makes each declared entity and no more, so that a store can first say which have lived before.
#pragma once

#include "functions/syntax/diagnostics.hpp"
#include "functions/table/table.hpp"

namespace ilk {

class Runtime;

// A declared entity, whose life is still to begin.
struct Newborn {
  struct Initial {
    Function* function;
    Value value;
    Location at;
  };

  Value entity;
  Location at = 0;
  std::vector<Initial> initial;  // its `location`
};

// An entity to which a declaration has given more ancestors, and the ancestry that it had.
struct Widened {
  Value entity;
  const Ancestry* before;
};

// The order in which their `attached` runs, whether the console or a file has made the change.
[[nodiscard]] std::vector<Widened> oldest_first(std::vector<Widened> entities);

// Gives each its first values, and then runs each one's hooks, in a transaction of its own. What goes
// wrong is reported at its declaration.
void begin_lives(Runtime& runtime, std::span<const Newborn> newborns, Diagnostics& diagnostics,
                 const std::function<bool()>& is_called_off = {});

}  // namespace ilk
