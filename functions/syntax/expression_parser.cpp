#include "functions/syntax/expression_parser.hpp"

#include <array>
#include <utility>

namespace ilk {
namespace {

enum Precedence : int { of_or = 1, of_and, of_not, of_comparison, of_range, of_sum, of_product, of_sign };

struct Infix {
  std::string_view spelling;
  int precedence;
  Expr::Kind kind;
  Operator op = Operator::none;
};

constexpr std::array<Infix, 15> infixes{{
    {"or", of_or, Expr::Kind::logical_or},
    {"and", of_and, Expr::Kind::logical_and},
    {"==", of_comparison, Expr::Kind::equal},
    {"!=", of_comparison, Expr::Kind::equal},
    {"<", of_comparison, Expr::Kind::less},
    {"<=", of_comparison, Expr::Kind::at_most},
    {">", of_comparison, Expr::Kind::greater},
    {">=", of_comparison, Expr::Kind::at_least},
    {"is", of_comparison, Expr::Kind::is},
    {"..", of_range, Expr::Kind::range},
    {"+", of_sum, Expr::Kind::arithmetic, Operator::add},
    {"-", of_sum, Expr::Kind::arithmetic, Operator::subtract},
    {"*", of_product, Expr::Kind::arithmetic, Operator::multiply},
    {"/", of_product, Expr::Kind::arithmetic, Operator::divide},
    {"%", of_product, Expr::Kind::arithmetic, Operator::modulo},
}};

const Infix* infix_of(const Token& token) {
  if (token.kind != Token::Kind::symbol && token.kind != Token::Kind::keyword) return nullptr;
  const auto* found = std::ranges::find(infixes, token.text, &Infix::spelling);
  return found == infixes.end() ? nullptr : found;
}

}  // namespace

ExpressionParser::Nesting::Nesting(ExpressionParser& parser, bool ignores_newlines)
    : parser_(parser), outer_ignored_(parser.tokens_.ignores_newlines) {
  if (parser.depth_ == max_nesting) {
    TokenStream::reject(parser.tokens_.here(),
                        fmt::format("this is nested past the limit of {} deep", max_nesting));
  }
  ++parser.depth_;
  parser.tokens_.ignores_newlines = ignores_newlines;
}

ExpressionParser::Nesting::~Nesting() {
  --parser_.depth_;
  parser_.tokens_.ignores_newlines = outer_ignored_;
}

void ExpressionParser::adopt(Expr& parent, Expr child) {
  parent.assigns = parent.assigns || child.assigns;
  parent.waits = parent.waits || child.waits;
  parent.height = std::max<int>(parent.height, child.height + 1);
  if (parent.height > max_expression_height) {
    TokenStream::reject(parent.at, fmt::format("this expression passes the limit of {} operators deep",
                                               max_expression_height));
  }
  parent.items.push_back(std::move(child));
}

Expr ExpressionParser::expression() { return binary(of_or); }

Expr ExpressionParser::binary(int loosest) {
  Expr left = prefixed(loosest);
  for (int previous = 0;;) {
    const Infix* infix = infix_of(tokens_.peek());
    if (infix == nullptr || infix->precedence < loosest) return left;
    const Location at = tokens_.locate(tokens_.take());
    if (std::exchange(previous, infix->precedence) == of_comparison && infix->precedence == of_comparison) {
      TokenStream::reject(at, "comparisons cannot be chained; join them with `and`");
    }
    tokens_.skip_newlines();
    const bool is_negated = infix->spelling == "!=" || (infix->kind == Kind::is && tokens_.accept("not"));
    tokens_.skip_newlines();
    Expr right = binary(infix->precedence + 1);
    left = node(infix->kind, at, std::move(left), std::move(right));
    left.op = infix->op;
    if (is_negated) left = node(Kind::logical_not, at, std::move(left));
  }
}

Expr ExpressionParser::prefixed(int loosest) {
  if (sees_function_value()) return function_value();
  if (tokens_.sees("await") && tokens_.peek_after(1).kind == Token::Kind::name) return awaited();
  if (tokens_.sees("await") && tokens_.peek_after(1).kind == Token::Kind::integer)
    TokenStream::reject(tokens_.here(), "`await` stands before a call, as in `await pause(1)`");
  const bool is_not = tokens_.sees("not");
  if (!is_not && !tokens_.sees("-")) return postfixed();
  const Nesting nesting(*this);
  const Location at = tokens_.locate(tokens_.take());
  tokens_.skip_newlines();
  if (is_not) return node(Kind::logical_not, at, binary(std::max<int>(of_not, loosest)));
  // Read as one, so that the least int can be written.
  const bool is_plain_number = (tokens_.sees(Token::Kind::integer) || tokens_.sees(Token::Kind::real)) &&
                               !TokenStream::spells(tokens_.peek_after(1), ".");
  return is_plain_number ? number(true) : node(Kind::negate, at, binary(of_sign));
}

Expr ExpressionParser::postfixed() {
  Expr subject = primary();
  for (;;) {
    if (tokens_.accept(".")) {
      tokens_.skip_newlines();
      Expr dot = named(Kind::dot, tokens_.expect_name("a function's name after `.`"));
      adopt(dot, std::move(subject));
      dot.is_bare = !tokens_.sees("(");
      if (!dot.is_bare) arguments(dot);
      subject = std::move(dot);
    } else if (tokens_.sees("(")) {
      if (subject.kind == Kind::name) {
        subject.kind = Kind::call;
      } else {
        subject = node(Kind::call_value, tokens_.here(), std::move(subject));
      }
      arguments(subject);
    } else if (tokens_.sees("[")) {
      const Token& opening = tokens_.take();
      const Nesting nesting(*this, true);
      subject = node(Kind::index, tokens_.locate(opening), std::move(subject), expression());
      tokens_.expect_closing("]", opening);
    } else {
      return subject;
    }
  }
}

void ExpressionParser::arguments(Expr& call) {
  const Token& opening = tokens_.take();
  const Nesting nesting(*this, true);
  while (!tokens_.sees(")")) {
    adopt(call, expression());
    if (!tokens_.accept(",")) break;
  }
  tokens_.expect_closing(")", opening);
}

Expr ExpressionParser::primary() {
  switch (tokens_.peek().kind) {
    case Token::Kind::name: return named(Kind::name, tokens_.expect_name("a name"));
    case Token::Kind::integer:
    case Token::Kind::real: return number(false);
    case Token::Kind::text:
    case Token::Kind::text_start: return text();
    case Token::Kind::keyword: return keyword_form();
    default: break;
  }
  if (tokens_.sees("[")) return bracketed();
  if (!tokens_.sees("(")) tokens_.expected("an expression");
  const Token& opening = tokens_.take();
  const Nesting nesting(*this, true);
  Expr inner = expression();
  tokens_.expect_closing(")", opening);
  return inner;
}

Expr ExpressionParser::awaited() {
  const Location at = tokens_.locate(tokens_.take());
  Expr call = postfixed();
  if (call.kind < Kind::call || call.kind > Kind::dot) {
    TokenStream::reject(call.at,
                        "`await` stands before a call, as in `await pause(1)`; to use a part of what "
                        "it gives, write `(await f(x))[0]`");
  }
  Expr made = node(Kind::await, at, std::move(call));
  made.assigns = made.waits = true;
  return made;
}

// `x ->`, or names in brackets and then `->`.
bool ExpressionParser::sees_function_value() {
  std::size_t ahead = 1;
  if (tokens_.sees("(")) {
    const auto may_be_listed = [](const Token& token) {
      return token.kind == Token::Kind::name || token.kind == Token::Kind::newline ||
             TokenStream::spells(token, ",");
    };
    while (may_be_listed(tokens_.peek_after(ahead))) ++ahead;
    if (!TokenStream::spells(tokens_.peek_after(ahead++), ")")) return false;
  } else if (!tokens_.sees(Token::Kind::name)) {
    return false;
  }
  return TokenStream::spells(tokens_.peek_after(ahead), "->");
}

Expr ExpressionParser::function_value() {
  const Token& first = tokens_.peek();
  std::vector<Expr> parameters;
  const auto parameter = [&] {
    parameters.push_back(named(Kind::binding, tokens_.expect_name("a parameter")));
  };
  if (tokens_.accept("(")) {
    const Nesting nesting(*this, true);
    while (!tokens_.sees(")")) {
      parameter();
      if (!tokens_.accept(",")) break;
    }
    tokens_.expect_closing(")", first);
  } else {
    parameter();
  }
  const Nesting nesting(*this);
  tokens_.take();
  tokens_.skip_newlines();
  Expr made = node(Kind::function_value, tokens_.locate(first), statement());
  std::ranges::move(parameters, std::back_inserter(made.items));
  made.name = tokens_.source_since(first);
  made.assigns = made.waits = false;  // not where it stands
  return made;
}

}  // namespace ilk
