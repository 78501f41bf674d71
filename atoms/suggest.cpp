#include "atoms/suggest.hpp"

#include <algorithm>
#include <array>

namespace ilk {
namespace {

// No real name is longer, and the cost of comparing grows with the square.
constexpr std::size_t longest_compared = 48;

// Insertions, deletions, changes and swaps of neighbours; `limit` once it is clear that it takes as many.
std::size_t edit_distance(std::string_view a, std::string_view b, std::size_t limit) {
  using Row = std::array<std::size_t, longest_compared + 1>;
  std::array<Row, 3> rows;
  for (std::size_t j = 0; j <= b.size(); ++j) rows[0][j] = j;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    Row& row = rows[i % 3];
    const Row& above = rows[(i - 1) % 3];
    std::size_t least = row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], rows[(i - 2) % 3][j - 2] + 1);
      }
      least = std::min(least, row[j]);
    }
    if (least > limit) return limit;
  }
  return rows[a.size() % 3][b.size()];
}

}  // namespace

NearName::NearName(std::string_view typed)
    : typed_(typed), distance_to_beat_(std::min<std::size_t>((typed.size() + 1) / 3, 2) + 1) {}

void NearName::consider(std::string_view candidate) {
  const auto [shorter, longer] = std::minmax({candidate.size(), typed_.size()});
  if (longer > longest_compared || longer - shorter >= distance_to_beat_ || candidate == typed_) return;
  if (const auto distance = edit_distance(typed_, candidate, distance_to_beat_);
      distance < distance_to_beat_) {
    distance_to_beat_ = distance;
    best_ = candidate;
  }
}

std::string NearName::hint() const { return best_.empty() ? "" : "; did you mean `" + best_ + "`?"; }

}  // namespace ilk
