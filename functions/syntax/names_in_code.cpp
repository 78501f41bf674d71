#include "functions/syntax/names_in_code.hpp"

#include <charconv>

#include "functions/syntax/lexer.hpp"

namespace ilk {
namespace {

void each_token(std::string_view code, const auto& visit) {
  Source scratch;
  for (const Token& token : tokenize(code, scratch, scratch.kept)) visit(token);
}

}  // namespace

std::vector<std::string> names_in(std::string_view code) {
  std::vector<std::string> names;
  each_token(code, [&](const Token& token) {
    if (token.kind == Token::Kind::name) names.emplace_back(token.text);
  });
  return names;
}

std::string with_names_replaced(std::string_view code, const NameMap& replacements) {
  if (replacements.empty()) return std::string(code);
  std::string result;
  std::size_t copied = 0;
  each_token(code, [&](const Token& token) {
    if (token.kind != Token::Kind::name || !replacements.contains(token.text)) return;
    result.append(code.substr(copied, token.offset - copied)).append(replaced(token.text, replacements));
    copied = token.end_offset;
  });
  return result.append(code.substr(copied));
}

std::string_view replaced(std::string_view name, const NameMap& replacements) {
  const auto found = replacements.find(name);
  return found != replacements.end() ? found->second : name;
}

std::uint64_t number_in(std::string_view name) {
  std::uint64_t number = 0;
  const bool is_number =
      name.starts_with('#') && std::from_chars(name.begin() + 1, name.end(), number).ptr == name.end();
  return is_number ? number : 0;
}

// Fingerprints are made of this and saved, so its form is part of the store's format.
std::string tokens_of(std::string_view code, const NameMap& replacements) {
  std::string tokens;
  each_token(code, [&](const Token& token) {
    const bool is_separator = token.kind == Token::Kind::symbol && token.text == ";";
    if (is_separator || token.kind == Token::Kind::newline || token.kind == Token::Kind::end) return;
    if (token.kind == Token::Kind::text || token.kind == Token::Kind::text_start) tokens += '"';
    tokens.append(token.kind == Token::Kind::name ? replaced(token.text, replacements) : token.text) += '\0';
  });
  return tokens;
}

}  // namespace ilk
