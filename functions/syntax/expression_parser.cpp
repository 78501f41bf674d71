#include "functions/syntax/expression_parser.hpp"

#include <array>
#include <charconv>
#include <utility>

namespace ilk {
namespace {

using Kind = Expr::Kind;

enum Precedence : int { of_or = 1, of_and, of_not, of_comparison, of_range, of_sum, of_product, of_sign };

struct Infix {
  std::string_view spelling;
  int precedence;
  Kind kind;
  Operator op = Operator::none;
};

constexpr std::array<Infix, 15> infixes{{
    {"or", of_or, Kind::logical_or},
    {"and", of_and, Kind::logical_and},
    {"==", of_comparison, Kind::equal},
    {"!=", of_comparison, Kind::equal},
    {"<", of_comparison, Kind::less},
    {"<=", of_comparison, Kind::at_most},
    {">", of_comparison, Kind::greater},
    {">=", of_comparison, Kind::at_least},
    {"is", of_comparison, Kind::is},
    {"..", of_range, Kind::range},
    {"+", of_sum, Kind::arithmetic, Operator::add},
    {"-", of_sum, Kind::arithmetic, Operator::subtract},
    {"*", of_product, Kind::arithmetic, Operator::multiply},
    {"/", of_product, Kind::arithmetic, Operator::divide},
    {"%", of_product, Kind::arithmetic, Operator::modulo},
}};

// In the order of Operator.
constexpr std::array<std::string_view, 5> assignments{"=", "+=", "-=", "*=", "/="};

const Infix* infix_of(const Token& token) {
  if (token.kind != Token::Kind::symbol && token.kind != Token::Kind::keyword) return nullptr;
  const auto* found = std::ranges::find(infixes, token.text, &Infix::spelling);
  return found == infixes.end() ? nullptr : found;
}

void adopt(Expr& parent, Expr child) {
  parent.assigns = parent.assigns || child.assigns;
  parent.height = std::max<int>(parent.height, child.height + 1);
  if (parent.height > max_expression_height) {
    TokenStream::reject(parent.at, fmt::format("this expression passes the limit of {} operators deep",
                                               max_expression_height));
  }
  parent.items.push_back(std::move(child));
}

template <class... Children>
Expr node(Kind kind, Location at, Children... children) {
  Expr made{.kind = kind, .at = at};
  made.items.reserve(sizeof...(children));
  (adopt(made, std::move(children)), ...);
  return made;
}

Expr literal(Location at, Value value) {
  return {.kind = Kind::literal, .at = at, .value = std::move(value)};
}

Expr named(Kind kind, const Name& name) { return {.kind = kind, .at = name.at, .name = name.text}; }

bool ends_block(TokenStream& tokens) {
  return tokens.sees(Token::Kind::end) || tokens.sees("end") || tokens.sees("elif") || tokens.sees("else");
}

}  // namespace

class ExpressionParser::Nesting {
 public:
  Nesting(ExpressionParser& parser, bool ignores_newlines)
      : parser_(parser), outer_ignored_(parser.tokens_.ignores_newlines) {
    if (parser.depth_ == max_nesting) {
      TokenStream::reject(parser.tokens_.here(),
                          fmt::format("this is nested past the limit of {} deep", max_nesting));
    }
    ++parser.depth_;
    parser.tokens_.ignores_newlines = ignores_newlines;
  }
  explicit Nesting(ExpressionParser& parser) : Nesting(parser, parser.tokens_.ignores_newlines) {}
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;
  ~Nesting() {
    --parser_.depth_;
    parser_.tokens_.ignores_newlines = outer_ignored_;
  }

 private:
  ExpressionParser& parser_;
  bool outer_ignored_;
};

Expr ExpressionParser::block() {
  const Nesting nesting(*this, false);
  Expr block = node(Kind::block, tokens_.here());
  for (tokens_.skip_separators(); !ends_block(tokens_); tokens_.skip_separators()) {
    adopt(block, statement());
    if (!ends_block(tokens_) && !tokens_.sees_separator()) tokens_.expected("the end of the statement");
  }
  return block;
}

Expr ExpressionParser::statement() {
  if (tokens_.accept("let")) {
    Expr let = named(Kind::let, tokens_.expect_name("a name after `let`"));
    tokens_.expect("=", "after the name");
    tokens_.skip_newlines();
    adopt(let, expression());
    return let;
  }
  Expr target = expression();
  const auto* spelling = std::ranges::find_if(assignments, [&](auto sign) { return tokens_.sees(sign); });
  if (spelling == assignments.end()) return target;
  const Location at = tokens_.locate(tokens_.take());
  tokens_.skip_newlines();
  Expr assignment = node(Kind::assign, at, std::move(target), expression());
  assignment.op = static_cast<Operator>(spelling - assignments.begin());
  assignment.assigns = true;
  return assignment;
}

Expr ExpressionParser::expression() { return binary(of_or); }

Expr ExpressionParser::binary(int loosest) {
  Expr left = prefixed(loosest);
  int previous = 0;
  for (const Infix* infix = nullptr;
       (infix = infix_of(tokens_.peek())) != nullptr && infix->precedence >= loosest;) {
    const Location at = tokens_.locate(tokens_.take());
    if (std::exchange(previous, infix->precedence) == of_comparison && infix->precedence == of_comparison) {
      TokenStream::reject(at, "comparisons cannot be chained; join them with `and`");
    }
    tokens_.skip_newlines();
    const bool is_negated = infix->spelling == "!=" || (infix->kind == Kind::is && tokens_.accept("not"));
    Expr right = binary(infix->precedence + 1);
    left = node(infix->kind, at, std::move(left), std::move(right));
    left.op = infix->op;
    if (is_negated) left = node(Kind::logical_not, at, std::move(left));
  }
  return left;
}

Expr ExpressionParser::prefixed(int loosest) {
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
      if (tokens_.sees("(")) arguments(dot);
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

Expr ExpressionParser::number(bool is_negative) {
  const Token& token = tokens_.take();
  const std::string digits = (is_negative ? "-" : "") + std::string(token.text);
  const auto read = [&](auto number, std::string_view kind) {
    if (std::from_chars(digits.data(), digits.data() + digits.size(), number).ec != std::errc()) {
      TokenStream::reject(tokens_.locate(token), fmt::format("this number would overflow {}", kind));
    }
    return literal(tokens_.locate(token), number);
  };
  return token.kind == Token::Kind::integer ? read(std::int64_t{}, "a 64-bit int") : read(0.0, "a real");
}

Expr ExpressionParser::text() {
  Expr joined = node(Kind::text, tokens_.here());
  for (;;) {
    if (!tokens_.sees(Token::Kind::text) && !tokens_.sees(Token::Kind::text_start))
      tokens_.expected("a text");
    const Token& part = tokens_.take();
    if (part.kind == Token::Kind::text && joined.items.empty()) return literal(joined.at, part.text);
    if (!part.text.empty()) adopt(joined, literal(tokens_.locate(part), part.text));
    if (part.kind == Token::Kind::text) return joined;
    const Nesting nesting(*this, true);
    adopt(joined, expression());
    tokens_.expect("}", "to end the insertion");
  }
}

Expr ExpressionParser::bracketed() {
  const Token& opening = tokens_.take();
  const Nesting nesting(*this, true);
  Expr list = node(tokens_.accept(":") ? Kind::map : Kind::list, tokens_.locate(opening));
  while (list.kind == Kind::list && !tokens_.sees("]")) {
    const bool is_bare = tokens_.sees(Token::Kind::name);
    Expr item = expression();
    if (list.items.empty() && tokens_.sees(":")) return map_from(std::move(item), is_bare, opening);
    if (list.items.empty() && tokens_.sees("for")) return comprehension(std::move(item), opening);
    adopt(list, std::move(item));
    if (!tokens_.accept(",")) break;
  }
  tokens_.expect_closing("]", opening);
  return list;
}

Expr ExpressionParser::map_from(Expr first_key, bool is_bare, const Token& opening) {
  Expr map = node(Kind::map, tokens_.locate(opening));
  for (Expr key = std::move(first_key);; key = expression()) {
    if (is_bare && key.kind == Kind::name) {
      key.kind = Kind::key;
      keys_.push_back({key.name, key.at});
    }
    adopt(map, std::move(key));
    tokens_.expect(":", "after the key");
    adopt(map, expression());
    if (!tokens_.accept(",") || tokens_.sees("]")) break;
    is_bare = tokens_.sees(Token::Kind::name);
  }
  tokens_.expect_closing("]", opening);
  return map;
}

Expr ExpressionParser::comprehension(Expr element, const Token& opening) {
  tokens_.take();
  Expr made = named(Kind::comprehension, tokens_.expect_name("a name after `for`"));
  tokens_.expect("in", "after the name");
  adopt(made, expression());
  adopt(made, std::move(element));
  if (tokens_.accept("if")) adopt(made, expression());
  tokens_.expect_closing("]", opening);
  return made;
}

Expr ExpressionParser::conditional(const Token& opening) {
  Expr made = node(Kind::conditional, tokens_.locate(opening));
  do {
    {
      const Nesting nesting(*this);
      adopt(made, expression());
    }
    tokens_.skip_newlines();
    tokens_.expect("then", tokens_.sees("=") ? "(to compare, write `==`)" : "after the condition");
    adopt(made, block());
  } while (tokens_.accept("elif"));
  if (tokens_.accept("else")) adopt(made, block());
  tokens_.expect_closing("end", opening);
  return made;
}

Expr ExpressionParser::loop(const Token& opening) {
  Expr made = node(Kind::while_loop, tokens_.locate(opening));
  if (opening.text == "for") {
    made = named(Kind::for_loop, tokens_.expect_name("a name after `for`"));
    tokens_.expect("in", "after the name");
  }
  {
    const Nesting nesting(*this);
    adopt(made, expression());
  }
  tokens_.skip_newlines();
  tokens_.expect("do", "to start the loop's body");
  adopt(made, block_to_end(opening));
  return made;
}

Expr ExpressionParser::block_to_end(const Token& opening) {
  Expr body = block();
  tokens_.expect_closing("end", opening);
  return body;
}

}  // namespace ilk
