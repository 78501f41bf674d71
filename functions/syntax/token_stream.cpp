#include "functions/syntax/token_stream.hpp"

#include <algorithm>

namespace ilk {
namespace {

std::string describe_token(const Token& token) {
  switch (token.kind) {
    case Token::Kind::text:
    case Token::Kind::text_start: return "a text";
    case Token::Kind::format: return "`:`";
    case Token::Kind::newline: return "the end of the line";
    case Token::Kind::end: return "the end of the input";
    default: return fmt::format("`{}`", token.text.substr(0, 60));
  }
}

}  // namespace

TokenStream::TokenStream(const Fragment& fragment, const Sources& sources)
    : fragment_(fragment), sources_(sources), tokens_(tokenize(fragment.code, fragment.source, texts_)) {}

const Token& TokenStream::peek() {
  if (ignores_newlines) skip_newlines();
  return tokens_[next_];
}

const Token& TokenStream::peek_after(std::size_t count) {
  return tokens_[std::min<std::size_t>(&peek() - tokens_.data() + count, tokens_.size() - 1)];
}

const Token& TokenStream::take() {
  const Token& token = peek();
  if (token.kind != Token::Kind::end) ++next_;
  last_end_ = token.end_offset;
  return token;
}

bool TokenStream::accept(std::string_view spelling) {
  if (!sees(spelling)) return false;
  take();
  return true;
}

void TokenStream::expect(std::string_view spelling, std::string_view purpose) {
  if (!accept(spelling)) expected(fmt::format("`{}`{}{}", spelling, purpose.empty() ? "" : " ", purpose));
}

void TokenStream::expect_closing(std::string_view spelling, const Token& opening, std::string_view advice) {
  if (accept(spelling)) return;
  expected(fmt::format("`{}` for the `{}` on line {}", spelling, opening.text, line_of(opening)), advice);
}

Name TokenStream::expect_name(std::string_view what) {
  if (sees(Token::Kind::keyword)) {
    reject(here(), fmt::format("expected {}, but `{}` is a keyword", what, peek().text));
  }
  if (!sees(Token::Kind::name)) expected(what);
  const Token& token = take();
  return {token.text, locate(token)};
}

void TokenStream::skip_newlines() {
  while (tokens_[next_].kind == Token::Kind::newline) ++next_;
}

void TokenStream::skip_separators() {
  while (sees_separator()) ++next_;
}

bool TokenStream::sees_declaration() {
  if (opens_pattern(peek())) return true;
  if (sees("field") || sees("forget") || sees("replace") || sees("also")) return opens_pattern(peek_after(1));
  if (sees("migrate")) return peek_after(1).kind == Token::Kind::text;
  return sees(Token::Kind::name) && std::ranges::count(declaring_words, peek().text) > 0 &&
         peek_after(1).kind == Token::Kind::name;
}

bool TokenStream::starts_line() {
  const Token* token = &peek();
  return token != tokens_.data() && token[-1].kind == Token::Kind::newline;
}

void TokenStream::skip_to_declaration_after(const Token& first) {
  ignores_newlines = false;
  while (!sees(Token::Kind::end) && (&peek() == &first || !sees_declaration_at_margin())) ++next_;
}

Location TokenStream::locate(const Token& token) const {
  return fragment_.origins.size() == 1 ? fragment_.origins[0] + token.offset
                                       : fragment_.origins[token.offset];
}

std::string_view TokenStream::source_since(const Token& first) const {
  return fragment_.code.substr(first.offset, last_end_ - first.offset);
}

void TokenStream::expected(std::string_view what, std::string_view advice) {
  const Token& found = peek();
  const bool is_unfinished = found.kind == Token::Kind::end || found.kind == Token::Kind::unclosed_text;
  const bool speaks_for_itself = found.kind == Token::Kind::error || found.kind == Token::Kind::unclosed_text;
  std::string message = speaks_for_itself
                            ? std::string(found.text)
                            : fmt::format("expected {}, but found {}", what, describe_token(found));
  if (!speaks_for_itself && !advice.empty()) message.append("; ").append(advice);
  throw SyntaxError{locate(found), std::move(message), is_unfinished};
}

}  // namespace ilk
