// The parsers' view of the tokens: looking ahead, expecting, and saying what was wrong.
#pragma once

#include <array>
#include <span>

#include "functions/syntax/ast.hpp"
#include "functions/syntax/diagnostics.hpp"
#include "functions/syntax/lexer.hpp"

namespace ilk {

constexpr auto declaring_words =
    std::to_array<std::string_view>({"atom", "aspect", "entity", "extend", "use", "field", "transient",
                                     "forget", "reserve", "replace", "rename", "retire", "migrate"});

// Source code, which is a whole file or a string within a JSON one.
struct Fragment {
  Source& source;
  std::string_view code;

  // Where each byte of the code, and its end, stands in the file. With one entry, they follow on from it.
  std::span<const Location> origins;

  static Fragment whole(Source& source) { return {source, source.text, {&source.start, 1}}; }
};

class TokenStream {
 public:
  TokenStream(const Fragment& fragment, const Sources& sources);

  [[nodiscard]] const Token& peek();
  [[nodiscard]] const Token& peek_after(std::size_t count);
  const Token& take();

  // For symbols and words.
  [[nodiscard]] bool sees(std::string_view spelling) { return spells(peek(), spelling); }
  [[nodiscard]] bool sees(Token::Kind kind) { return peek().kind == kind; }
  bool accept(std::string_view spelling);
  void expect(std::string_view spelling, std::string_view purpose = "");
  void expect_closing(std::string_view spelling, const Token& opening, std::string_view advice = "");
  Name expect_name(std::string_view what);
  [[nodiscard]] static bool spells(const Token& token, std::string_view spelling) {
    return token.kind <= Token::Kind::symbol && token.text == spelling;
  }

  void skip_newlines();
  void skip_separators();
  [[nodiscard]] bool sees_separator() { return sees(Token::Kind::newline) || sees(";"); }

  // One at the margin shows that whatever came before it has been left unfinished.
  [[nodiscard]] static bool opens_pattern(const Token& token) {
    return spells(token, "<") || spells(token, "{");
  }
  [[nodiscard]] bool sees_declaration();
  [[nodiscard]] bool sees_declaration_at_margin() {
    return starts_line() && !peek().follows_space && sees_declaration();
  }
  [[nodiscard]] bool starts_line();

  // After an error in the declaration that starts with `first`.
  void skip_to_declaration_after(const Token& first);

  [[nodiscard]] Location locate(const Token& token) const;
  [[nodiscard]] std::size_t line_of(const Token& token) const { return sources_.locate(locate(token)).line; }
  [[nodiscard]] Location here() { return locate(peek()); }

  // The code from a token to the last one taken.
  [[nodiscard]] std::string_view source_since(const Token& first) const;

  // With no advice given, there may be some among the habits.
  [[noreturn]] void expected(std::string_view what, std::string_view advice = "");
  [[noreturn]] static void reject(Location at, std::string message) {
    throw SyntaxError{at, std::move(message)};
  }

  // Whether a mistake has been traced to a missing quote. What is text from there on cannot be told from
  // code.
  [[nodiscard]] bool has_lost_a_quote() const { return has_lost_a_quote_; }

  // For code that has been parsed without a mistake. Unless it `may_refuse`, there are only warnings.
  void report_misreadings(Diagnostics& diagnostics, bool may_refuse) const;

  // Directly inside brackets a line end means nothing; in a block within them it ends a statement again.
  bool ignores_newlines = false;

 private:
  void reject_if_text_ran_on();

  Fragment fragment_;
  const Sources& sources_;
  std::deque<std::string> texts_;
  std::vector<Token> tokens_;
  std::size_t next_ = 0;
  std::uint32_t last_end_ = 0;
  bool has_lost_a_quote_ = false;
};

}  // namespace ilk
