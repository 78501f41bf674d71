// A saved value that edits are being undone on. It is taken apart at the first edit of a part, so that each
// of a million more costs nothing for its size.
#pragma once

#include <vector>

#include "world/store/tokens.hpp"

namespace ilk::history {

class Held {
 public:
  Held() = default;
  Held(std::string_view head, std::string_view value) : head(head), bytes_(value) {}

  // Empty if it is unset.
  [[nodiscard]] const std::string& bytes();

  void set_element(std::size_t place, std::string_view value);
  void truncate(std::size_t size);

  std::string head;  // the bytes of a StoredHead

 private:
  void take_apart();

  std::string bytes_;
  Mark mark_ = Mark::nil;  // any other while it is apart, when a text's bytes are just its own
  std::vector<std::string> parts_;
};

}  // namespace ilk::history
