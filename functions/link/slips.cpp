#include "functions/link/slips.hpp"

namespace ilk {
namespace {

bool is_written_text(const Expr& expr) {
  return expr.kind == Expr::Kind::text || (expr.kind == Expr::Kind::literal && expr.value.is_text());
}

bool is_written_number(const Expr& expr) {
  return expr.kind == Expr::Kind::literal && (expr.value.is_int() || expr.value.is_real());
}

// For an expression that is there only for its value. Empty for any other, and for `nil` or `0`, which may
// stand for doing nothing.
std::string_view advice_if_unused(const Expr& expr) {
  using enum Expr::Kind;
  constexpr std::string_view about_minus = "to carry on the line before, end that line with the `-`";
  if (is_written_text(expr)) return "to show a text, write send(actor, …); a comment starts with //";
  switch (expr.kind) {
    case equal: return "to assign, write `=`";
    case arithmetic:
      return expr.items[0].kind == literal ? "" : "to change a local or a field, write `+=` or the like";
    case name: return "a call has brackets, as in f(x)";
    case function_value: return "`->` makes a function value, and a call is written x.f(y)";
    case literal: return expr.value.is_int() && expr.value.as_int() < 0 ? about_minus : "";
    case negate: return expr.items[0].kind == negate ? "" : about_minus;  // `--x` has a warning of its own
    case less:
    case at_most:
    case greater:
    case at_least: return "a test goes after `if`";
    case is: return "to change what something is, write attach(x, aspect) or become(x, kind)";
    default: return "";
  }
}

// Empty if it is sound.
std::string_view misuse_in(const Expr& expr) {
  using enum Expr::Kind;
  const std::vector<Expr>& items = expr.items;
  if (expr.kind == range && std::ranges::any_of(items, is_written_text))
    return "`..` makes a range of ints; to join texts, write `+` or \"{a}{b}\"";
  if (expr.kind == arithmetic && expr.op == Operator::modulo && is_written_text(items[0]))
    return "`%` is for numbers; a value goes into a text as \"{x}\"";
  if (expr.kind == arithmetic && expr.op == Operator::add && std::ranges::any_of(items, is_written_text) &&
      std::ranges::any_of(items, is_written_number))
    return "`+` joins a text only to a text; a value goes into one as \"{x}\"";
  if (expr.kind == index && items[1].kind == range && !items[0].is_map())
    return "a range is no index; for a part of a list or text, write slice(x, from, to)";
  if (expr.kind == logical_or && items[0].kind == equal &&
      (is_written_text(items[1]) || is_written_number(items[1])))
    return "this `or` is never false; compare on both sides, as in `x == 1 or x == 2`";
  if (expr.kind == for_loop && items[0].kind == list && items[0].items.size() == 1 &&
      items[0].items[0].kind == range && items[2].kind == binding && items[2].items.empty())
    return "this loop has one turn, for the whole range; write the range with no [ ] around it";
  return "";
}

bool uses_value_of(const Expr& whole, std::size_t part, bool is_whole_used) {
  using enum Expr::Kind;
  const bool is_last = part + 1 == whole.items.size();
  switch (whole.kind) {
    case block: return is_last && is_whole_used;
    case conditional: return is_whole_used || (part % 2 == 0 && !is_last);
    case logical_and:
    case logical_or: return is_whole_used || !is_last;
    case for_loop:
    case while_loop: return part != 1;
    default: return true;
  }
}

// The nil that the parser supplies has the place of the keyword.
bool is_bare_return(const Expr& expr) {
  return expr.kind == Expr::Kind::return_value && expr.items[0].at == expr.at;
}

}  // namespace

void warn_of_slips(const Expr& code, bool is_value_used, Diagnostics& diagnostics) {
  if (const std::string_view misuse = misuse_in(code); !misuse.empty()) {
    diagnostics.warn(code.at, std::string(misuse));
  } else if (const std::string_view advice = is_value_used ? "" : advice_if_unused(code); !advice.empty()) {
    diagnostics.warn(code.at, fmt::format("nothing uses this value; {}", advice));
  }
  for (std::size_t i = 0; i < code.items.size(); ++i) {
    const Expr& part = code.items[i];
    if (code.kind == Expr::Kind::block && i + 2 == code.items.size() && is_bare_return(part))
      diagnostics.warn(part.at,
                       "this `return` gives nil, and what follows never runs; a value starts on its line");
    warn_of_slips(part, uses_value_of(code, i, is_value_used), diagnostics);
  }
}

}  // namespace ilk
