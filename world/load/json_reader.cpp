#include "world/load/json_reader.hpp"

#include "atoms/suggest.hpp"
#include "functions/syntax/parser.hpp"
#include "functions/text/unicode.hpp"
#include "world/load/json_tree.hpp"

namespace ilk {
namespace {

using Form = AtomDeclaration::Form;

class JsonReader {
 public:
  JsonReader(Source& source, const Sources& sources, Module& module, Diagnostics& diagnostics)
      : source_(source), sources_(sources), module_(module), diagnostics_(diagnostics) {}

  void world(const Json& root) {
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
            {"atoms", atoms(Form::atom)},
            {"aspects", atoms(Form::aspect)},
            {"entities", atoms(Form::entity)},
            {"extend", atoms(Form::extend)},
            {"fields", entries(&JsonReader::field)},
            {"functions", entries(&JsonReader::function)},
            {"forget", [&](const Json& patterns) {
               each_string(patterns, [&](const Json& pattern) { forget(pattern); });
             }}});
  }

 private:
  using Readers = std::initializer_list<std::pair<std::string_view, std::function<void(const Json&)>>>;

  static std::string lower(const Json& string) { return to_lower(trim(string.scalar.as_string())); }
  [[noreturn]] static void reject(const Json& where, std::string message) {
    TokenStream::reject(where.at, std::move(message));
  }

  // A mistake ends the one entry that it is in.
  void each_entry(const Json& object, const std::function<void(const Json&, const Json&)>& read) {
    if (!object.is_object()) return diagnostics_.error(object.at, "expected an object, between {{ and }}");
    for (std::size_t i = 0; i < object.items.size(); i += 2) {
      try {
        read(object.items[i], object.items[i + 1]);
      } catch (SyntaxError& error) {
        diagnostics_.add(std::move(error.item));
      }
    }
  }

  void by_key(const Json& object, Readers readers) {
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

  // One string, or a list of them.
  static void each_string(const Json& strings, const std::function<void(const Json&)>& read) {
    for (const Json& item : strings.is_array() ? std::span(strings.items) : std::span(&strings, 1)) {
      if (!item.is_string()) reject(item, "expected a string, or a list of strings");
      read(item);
    }
  }

  Name name(const Json& string) {
    const std::string text = lower(string);
    if (!is_name(text)) {
      reject(string,
             fmt::format("\"{}\" is not a name: a name is letters, digits and _, and no keyword", text));
    }
    return {source_.keep(text), string.at};
  }

  void add_names(const Json& strings, std::vector<Name>& names) {
    each_string(strings, [&](const Json& string) { names.push_back(name(string)); });
  }

  void use(const Json& package) {
    module_.uses.push_back({source_.keep(package.scalar.as_string()), package.at});
  }

  // Parses the ilk in a string, or in a list of lines.
  template <class Read>
  auto parse(const Json& strings, Read read) {
    std::string code;
    std::vector<Location> origins;
    each_string(strings, [&](const Json& line) {
      code.append(origins.empty() ? "" : "\n").append(line.scalar.as_string());
      std::ranges::copy(origins_of(line, source_), std::back_inserter(origins));
    });
    if (origins.empty()) origins.push_back(strings.at);
    const std::string_view kept = source_.keep(std::move(code));
    Parser parser({source_, kept, origins}, sources_, module_);
    return read(parser, kept);
  }

  Pattern pattern(const Json& string) {
    return parse(string, [](Parser& parser, auto) { return parser.lone_pattern(); });
  }

  Expr data(const Json& json) {
    if (json.kind == Json::Kind::scalar)
      return {.kind = Expr::Kind::literal, .at = json.at, .value = json.scalar};
    if (json.is_object() && json.items.size() == 2 && lower(json.items[0]) == "code") {
      try {
        return parse(json.items[1], [](Parser& parser, std::string_view code) {
          Expr block = parser.statements();
          block.name = code;
          return block;
        });
      } catch (SyntaxError& error) {
        diagnostics_.add(std::move(error.item));
        return {.at = json.at};
      }
    }
    Expr container{.kind = json.is_array() ? Expr::Kind::list : Expr::Kind::map, .at = json.at};
    container.items.reserve(json.items.size());
    for (const Json& item : json.items) {
      container.assigns = container.items.emplace_back(data(item)).assigns || container.assigns;
    }
    return container;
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
    if (!json.is_array()) return parse(json, [](Parser& parser, auto) { return parser.lone_type(); });
    if (json.items.size() != 1) reject(json, R"(a list type has one element, as in ["item"])");
    TypeDeclaration element = type(json.items[0]);
    ++element.list_depth;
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
                   {"transient", [&](const Json& json) {
                      if (json.scalar.tag() != Tag::yes && json.scalar.tag() != Tag::no)
                        reject(json, "expected true or false");
                      field.is_transient = json.scalar.is_true();
                    }}});
  }

  void function(const Json& key, const Json& value) {
    module_.definitions.push_back({pattern(key), data(value), {}, false, true});
  }
  void forget(const Json& string) { module_.forgets.push_back(pattern(string)); }

  Source& source_;
  const Sources& sources_;
  Module& module_;
  Diagnostics& diagnostics_;
};

}  // namespace

bool read_json_file(Source& source, const Sources& sources, Module& module, Diagnostics& diagnostics) {
  const auto root = check_encoding(source, diagnostics) ? parse_json(source, diagnostics) : std::nullopt;
  if (root) JsonReader(source, sources, module, diagnostics).world(*root);
  return root.has_value();
}

}  // namespace ilk
