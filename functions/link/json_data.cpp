#include "functions/link/json_data.hpp"

#include <fmt/format.h>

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

void each_element(Expr& data, std::uint32_t list_depth, const auto& visit) {
  if (data.kind == Expr::Kind::literal) return visit(data);
  if (list_depth == 0 || data.kind != Expr::Kind::list) return;
  for (Expr& item : data.items) each_element(item, list_depth - 1, visit);
}

}  // namespace

bool takes_names(const Type& type) {
  // `list` is the type for a list of plain data, which leaves `[any]` for one of kinds, aspects and
  // functions.
  return type.atom != nullptr && !is_plain_kind(*type.atom) &&
         (type.atom->name != "any" || type.list_depth > 0);
}

void read_as_type(Expr& data, const Type& type) {
  if (type.atom == nullptr) return;
  each_element(data, type.list_depth, [&](Expr& literal) {
    if (literal.value.is_text() && takes_names(type)) {
      literal.kind = Expr::Kind::name;
      literal.value = to_lower(trim(literal.value.as_string()));
      literal.name = literal.value.as_string();
    } else if (is_whole(literal.value) && type.atom->name == "int") {
      literal.value = static_cast<std::int64_t>(literal.value.as_real());
    }
  });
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
