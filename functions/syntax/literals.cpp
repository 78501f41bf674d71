// Numbers, texts, lists and maps, as they are written.
#include <charconv>

#include "functions/syntax/expression_parser.hpp"
#include "functions/text/format_spec.hpp"

namespace ilk {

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
    adopt(joined, insertion());
  }
}

Expr ExpressionParser::insertion() {
  const Nesting nesting(*this, true);
  Expr inserted = expression();
  if (tokens_.sees(Token::Kind::format)) {
    const Token& spec = tokens_.take();
    try {
      static_cast<void>(FormatSpec::read(spec.text));
    } catch (const Error& mistake) {
      TokenStream::reject(tokens_.locate(spec), mistake.what());
    }
    inserted = node(Kind::formatted, tokens_.locate(spec), std::move(inserted));
    inserted.value = spec.text;
  }
  tokens_.expect("}", "to end the insertion");
  return inserted;
}

Expr ExpressionParser::bracketed() {
  const Token& opening = tokens_.take();
  const Nesting nesting(*this, true);
  Expr list = node(tokens_.accept(":") ? Kind::map : Kind::list, tokens_.locate(opening));
  while (list.kind == Kind::list && !tokens_.sees("]")) {
    const bool is_bare = tokens_.sees(Token::Kind::name);
    Expr item = expression();
    if (list.items.empty() && tokens_.sees(":")) return map_from(std::move(item), is_bare, opening);
    if (list.items.empty() && tokens_.sees("for"))
      return comprehension(Kind::comprehension, node(Kind::collect, list.at, std::move(item)), opening);
    adopt(list, std::move(item));
    if (!tokens_.accept(",")) break;
  }
  tokens_.expect_closing("]", opening);
  return list;
}

Expr ExpressionParser::map_from(Expr first_key, bool is_bare, const Token& opening) {
  Expr map = node(Kind::map, tokens_.locate(opening));
  for (Expr key = std::move(first_key);; key = expression()) {
    tokens_.expect(":", "after the key");
    Expr value = expression();
    if (map.items.empty() && tokens_.sees("for")) {
      return comprehension(Kind::map_comprehension,
                           node(Kind::collect, map.at, std::move(key), std::move(value)), opening);
    }
    if (is_bare && key.kind == Kind::name) {
      key.kind = Kind::key;
      keys_.bare.push_back({key.name, key.at});
    }
    adopt(map, std::move(key));
    adopt(map, std::move(value));
    if (!tokens_.accept(",") || tokens_.sees("]")) break;
    is_bare = tokens_.sees(Token::Kind::name);
  }
  tokens_.expect_closing("]", opening);
  return map;
}

Expr ExpressionParser::comprehension(Kind kind, Expr collect, const Token& opening) {
  Expr made = node(kind, tokens_.locate(opening), clauses(std::move(collect)));
  tokens_.expect_closing("]", opening);
  return made;
}

// Each `for` and `if` becomes the statement of that name, around those that follow it.
Expr ExpressionParser::clauses(Expr collect) {
  if (!tokens_.sees("for") && !tokens_.sees("if")) return collect;
  const Nesting nesting(*this);
  const Token& keyword = tokens_.take();
  const bool is_for = keyword.text == "for";
  Expr clause = node(is_for ? Kind::for_loop : Kind::conditional, tokens_.locate(keyword));
  Expr names = is_for ? loop_binding() : Expr();
  adopt(clause, expression());
  adopt(clause, clauses(std::move(collect)));
  if (is_for) adopt(clause, std::move(names));
  return clause;
}

}  // namespace ilk
