// Runs something when the scope ends, however it does.
#pragma once

#include <utility>

namespace ilk {

template <class Action>
struct Finally {
  explicit Finally(Action action) : action(std::move(action)) {}
  Finally(const Finally&) = delete;
  Finally& operator=(const Finally&) = delete;
  ~Finally() { action(); }

  Action action;
};

}  // namespace ilk
