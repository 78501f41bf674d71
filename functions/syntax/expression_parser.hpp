// Statements and expressions, by recursive descent. The first mistake throws a SyntaxError. Its methods are
// spread over the files named below.
#pragma once

#include "functions/syntax/token_stream.hpp"

namespace ilk {

// Brackets and blocks within one another. The parser and the compiler recurse this far.
constexpr int max_nesting = 200;

// The same, counting also each operator of a chain such as a + b + c.
constexpr int max_expression_height = 1'000;

class ExpressionParser {
 public:
  ExpressionParser(TokenStream& tokens, KeyUses& keys) : tokens_(tokens), keys_(keys) {}

  Expr statement();
  Expr expression();

  // With no operator but a sign.
  Expr operand() { return tokens_.accept("-") ? node(Kind::negate, tokens_.here(), primary()) : primary(); }

  // Up to `end`, `elif`, `else` or the end of the input.
  Expr block();

 private:
  using Kind = Expr::Kind;

  // One level deeper, for as long as it lasts. Directly inside brackets, line ends are ignored.
  class Nesting {
   public:
    Nesting(ExpressionParser& parser, bool ignores_newlines);
    explicit Nesting(ExpressionParser& parser) : Nesting(parser, parser.tokens_.ignores_newlines) {}
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting();

   private:
    ExpressionParser& parser_;
    bool outer_ignored_;
  };

  // Every child is added through `adopt`, which keeps the limit on height.
  static void adopt(Expr& parent, Expr child);
  template <class... Children>
  static Expr node(Kind kind, Location at, Children... children) {
    Expr made{.kind = kind, .at = at};
    made.items.reserve(sizeof...(children));
    (adopt(made, std::move(children)), ...);
    return made;
  }
  static Expr literal(Location at, Value value) {
    return {.kind = Kind::literal, .at = at, .value = std::move(value)};
  }
  static Expr named(Kind kind, const Name& name) { return {.kind = kind, .at = name.at, .name = name.text}; }

  // expression_parser.cpp
  Expr binary(int loosest);
  Expr prefixed(int loosest);
  Expr postfixed();
  void arguments(Expr& call);
  Expr primary();
  Expr awaited();
  bool sees_function_value();
  Expr function_value();

  // literals.cpp
  Expr number(bool is_negative);
  Expr text();
  Expr bracketed();
  Expr insertion();
  Expr map_from(Expr first_key, bool is_bare, const Token& opening);
  Expr comprehension(Kind kind, Expr collect, const Token& opening);
  Expr clauses(Expr collect);

  // statements.cpp
  void note_assigned_keys(const Expr& target);
  Expr keyword_form();
  Expr binding(std::string_view what);
  Expr loop_binding();
  Expr heading();
  Expr conditional(const Token& opening);
  Expr loop(const Token& opening);
  Expr block_to_end(const Token& opening);
  void expect_end(const Token& opening);

  TokenStream& tokens_;
  KeyUses& keys_;
  int depth_ = 0;

  // The latest of each, which is the likely cause of a missing `end`.
  const Token* else_if_ = nullptr;
  const Token* foreign_end_ = nullptr;
};

}  // namespace ilk
