// Finds the name that a misspelt one most likely meant.
#pragma once

#include <string>
#include <string_view>

namespace ilk {

class NearName {
 public:
  explicit NearName(std::string_view typed);

  void consider(std::string_view candidate);

  // Empty if no candidate was near enough to help.
  [[nodiscard]] const std::string& best() const { return best_; }

  // "; did you mean `x`?", or nothing.
  [[nodiscard]] std::string hint() const;

 private:
  std::string typed_;
  std::string best_;
  std::size_t distance_to_beat_;
};

}  // namespace ilk
