// A table of console entries, each with what it should give.
#pragma once

#include "support/catch.hpp"
#include "support/test_world.hpp"

namespace ilk::testing {

// In order. "error: words" stands for any error that has those words.
inline void check_cases(TestWorld& ask, const std::vector<std::pair<std::string, std::string>>& cases) {
  constexpr std::string_view error = "error: ";
  INFO(ask.errors);
  REQUIRE(ask.errors.empty());
  for (const auto& [entry, expected] : cases) {
    INFO(entry);
    if (expected.starts_with(error)) {
      CHECK_HAS(ask(entry), error, std::string_view(expected).substr(error.size()));
    } else {
      CHECK(ask(entry) == expected);
    }
  }
}

}  // namespace ilk::testing
