// Statements and expressions, by recursive descent. The first mistake throws a SyntaxError.
#pragma once

#include "functions/syntax/token_stream.hpp"

namespace ilk {

// Brackets and blocks within one another. The parser and the compiler recurse this far.
constexpr int max_nesting = 200;

// The same, counting also each operator of a chain such as a + b + c.
constexpr int max_expression_height = 1'000;

class ExpressionParser {
 public:
  // Bare keys of maps are added to `keys`.
  ExpressionParser(TokenStream& tokens, std::vector<Name>& keys) : tokens_(tokens), keys_(keys) {}

  Expr statement();
  Expr expression();

  // Up to `end`, `elif`, `else` or the end of the input.
  Expr block();

 private:
  class Nesting;

  Expr binary(int loosest);
  Expr prefixed(int loosest);
  Expr postfixed();
  Expr primary();
  Expr keyword_form();
  Expr number(bool is_negative);
  Expr text();
  Expr bracketed();
  Expr map_from(Expr first_key, bool is_bare, const Token& opening);
  Expr comprehension(Expr element, const Token& opening);
  void arguments(Expr& call);
  Expr conditional(const Token& opening);
  Expr loop(const Token& opening);
  Expr block_to_end(const Token& opening);

  TokenStream& tokens_;
  std::vector<Name>& keys_;
  int depth_ = 0;
};

}  // namespace ilk
