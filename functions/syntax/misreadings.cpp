// Signs that the grammar accepts, but that mean something else to whoever wrote them. The parser itself must
// go on accepting them, since code that a store holds is read by it too.
#include "functions/syntax/habits.hpp"
#include "functions/syntax/token_stream.hpp"
#include "functions/text/unicode.hpp"

namespace ilk {
namespace {

bool is_sign(const Token& token, std::string_view sign) {
  return token.kind == Token::Kind::symbol && token.text == sign;
}

bool ends_variable(const Token& token) {
  return token.kind == Token::Kind::name || is_sign(token, ")") || is_sign(token, "]");
}

bool ends_operand(const Token& token) {
  return ends_variable(token) || token.kind == Token::Kind::integer || token.kind == Token::Kind::real;
}

// `gap` is all that stands between a line's last token and its end. A comment that is set apart is meant.
bool looks_like_division(std::string_view gap) {
  if (!gap.starts_with("//") && !gap.starts_with(" //")) return false;
  const std::string_view comment = trim(gap.substr(gap.find("//") + 2));
  return !comment.empty() && comment.find_first_not_of("0123456789") == std::string_view::npos;
}

}  // namespace

void TokenStream::report_misreadings(Diagnostics& diagnostics, bool may_refuse) const {
  bool line_gives_value = false;
  for (std::size_t i = 0; i < tokens_.size(); ++i) {
    const Token& token = tokens_[i];
    const Token& before = i > 0 ? tokens_[i - 1] : tokens_.back();
    if (token.kind == Token::Kind::newline || token.kind == Token::Kind::end) {
      if (!std::exchange(line_gives_value, false) || !ends_variable(before)) continue;
      if (looks_like_division(fragment_.code.substr(before.end_offset, token.offset - before.end_offset)))
        diagnostics.warn(locate(before),
                         "the `//` after this starts a comment; `/` divides ints and rounds down");
      continue;
    }
    line_gives_value = line_gives_value || spells(token, "return") || is_sign(token, "=") ||
                       is_sign(token, "+=") || is_sign(token, "-=");
    if (!is_sign(token, "-") || token.follows_space) continue;
    const Token& after = tokens_[i + 1];
    if (is_sign(before, "=") && before.follows_space && after.follows_space)
      diagnostics.warn(locate(before), "`=-` assigns the negative of what follows; to subtract, write `-=`");
    if (!is_sign(before, "-")) continue;
    const bool is_infix = i > 1 && ends_operand(tokens_[i - 2]);
    if (after.kind == Token::Kind::newline) {
      const bool is_decrement = is_infix && !before.follows_space;
      diagnostics.add({locate(before),
                       fmt::format("these two minus signs would take the next line as their operand; {}",
                                   is_decrement ? about_decrements : about_comments),
                       !may_refuse});
    } else if (after.follows_space || !is_infix) {
      diagnostics.warn(locate(before), fmt::format("this is read as two minus signs; {}",
                                                   after.follows_space ? about_comments : about_decrements));
    }
  }
}

}  // namespace ilk
