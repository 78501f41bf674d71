// Half the texts of a large world say what another does, and so do many of its lists. A value that has
// several holders never changes in place, so nothing can tell that they are one.
#pragma once

#include <memory_resource>
#include <unordered_map>
#include <unordered_set>

#include "functions/syntax/ast.hpp"

namespace ilk {

class SharedConstants {
 public:
  void share_texts(Expr& code);

  // Its texts have been shared already.
  void share_lists(Value& constant);

 private:
  // By the very bits of their items, since 1 equals 1.0 and yet does not print as it.
  struct SameItems {
    std::size_t operator()(const Value& list) const noexcept;
    bool operator()(const Value& a, const Value& b) const;
  };

  // The tables have memory of their own, or they would leave a hole beside each value.
  std::pmr::monotonic_buffer_resource room_;
  std::pmr::unordered_map<std::string_view, Value> texts_{&room_};
  std::pmr::unordered_set<Value, SameItems, SameItems> lists_{&room_};
};

}  // namespace ilk
