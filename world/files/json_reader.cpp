#include "world/files/json_reader.hpp"

#include "functions/text/unicode.hpp"
#include "world/files/json_forms.hpp"

namespace ilk {
namespace {

using Form = AtomDeclaration::Form;

class JsonReader : JsonForms {
 public:
  using JsonForms::JsonForms;

  void world(Json& root, std::optional<SavedSection>& saved) {
    const auto atoms = [this](Form form) {
      return [this, form](const Json& section) {
        each_entry(section, [&](const Json& name, const Json& value) { atom(form, name, value); });
      };
    };
    const auto entries = [this](void (JsonReader::*read)(const Json&, const Json&)) {
      return [this, read](const Json& section) {
        each_entry(section, [&](const Json& key, const Json& value) { (this->*read)(key, value); });
      };
    };
    by_key(root,
           {{"use", [&](const Json& names) { each_string(names, [&](const Json& name) { use(name); }); }},
            {"reserve", [&](const Json& names) { add_names(names, module_.reserved); }},
            {"atoms", atoms(Form::atom)},
            {"aspects", atoms(Form::aspect)},
            {"entities", atoms(Form::entity)},
            {"extend", atoms(Form::extend)},
            {"fields", entries(&JsonReader::field)},
            {"functions", entries(&JsonReader::function)},
            {"replace", entries(&JsonReader::replacement)},
            {"rename", entries(&JsonReader::rename)},
            {"retire", [&](const Json& names) { add_names(names, module_.evolution.retired); }},
            {"migrate", entries(&JsonReader::migration)},
            {"saved",
             [&](const Json& section) {
               if (saved) reject(section, "a world can have only one saved state");
               saved = {&source_, std::move(root.items[&section - root.items.data()])};
             }},
            {"forget", [&](const Json& patterns) {
               each_string(patterns, [&](const Json& pattern) { forget(pattern); });
             }}});
  }

 private:
  void add_names(const Json& strings, std::vector<Name>& names) {
    each_string(strings, [&](const Json& string) { names.push_back(name(string)); });
  }

  void use(const Json& package) {
    module_.uses.push_back({source_.keep(std::string(trim(package.scalar.as_string()))), package.at});
  }

  void atom(Form form, const Json& key, const Json& value) {
    const Name self = name(key);
    const std::size_t place = module_.atoms.size();
    module_.atoms.push_back({form, self});
    if (value.kind == Json::Kind::scalar && value.scalar.is_nil()) return;
    if (!value.is_object()) return add_names(value, module_.atoms[place].parents);
    each_entry(value, [&](const Json& property, const Json& content) {
      AtomDeclaration& declaration = module_.atoms[place];
      const std::string word = lower(property);
      if (word == "is") return add_names(content, declaration.parents);
      if (word == "before") return add_names(content, declaration.before);
      if (word == "after") return add_names(content, declaration.after);
      Pattern line =
          is_name(word)
              ? Pattern{{{name(property), 0}, {self, 1}}, {{{"self", self.at}, 1}}, property.at}
              : parse(property, [&](Parser& parser, auto) { return parser.lone_with_pattern(self); });
      module_.definitions.push_back({std::move(line), data(content), {}, true, true});
    });
  }

  TypeDeclaration type(const Json& json) {
    if (json.is_object()) {
      if (json.items.size() != 2) reject(json, R"(a map type has one entry, as in {"item": "int"})");
      TypeDeclaration element = type(json.items[1]);
      element.brackets.insert(element.brackets.begin(), name(json.items[0]));
      return element;
    }
    if (!json.is_array()) return parse(json, [](Parser& parser, auto) { return parser.lone_type(); });
    if (json.items.size() != 1) reject(json, R"(a list type has one element, as in ["item"])");
    TypeDeclaration element = type(json.items[0]);
    element.brackets.emplace(element.brackets.begin());
    return element;
  }

  void field(const Json& key, const Json& value) {
    FieldDeclaration& field = module_.fields.emplace_back(FieldDeclaration{
        {.pattern = pattern(key), .body = {.kind = Expr::Kind::literal, .at = key.at}, .is_data = true}});
    if (!value.is_object()) {
      field.type = type(value);
      return;
    }
    by_key(value, {{"type", [&](const Json& json) { field.type = type(json); }},
                   {"default", [&](const Json& json) { field.definition.body = data(json); }},
                   {"transient", [&](const Json& json) { field.is_transient = truth(json); }}});
  }

  void function(const Json& key, const Json& value) {
    DefinitionDeclaration made = parse(key, [](Parser& parser, auto) { return parser.lone_heading(); });
    made.body = data(value);
    made.is_data = true;
    module_.definitions.push_back(std::move(made));
  }
  void replacement(const Json& key, const Json& value) {
    function(key, value);
    module_.definitions.back().replaces = true;
  }

  void rename(const Json& from, const Json& to) {
    if (!to.is_string()) reject(to, "expected the new name, as a string");
    module_.evolution.renames.push_back({name(from), name(to)});
  }

  void migration(const Json& label, const Json& body) {
    if (!is_code(body)) reject(body, R"(expected the migration's code, as {"code": "…"})");
    module_.evolution.migrations.push_back({label.scalar.as_string(), label.at, code(body)});
  }

  void forget(const Json& string) { module_.forgets.push_back(pattern(string)); }
};

}  // namespace

bool read_json_file(Source& source, const Sources& sources, Module& module, Diagnostics& diagnostics,
                    std::optional<SavedSection>& saved) {
  auto root = check_encoding(source, diagnostics) ? parse_json(source, diagnostics) : std::nullopt;
  if (root) JsonReader(source, sources, module, diagnostics).world(*root, saved);
  return root.has_value();
}

}  // namespace ilk
