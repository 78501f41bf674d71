// Any lines typed at the parser: none raises an error, and every reply is UTF-8. A control byte stands for
// one of the world's words, so that a short input reaches far.
#include <cstdlib>

#include "../support/random_lines.hpp"
#include "../support/test_world.hpp"
#include "functions/text/pieces.hpp"
#include "functions/text/unicode.hpp"

namespace {

std::string spelt_out(std::string_view bytes) {
  using namespace ilk::testing;
  std::string text;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const auto byte = static_cast<unsigned char>(bytes[i]);
    if (byte >= ' ' || byte == '\n' || i + 1 == bytes.size()) {
      text += bytes[i];
      continue;
    }
    const auto choice = static_cast<unsigned char>(bytes[++i]);
    text += byte % 4 == 0 ? verbs_of_lines.at(choice % verbs_of_lines.size())
                          : words_of_lines.at(choice % words_of_lines.size());
    text += ' ';
  }
  return ilk::sanitize(text, true);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static ilk::testing::TestWorld game{std::string(ilk::testing::crowded_grammar)};
  static const std::uint64_t player = std::stoull(game("number_of(ann)"));
  game.world.connect(player);
  const std::string text = spelt_out({data, size});
  for (std::string_view rest = text; !rest.empty();) game.world.input(player, ilk::take_until('\n', rest));
  if (!game.reports.empty() || ilk::find_bad_utf8(game.sent) != std::string_view::npos) std::abort();
  game.sent.clear();
  game.world.disconnect(player);
  return 0;
}
