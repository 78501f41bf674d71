#include "functions/syntax/outline.hpp"

#include <utility>

#include "functions/syntax/token_stream.hpp"

namespace ilk {
namespace {

bool is_one_of(const Token& token, std::initializer_list<std::string_view> spellings) {
  return token.kind <= Token::Kind::symbol && std::ranges::count(spellings, token.text) > 0;
}

}  // namespace

Outline::Role Outline::take(const Token& token) {
  if (token.kind == Token::Kind::newline || token.kind == Token::Kind::end) {
    end_line();
    return {};
  }
  if (is_one_of(token, {";"})) {
    end_statement();
    return {.follows_space = false};
  }
  const bool is_bound = std::exchange(binds_tightly_, false);
  starts_statement_ = may_end_ = false;
  Role role;
  switch (place_) {
    case Place::declaration: role = in_declaration(token); break;
    case Place::names: role = in_names(token); break;
    case Place::pattern:
    case Place::with_line: role = in_pattern(token); break;
    case Place::type:
    case Place::code: role = in_code(token); break;
  }
  role.follows_space = role.follows_space && !is_bound;
  return role;
}

void Outline::end_line() {
  const Open::Kind kind = open_.back().kind;
  if (kind != Open::Kind::brackets && kind != Open::Kind::heading && (follows_operand_ || may_end_))
    end_statement();
}

void Outline::end_statement() {
  starts_statement_ = starts_position_ = true;
  follows_operand_ = binds_tightly_ = is_field_ = may_end_ = false;
  if (open_.back().kind == Open::Kind::file) place_ = Place::declaration;
  if (open_.back().kind == Open::Kind::with) place_ = Place::with_line;
}

Outline::Role Outline::in_declaration(const Token& token) {
  if (TokenStream::opens_pattern(token)) {
    place_ = Place::pattern;
    binds_tightly_ = starts_position_ = true;
  } else if (is_one_of(token, {"migrate"})) {
    place_ = Place::code;
  } else if (is_one_of(token, {"field", "transient", "forget", "replace", "also"})) {
    is_field_ = token.text == "field";
  } else {
    place_ = Place::names;
  }
  return {};
}

// Names and the words between them take turns, so `with` or `before` may be either.
Outline::Role Outline::in_names(const Token& token) {
  follows_operand_ = !follows_operand_;
  if (follows_operand_ || !is_one_of(token, {"with"})) return {.follows_space = !is_one_of(token, {","})};
  const Role role = open(Open::Kind::with);
  end_statement();
  return role;
}

Outline::Role Outline::in_pattern(const Token& token) {
  if (place_ == Place::with_line && is_one_of(token, {"end"})) return close();
  if (token.kind == Token::Kind::name) {
    const Token* colon = &token + 1;
    names_parameter_ = starts_position_ && is_one_of(*colon, {":"}) && !colon->follows_space &&
                       colon[1].kind == Token::Kind::name && !colon[1].follows_space;
    starts_position_ = true;
    return {};
  }
  if (std::exchange(names_parameter_, false) || is_one_of(token, {"&"})) {
    binds_tightly_ = true;
    starts_position_ = false;
  } else {
    may_end_ = place_ == Place::pattern;
    place_ = is_field_ ? Place::type : Place::code;
  }
  return {.follows_space = false};
}

Outline::Role Outline::in_code(const Token& token) {
  if (token.kind == Token::Kind::keyword) return keyword(token);
  if (token.kind == Token::Kind::symbol) return symbol(token);
  const bool is_in =
      follows_operand_ && is_one_of(token, {"in"}) && std::exchange(open_.back().awaits_in, false);
  follows_operand_ = !is_in;
  return {};
}

Outline::Role Outline::keyword(const Token& token) {
  const bool follows_operand =
      std::exchange(follows_operand_, is_one_of(token, {"nil", "true", "false", "break", "continue"}));
  may_end_ = token.text == "return";
  Open& innermost = open_.back();
  if (is_one_of(token, {"if", "for", "while"})) {
    const bool is_clause = follows_operand && is_in_brackets();  // of a comprehension
    const Role role = is_clause ? Role{} : open(Open::Kind::heading);
    open_.back().awaits_in = token.text == "for";
    return role;
  }
  if (token.text == "end") return close();
  if (token.text == "do" && (!follows_operand || innermost.kind != Open::Kind::heading)) {
    starts_statement_ = true;
    return open(Open::Kind::block);
  }
  const bool is_within = innermost.kind == Open::Kind::heading || innermost.kind == Open::Kind::block;
  if (!is_within || !is_one_of(token, {"then", "do", "elif", "else"})) return {};
  starts_statement_ = token.text != "elif";
  innermost.kind = starts_statement_ ? Open::Kind::block : Open::Kind::heading;
  return {.divides = true};
}

Outline::Role Outline::symbol(const Token& token) {
  const bool follows_operand = std::exchange(follows_operand_, false);
  if (is_one_of(token, {"(", "["})) {
    binds_tightly_ = true;
    Role role = open(Open::Kind::brackets);
    role.follows_space = !follows_operand;
    return role;
  }
  if (is_one_of(token, {")", "]"})) {
    Role role = close();
    role.follows_space = false;
    return role;
  }
  if (token.text == "=") place_ = Place::code;
  binds_tightly_ = is_one_of(token, {".", ".."}) || (token.text == "-" && !follows_operand);
  return {.follows_space = !is_one_of(token, {".", "..", ",", ":"})};
}

Outline::Role Outline::open(Open::Kind kind) {
  open_.push_back({kind});
  return {.opens = true};
}

Outline::Role Outline::close() {
  follows_operand_ = true;
  if (open_.size() == 1) return {};
  if (open_.back().kind == Open::Kind::with) place_ = Place::code;
  open_.pop_back();
  return {.closes = true};
}

std::size_t end_of_text(std::span<const Token> tokens, std::size_t first) {
  std::size_t next = first;
  for (int depth = 0; next + 1 < tokens.size();) {
    const Token& token = tokens[next++];
    if (token.kind == Token::Kind::text_start) ++depth;
    if (TokenStream::spells(token, "}")) {
      --depth;
    } else if (depth == 0) {
      break;
    }
  }
  return next;
}

}  // namespace ilk
