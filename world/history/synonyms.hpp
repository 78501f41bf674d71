// A `rename` may leave one atom with several symbols, and whether an atom is declared may change. So the same
// tuple or timer can be written in several ways, and this gives the one by which it is recognized.
#pragma once

#include "world/store/image.hpp"
#include "world/store/tokens.hpp"

namespace ilk::history {

class Synonyms {
 public:
  explicit Synonyms(const Rows& symbols) : symbols_(symbols) {}

  [[nodiscard]] bool has_any() { return !firsts().empty(); }
  [[nodiscard]] std::vector<std::uint64_t> all_for(std::uint64_t symbol);

  // As a key of the table of tuples has it.
  [[nodiscard]] std::string key_of(const StoredHead& head);

  // The same for a timer and for what it sets again, where that may have been thinned (see thinner.hpp).
  [[nodiscard]] std::string key_of(const TimerRow& timer);

 private:
  const std::map<std::uint64_t, std::uint64_t>& firsts();
  [[nodiscard]] std::uint64_t first_for(std::uint64_t symbol);
  [[nodiscard]] std::string key_of(std::uint64_t function, std::string_view arguments);

  const Rows& symbols_;
  std::optional<std::map<std::uint64_t, std::uint64_t>> firsts_;  // for those that are not the first
};

}  // namespace ilk::history
