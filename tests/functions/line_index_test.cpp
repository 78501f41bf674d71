#include "functions/syntax/line_index.hpp"

#include <array>
#include <random>
#include <string>
#include <tuple>

#include "support/catch.hpp"

TEST_CASE("every place is found in its line, whatever the lines' lengths") {
  const unsigned seed = GENERATE(range(0U, 10U));
  CAPTURE(seed);
  std::mt19937 random(seed);
  constexpr std::array lengths{0, 0, 1, 40, 254, 255, 256, 510, 700};
  std::string text(seed == 9 ? 20'000 : 0, 'x');
  for (unsigned line = 0; line < seed * 20; ++line)
    text += std::string(lengths[random() % lengths.size()], 'x') + '\n';
  if (seed % 2 == 1) text += std::string(lengths[seed - 1], 'x');

  const ilk::LineIndex index(text);
  std::size_t wrong = 0;
  for (std::size_t offset = 0, number = 1, start = 0; offset <= text.size(); ++offset) {
    const auto line = index.line_at(offset);
    const std::size_t end = std::min(text.find('\n', offset), text.size());
    wrong += line.number != number || line.start != start || line.end != end ? 1 : 0;
    if (offset == end) std::tie(number, start) = std::pair(number + 1, end + 1);
  }
  CHECK(wrong == 0);
  CHECK(index.line_at(text.size() + 9).number == index.line_at(text.size()).number);
}
