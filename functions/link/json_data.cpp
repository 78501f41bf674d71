#include "functions/link/json_data.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "functions/text/unicode.hpp"
#include "functions/value/show.hpp"

namespace ilk {
namespace {

// Past this, a real no longer tells one int from the next.
constexpr double greatest_exact_int = 0x1p53;

bool is_whole(const Value& number) {
  return number.is_real() && std::abs(number.as_real()) <= greatest_exact_int &&
         std::trunc(number.as_real()) == number.as_real();
}

void read_literal(Expr& literal, const Atom& kind, bool is_name) {
  if (literal.value.is_text() && is_name) {
    literal.kind = Expr::Kind::name;
    literal.value = to_lower(trim(literal.value.as_string()));
    literal.name = literal.value.as_string();
  } else if (is_whole(literal.value) && kind.name == "int") {
    literal.value = static_cast<std::int64_t>(literal.value.as_real());
  }
}

// JSON's keys are all strings.
void read_key(Expr& key, const Atom& kind) {
  if (!key.value.is_text()) return;
  const std::string_view digits = trim(key.value.as_string());
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  if ((kind.name == "int" || kind.name == "number") && error == std::errc() && end == digits.end()) {
    key.value = number;
  } else {
    read_literal(key, kind, !is_plain_kind(kind) && kind.name != "any");
  }
}

void read_within(Expr& data, const Type& type, std::size_t depth) {
  if (data.kind == Expr::Kind::literal) return read_literal(data, *type.atom, takes_names(type));
  if (depth == type.brackets.size()) return;
  const Atom* key = type.brackets[depth];
  if (data.kind != (key != nullptr ? Expr::Kind::map : Expr::Kind::list)) return;
  for (std::size_t i = 0; i < data.items.size(); ++i)
    key != nullptr&& i % 2 == 0 ? read_key(data.items[i], *key) : read_within(data.items[i], type, depth + 1);
}

}  // namespace

bool takes_names(const Type& type) {
  // `list` is the type for a list of plain data, which leaves `[any]` for one of kinds, aspects and
  // functions.
  const bool is_in_list = !type.brackets.empty() && type.brackets.back() == nullptr;
  return type.atom != nullptr && !is_plain_kind(*type.atom) && (type.atom->name != "any" || is_in_list);
}

void read_as_type(Expr& data, const Type& type) {
  if (type.atom != nullptr) read_within(data, type, 0);
}

std::string source_of_data(const Expr& data) {
  if (data.kind == Expr::Kind::literal) return to_source(data.value);
  if (data.kind == Expr::Kind::name) return std::string(data.name);
  if (data.kind != Expr::Kind::list && data.kind != Expr::Kind::map) {
    const bool is_one_expression =
        data.items.size() == 1 && data.name.find_first_of("\n;/") == std::string_view::npos;
    const bool is_one_block =
        data.items.size() == 1 && data.name.starts_with("do\n") && data.name.ends_with("\nend");
    return is_one_expression || is_one_block ? std::string(data.name) : fmt::format("do\n{}\nend", data.name);
  }
  const bool is_map = data.kind == Expr::Kind::map;
  std::string source = is_map && data.items.empty() ? "[:" : "[";
  for (std::size_t i = 0; i < data.items.size(); ++i) {
    if (i > 0) source += is_map && i % 2 == 1 ? ": " : ", ";
    source += source_of_data(data.items[i]);
  }
  return source + "]";
}

}  // namespace ilk
