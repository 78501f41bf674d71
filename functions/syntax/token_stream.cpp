#include "functions/syntax/token_stream.hpp"

#include <algorithm>

#include "functions/syntax/habits.hpp"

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

// A text that lacks its closing quote ends at the quote that was to open the next one, and the parser trips
// over the words of that.
void TokenStream::reject_if_text_ran_on() {
  for (std::size_t i = next_; i-- > 0;) {
    const Token& text = tokens_[i];
    if (text.kind == Token::Kind::newline) return;
    if (text.kind != Token::Kind::text) continue;
    const std::string_view written = fragment_.code.substr(text.offset, text.end_offset - text.offset);
    const bool ends_as_if_opening =
        written.ends_with(" \"") || written.ends_with("(\"") || written.ends_with("[\"");
    const Token& after = tokens_[i + 1];
    const bool may_follow_a_text =
        after.follows_space || after.kind == Token::Kind::newline ||
        (after.kind == Token::Kind::symbol && after.text.find_first_of(",;)]+") == 0);
    if (!ends_as_if_opening || may_follow_a_text || written.find('\n') == std::string_view::npos) return;
    has_lost_a_quote_ = true;
    reject(locate(text),
           fmt::format("this text seems to lack its closing quote, and runs on to the quote on line {}",
                       line_of(after)));
  }
}

void TokenStream::expected(std::string_view what, std::string_view advice) {
  const Token& found = peek();
  if (found.kind != Token::Kind::end) reject_if_text_ran_on();
  const bool speaks_for_itself = found.kind == Token::Kind::error || found.kind == Token::Kind::unclosed_text;
  std::string message = speaks_for_itself
                            ? std::string(found.text)
                            : fmt::format("expected {}, but found {}", what, describe_token(found));
  if (speaks_for_itself || advice.empty())
    advice = advice_at(tokens_, next_, fragment_.code, speaks_for_itself ? "" : what);
  if (!advice.empty()) message.append("; ").append(advice);
  const bool is_cut_short = found.kind == Token::Kind::end || found.kind == Token::Kind::unclosed_text;
  throw SyntaxError{locate(found), std::move(message), is_cut_short && advice != about_decrements};
}

}  // namespace ilk
