#include "functions/link/json_data.hpp"

#include <fmt/core.h>

#include "functions/text/unicode.hpp"
#include "functions/value/show.hpp"

namespace ilk {
namespace {

void strings_to_names(Expr& data, const Type& type) {
  if (type.list_depth > 0 && data.kind == Expr::Kind::list) {
    for (Expr& item : data.items) strings_to_names(item, type.element());
  } else if (data.kind == Expr::Kind::literal && data.value.is_text()) {
    data.kind = Expr::Kind::name;
    data.value = to_lower(data.value.as_string());
    data.name = data.value.as_string();
  }
}

}  // namespace

bool takes_names(const Type& type) {
  // `list` is the type for a list of plain data, which leaves `[any]` for one of kinds, aspects and
  // functions.
  return type.atom != nullptr && !is_plain_kind(*type.atom) &&
         (type.atom->name != "any" || type.list_depth > 0);
}

void read_names(Expr& data, const Type& type) {
  if (takes_names(type)) strings_to_names(data, type);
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
    source.append(i == 0 ? "" : is_map && i % 2 == 1 ? ": " : ", ").append(source_of_data(data.items[i]));
  }
  return source + "]";
}

}  // namespace ilk
