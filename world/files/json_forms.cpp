#include "world/files/json_forms.hpp"

#include "atoms/suggest.hpp"
#include "functions/text/unicode.hpp"

namespace ilk {

std::string JsonForms::lower(const Json& string) { return to_lower(trim(string.scalar.as_string())); }

void JsonForms::reject(const Json& where, std::string message) {
  TokenStream::reject(where.at, std::move(message));
}

void JsonForms::each_entry(const Json& object, const std::function<void(const Json&, const Json&)>& read) {
  if (!object.is_object()) return diagnostics_.error(object.at, "expected an object, between {{ and }}");
  for (std::size_t i = 0; i < object.items.size(); i += 2) {
    diagnostics_.attempt(object.items[i].at, [&] { read(object.items[i], object.items[i + 1]); });
  }
}

void JsonForms::by_key(const Json& object, Readers readers) {
  each_entry(object, [&](const Json& key, const Json& value) {
    const std::string word = lower(key);
    NearName near(word);
    std::string known;
    for (const auto& [name, read] : readers) {
      if (name == word) return read(value);
      near.consider(name);
      known += fmt::format("{}\"{}\"", known.empty() ? "" : ", ", name);
    }
    reject(key, fmt::format("unknown key \"{}\"{}", word,
                            near.best().empty() ? "; the keys here are " + known : near.hint()));
  });
}

void JsonForms::each_string(const Json& strings, const std::function<void(const Json&)>& read) {
  for (const Json& item : strings.is_array() ? std::span(strings.items) : std::span(&strings, 1)) {
    if (!item.is_string()) reject(item, "expected a string, or a list of strings");
    read(item);
  }
}

Name JsonForms::name(const Json& string) {
  const std::string text = lower(string);
  if (!is_name(text)) {
    reject(string,
           fmt::format("\"{}\" is not a name: a name is letters, digits and _, and no keyword", text));
  }
  return {source_.keep(text), string.at};
}

Pattern JsonForms::pattern(const Json& string) {
  return parse(string, [](Parser& parser, auto) { return parser.lone_pattern(); });
}

bool JsonForms::is_code(const Json& json) {
  return json.is_object() && json.items.size() == 2 && lower(json.items[0]) == "code";
}

Expr JsonForms::code(const Json& object) {
  Expr block{.at = object.at};
  diagnostics_.attempt(object.at, [&] {
    parse(object.items[1], [&](Parser& parser, std::string_view source) {
      block = parser.statements();
      block.name = source;
      parser.report_misreadings(diagnostics_, false);  // an export has whatever code its store held
    });
  });
  return block;
}

Expr JsonForms::data(const Json& json) {
  if (json.kind == Json::Kind::scalar)
    return {.kind = Expr::Kind::literal, .at = json.at, .value = json.scalar};
  if (is_code(json)) return code(json);
  Expr container{.kind = json.is_array() ? Expr::Kind::list : Expr::Kind::map, .at = json.at};
  container.items.reserve(json.items.size());
  for (const Json& item : json.items) {
    const Expr& added = container.items.emplace_back(data(item));
    container.assigns = container.assigns || added.assigns;
    container.waits = container.waits || added.waits;
  }
  return container;
}

bool JsonForms::truth(const Json& json) {
  if (json.scalar.tag() != Tag::yes && json.scalar.tag() != Tag::no) reject(json, "expected true or false");
  return json.scalar.is_true();
}

}  // namespace ilk
