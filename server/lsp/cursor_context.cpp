#include "server/lsp/cursor_context.hpp"

#include <algorithm>

#include "functions/syntax/token_stream.hpp"
#include "functions/value/budget.hpp"

namespace ilk::lsp {
namespace {

// Ends the code, so that there is a name at the cursor even if none has been begun.
constexpr std::string_view cursor_mark = "_cursor";

// Mistakes further up must not matter, so this starts at the last declaration at the margin.
std::string_view last_declaration_in(std::string_view code) {
  for (std::size_t start = code.size(); start > 0; --start) {
    if (code[start - 1] != '\n') continue;
    const std::string_view line = code.substr(start);
    const std::string_view word = line.substr(0, line.find(' '));
    if (line.starts_with('<') || word == "also" || std::ranges::count(declaring_words, word) > 0) return line;
  }
  return code;
}

}  // namespace

CursorContext::CursorContext(std::string_view before_cursor)
    : source_{"", std::string(last_declaration_in(before_cursor)).append(cursor_mark)},
      tokens_(tokenize(source_.text, source_, source_.kept)) {
  const auto cursor = std::ranges::find_if(tokens_, [&](const Token& token) {
    return token.kind == Token::Kind::name && token.end_offset == source_.size;
  });
  if (cursor == tokens_.end()) return;
  is_name = true;
  cursor_ = cursor - tokens_.begin();
  typed = cursor->text.substr(0, cursor->text.size() - cursor_mark.size());
  for (std::size_t index = 0; index < cursor_;) {
    take(index);
    index = tokens_[index].kind == Token::Kind::text_start ? end_of_text(tokens_, index) : index + 1;
  }
  place = outline_.place();
}

void CursorContext::take(std::size_t index) {
  using Place = Outline::Place;
  const Token& token = tokens_[index];
  const Place was = outline_.place();
  outline_.take(token);
  if (outline_.place() != was && outline_.place() < Place::type) positions.clear();
  if (was == Place::declaration && outline_.place() != was) {
    first_word = token.text;
    owners.clear();
  }
  if (token.kind != Token::Kind::name) return;
  if (was == Place::names && outline_.place() == was) owners.push_back(token.text);
  const bool is_parameter = word(index + 1) == ":" && tokens_[index + 2].kind == Token::Kind::name &&
                            !tokens_[index + 2].follows_space;
  if ((was == Place::pattern || was == Place::with_line) && !is_parameter && word(index - 1) != "&")
    positions.push_back(token.text);
}

std::string_view CursorContext::word(std::size_t index) const {
  return index < cursor_ && tokens_[index].kind <= Token::Kind::symbol ? tokens_[index].text : "";
}

std::string_view CursorContext::before(std::size_t count) const { return word(cursor_ - count); }

std::vector<std::string_view> CursorContext::locals() const {
  std::vector<std::string_view> names;
  if (!owners.empty()) names.emplace_back("self");
  bool is_binding = false;
  for (std::size_t i = 0; i < cursor_; ++i) {
    const bool is_a_name = tokens_[i].kind == Token::Kind::name;
    is_binding = word(i) == "let" || word(i) == "for" || (is_binding && word(i) != "=" && word(i) != "in");
    std::size_t last = i;  // of a function value's parameters
    while (word(last + 1) == "," && last < i + 2 * max_arity) last += 2;
    const bool is_parameter = word(i + 1) == "->" || (word(last + 1) == ")" && word(last + 2) == "->") ||
                              (word(i + 1) == ":" && !word(i + 2).empty() && !tokens_[i + 2].follows_space);
    if (is_a_name && (is_binding || is_parameter)) names.push_back(word(i));
  }
  std::ranges::reverse(names);
  return names;
}

std::vector<std::string_view> CursorContext::kinds_of(std::string_view local) const {
  std::vector<std::string_view> kinds;
  if (local == "self") kinds = owners;
  for (std::size_t i = 0; i < cursor_; ++i) {
    if (word(i) != local || word(i - 1) == ".") continue;
    if (word(i - 1) == "let" || word(i - 1) == "for") kinds.clear();
    const bool is_made = word(i + 1) == "=" && word(i + 2) == "create";
    if ((is_made || (word(i + 1) == "in" && word(i + 2) == "all")) && word(i + 3) == "(")
      kinds = {word(i + 4)};
    // A test tells more of a local, but nothing sure of one whose kind is unknown.
    if (word(i + 1) == "is" && !kinds.empty()) kinds.push_back(word(i + (word(i + 2) == "not" ? 3 : 2)));
    if (word(i + 1) != ":" || tokens_[i + 2].follows_space) continue;
    kinds = {word(i + 2)};
    for (std::size_t more = i + 3; word(more) == "&"; more += 2) kinds.push_back(word(more + 1));
  }
  return kinds;
}

}  // namespace ilk::lsp
