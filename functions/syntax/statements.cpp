// Blocks, assignments, and all that starts with a keyword.
#include <array>

#include "functions/syntax/expression_parser.hpp"

namespace ilk {
namespace {

// In the order of Operator.
constexpr std::array<std::string_view, 5> assignments{"=", "+=", "-=", "*=", "/="};

bool ends_block(TokenStream& tokens) {
  return tokens.sees(Token::Kind::end) || tokens.sees("end") || tokens.sees("elif") || tokens.sees("else");
}

// Then an `end` is missing. But `field < 3` could be code, about a local of that name.
bool has_run_into_declaration(TokenStream& tokens) {
  const bool could_compare =
      tokens.sees(Token::Kind::name) && TokenStream::spells(tokens.peek_after(1), "<") &&
      (tokens.peek_after(2).follows_space || tokens.peek_after(2).kind != Token::Kind::name);
  return tokens.sees_declaration_at_margin() && !could_compare;
}

}  // namespace

Expr ExpressionParser::block() {
  const Nesting nesting(*this, false);
  const Token& first = tokens_.peek();
  Expr block = node(Kind::block, tokens_.here());
  for (tokens_.skip_separators(); !ends_block(tokens_); tokens_.skip_separators()) {
    if (has_run_into_declaration(tokens_)) break;
    if (tokens_.sees("endif") || tokens_.sees("endfor") || tokens_.sees("endwhile"))
      foreign_end_ = &tokens_.peek();
    adopt(block, statement());
    if (!ends_block(tokens_) && !tokens_.sees_separator()) tokens_.expected("the end of the statement");
  }
  if (block.waits) block.name = tokens_.source_since(first);
  return block;
}

Expr ExpressionParser::statement() {
  if (tokens_.accept("let")) {
    Expr names = binding("a name after `let`");
    const Location at = names.at;
    tokens_.expect("=", "after the name");
    tokens_.skip_newlines();
    Expr value = expression();
    if (value.is_map()) keys_.map_locals.insert(names.name);
    return node(Kind::let, at, std::move(value), std::move(names));
  }
  Expr target = expression();
  const auto* spelling = std::ranges::find_if(assignments, [&](auto sign) { return tokens_.sees(sign); });
  if (spelling == assignments.end()) return target;
  const Location at = tokens_.locate(tokens_.take());
  tokens_.skip_newlines();
  if (spelling == assignments.begin()) note_assigned_keys(target);
  Expr assignment = node(Kind::assign, at, std::move(target), expression());
  assignment.op = static_cast<Operator>(spelling - assignments.begin());
  assignment.assigns = true;
  return assignment;
}

void ExpressionParser::note_assigned_keys(const Expr& target) {
  if (!target.is_bare) return;
  for (const Expr* holder = target.items.data();; holder = holder->items.data()) {
    if (holder->kind != Kind::index) keys_.assigned.push_back({{target.name, target.at}, holder->name});
    if (holder->kind != Kind::index && holder->kind != Kind::dot) return;
  }
}

Expr ExpressionParser::keyword_form() {
  const Location at = tokens_.here();
  if (tokens_.accept("nil")) return literal(at, {});
  if (tokens_.accept("true")) return literal(at, true);
  if (tokens_.accept("false")) return literal(at, false);
  if (tokens_.accept("break")) return node(Kind::break_loop, at);
  if (tokens_.accept("continue")) return node(Kind::continue_loop, at);
  if (tokens_.sees("if")) return conditional(tokens_.take());
  if (tokens_.sees("for") || tokens_.sees("while")) return loop(tokens_.take());
  if (tokens_.sees("do")) return block_to_end(tokens_.take());

  const Nesting nesting(*this);
  if (tokens_.accept("try")) return node(Kind::attempt, at, statement());
  if (tokens_.accept("fail")) return node(Kind::fail, at, expression());
  if (!tokens_.accept("return")) tokens_.expected("an expression");
  const bool is_bare = ends_block(tokens_) || tokens_.sees_separator();
  return node(Kind::return_value, at, is_bare ? literal(at, {}) : expression());
}

Expr ExpressionParser::binding(std::string_view what) {
  if (!tokens_.sees("[")) return named(Kind::binding, tokens_.expect_name(what));
  const Token& opening = tokens_.take();
  const Nesting nesting(*this, true);
  Expr names = node(Kind::binding, tokens_.locate(opening));
  do {
    adopt(names, binding("a name"));
  } while (tokens_.accept(",") && !tokens_.sees("]"));
  tokens_.expect_closing("]", opening);
  return names;
}

// All that stands between `for` and what it goes over.
Expr ExpressionParser::loop_binding() {
  Expr names = binding("a name after `for`");
  if (const Location at = names.at; tokens_.sees(",")) {
    names = node(Kind::pair_binding, at, std::move(names));
    while (tokens_.accept(",")) adopt(names, binding("a name"));
  }
  tokens_.expect("in", "after the name");
  return names;
}

// What stands before `then` or `do`, which may be on a later line.
Expr ExpressionParser::heading() {
  const Nesting nesting(*this);
  Expr made = expression();
  tokens_.skip_newlines();
  return made;
}

Expr ExpressionParser::conditional(const Token& opening) {
  Expr made = node(Kind::conditional, tokens_.locate(opening));
  do {
    adopt(made, heading());
    tokens_.expect("then", "after the condition");
    adopt(made, block());
  } while (tokens_.accept("elif"));
  if (tokens_.accept("else")) {
    if (tokens_.sees("if")) else_if_ = &tokens_.peek();
    adopt(made, block());
  }
  expect_end(opening);
  return made;
}

Expr ExpressionParser::loop(const Token& opening) {
  const bool is_for = opening.text == "for";
  Expr made = node(is_for ? Kind::for_loop : Kind::while_loop, tokens_.locate(opening));
  Expr names = is_for ? loop_binding() : Expr();
  adopt(made, heading());
  tokens_.expect("do", "to start the loop's body");
  adopt(made, block_to_end(opening));
  if (is_for) adopt(made, std::move(names));
  return made;
}

Expr ExpressionParser::block_to_end(const Token& opening) {
  Expr body = block();
  expect_end(opening);
  return body;
}

void ExpressionParser::expect_end(const Token& opening) {
  if (tokens_.accept("end")) return;
  if (foreign_end_ != nullptr && foreign_end_ > &opening) {
    tokens_.expect_closing("end", opening,
                           fmt::format("write `end` for the `{}` on line {}", foreign_end_->text,
                                       tokens_.line_of(*foreign_end_)));
  }
  const bool has_else_if = else_if_ != nullptr && else_if_ > &opening;
  tokens_.expect_closing(
      "end", opening,
      has_else_if ? fmt::format("the `else if` on line {} takes an `end` of its own, unlike `elif`",
                                tokens_.line_of(*else_if_))
                  : "");
}

}  // namespace ilk
