#include "world/json_value.hpp"

#include <nlohmann/json.hpp>

#include "functions/text/json_text.hpp"
#include "functions/value/containers.hpp"
#include "functions/value/show.hpp"

namespace ilk {
namespace {

void end_json_items(std::string& json, char bracket) {
  if (json.back() == ',') json.pop_back();
  json += bracket;
}

Value value_of_tree(const nlohmann::ordered_json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_string()) return sanitize(json.get_ref<const std::string&>(), true);
  const bool too_large = json.is_number_unsigned() && json.get<std::uint64_t>() > INT64_MAX;
  if (json.is_number_float() || too_large) return json.get<double>();
  if (json.is_number()) return json.get<std::int64_t>();
  if (json.is_array()) {
    std::vector<Value> items;
    items.reserve(json.size());
    for (const auto& item : json) items.push_back(value_of_tree(item));
    return items;
  }
  if (!json.is_object()) return {};
  Map map;
  for (const auto& item : json.items()) map.set(sanitize(item.key()), value_of_tree(item.value()));
  return map;
}

}  // namespace

void append_as_json(std::string& json, const Value& value) {
  switch (value.kind()) {
    case Tag::unset:
    case Tag::nil: json += "null"; return;
    case Tag::no: json += "false"; return;
    case Tag::yes: json += "true"; return;
    case Tag::integer: json += std::to_string(value.as_int()); return;
    case Tag::real: json += nlohmann::ordered_json(value.as_real()).dump(); return;
    case Tag::entity: json += std::to_string(value.number()); return;
    case Tag::function:
    case Tag::atom: return append_json_text(json, to_source(value));
    case Tag::text: return append_json_text(json, value.as_string());
    case Tag::list:
      json += '[';
      for (const Value& item : value.as_list()) {
        append_as_json(json, item);
        json += ',';
      }
      return end_json_items(json, ']');
    case Tag::map:
      json += '{';
      for (const auto& [key, item] : value.as_map()) {
        append_json_text(json, key.is_text() ? key.as_string() : to_source(key));
        append_as_json(json += ':', item);
        json += ',';
      }
      return end_json_items(json, '}');
  }
}

Value value_of_json(std::string_view json) {
  return json.empty() ? Value() : value_of_tree(nlohmann::ordered_json::parse(json));
}

}  // namespace ilk
