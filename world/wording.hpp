// Asks the world how it words a Notice. Its definitions can change nothing but the words, and if one goes
// wrong the usual words are said, so no mistake in them keeps anyone from logging in to mend it.
#pragma once

#include "world/notice.hpp"
#include "world/reporter.hpp"

namespace ilk {

class Wording {
 public:
  Wording(Runtime& runtime, Reporter& reporter);

  // `actor` is the hearer's character, or nil before a login. The words may be blank.
  [[nodiscard]] std::string of(const Notice& notice, const Value& actor);

 private:
  Runtime& runtime_;
  Reporter& reporter_;
  bool is_asking_ = false;
};

}  // namespace ilk
