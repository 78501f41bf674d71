#include "world/export/built_export.hpp"

#include <fmt/ranges.h>

#include "functions/syntax/names_in_code.hpp"
#include "functions/syntax/parser.hpp"
#include "functions/text/style.hpp"
#include "functions/text/unicode.hpp"
#include "functions/value/show.hpp"

namespace ilk {
namespace {

constexpr std::size_t longest_slug = 32;

// "Wine Cellar" gives "wine_cellar".
std::string slug_of(std::string_view title) {
  std::string slug;
  for (const char byte : to_lower(without_styles(title))) {
    const bool is_plain = (byte >= 'a' && byte <= 'z') || (byte >= '0' && byte <= '9');
    if (is_plain) slug += byte;
    if (!is_plain && byte != '\'' && !slug.empty() && slug.back() != '_') slug += '_';
    if (slug.size() >= longest_slug) break;
  }
  if (slug.ends_with('_')) slug.pop_back();
  return slug;
}

class BuiltExporter {
 public:
  explicit BuiltExporter(const Restored& restored) : world_(*restored.world), runtime_(world_.runtime) {
    restored.saver->program.declared.each([&](const Row& row) {
      const Declared declared = Declared::read(*row.value);
      ByteReader heading(declared.said.empty() ? declared.heading : declared.said);
      if (!declared.is_absent)
        declared_[row.number] = restored.saver->symbols.atoms(Heading::read(heading).aspects);
    });
  }

  std::string run() {
    const std::vector<Entity*> entities = entities_of(runtime_.shapes, *runtime_.hierarchy.entity());
    for (const Entity* entity : entities) give_name(*entity);
    for (const auto& [id, item] : world_.console.items()) {
      if (item.is_listed()) add(item);
    }
    for (const Entity* entity : entities) {
      if (const Map* record = world_.built.record(*entity)) add(*entity, *record);
    }
    return text();
  }

 private:
  using Form = ConsoleLayer::Form;

  // A declaration and its `with` lines.
  struct Block {
    std::string head;
    std::vector<std::string> lines;
  };

  void give_name(const Entity& entity) {
    const std::optional<Built::Origin> origin = world_.built.origin(entity);
    if (entity.name != nullptr || !origin) return;
    const Value self = &entity;
    const Value* title = world_.built.value(runtime_.atom("name"), {&self, 1});
    std::string name = title != nullptr && title->is_text() ? slug_of(title->as_string()) : "";
    if (!is_name(name))
      name = origin->kinds.as_list().size() > 0 ? slug_of(to_source(origin->kinds.as_list()[0])) : "thing";
    const auto is_taken = [&] {
      return !is_name(name) || !runtime_.names.meanings(name).empty() || taken_.contains(name) ||
             name == "actor" || name == "failure" || name == "next";
    };
    if (is_taken()) name += fmt::format("_{}", entity.number);
    while (is_taken()) name += '_';
    taken_.insert(names_[fmt::format("#{}", entity.number)] = name);
    renames_ += fmt::format("rename {} to {}\n", origin->tag, name);
  }

  // Nothing, if it names what no file can: an entity that play made, or a package's hidden name.
  [[nodiscard]] std::optional<std::string> source(const Value& value) const {
    bool is_nameable = true;
    const std::string text = to_source(value, [&](const Value& reference) -> std::string {
      if (reference.is_nil()) return "nil";
      const Atom* atom = reference.is_atom() ? reference.as_atom() : reference.as_entity()->name;
      const std::string name =
          atom != nullptr ? atom->name : std::string(replaced(to_source(reference), names_));
      is_nameable &=
          atom != nullptr ? runtime_.names.find(name, runtime_.names.top()) == atom : number_in(name) == 0;
      return name;
    });
    return is_nameable ? std::optional(text) : std::nullopt;
  }

  Block& block_of(const std::string& name) {
    const auto [place, is_new] = places_.try_emplace(name, blocks_.size());
    if (is_new) blocks_.push_back({"extend " + name});
    return blocks_[place->second];
  }

  void leave_out(std::string_view what, std::string_view why) {
    remarks_ += fmt::format("// {}: {}\n", why, sanitize(what.substr(0, what.find('\n'))));
  }

  void add(const ConsoleLayer::Item& item) {
    const ConsoleDeclaration& declaration = item.declaration;
    const std::string text = with_names_replaced(declaration.source, names_);
    const auto names_a_number = [](const std::string& name) { return number_in(name) != 0; };
    if (std::ranges::any_of(names_in(text), names_a_number))
      return leave_out(text, "Left out, since it names something that play made");
    const bool covers_own = std::ranges::any_of(
        item.covered, [this](const auto& one) { return (*one)->package == runtime_.names.top(); });
    if (declaration.form == Form::forget && covers_own)
      return leave_out(text, "Remove the world's own definition by hand");
    if (declaration.form == Form::field || declaration.form == Form::extend)
      return void(declarations_ += text + '\n');

    Sources sources;
    Module module;
    Diagnostics none;
    parse_file(sources.add("console", text), sources, module, none);
    if (module.atoms.empty())
      return void(definitions_ += fmt::format("{}{}\n", covers_own ? "replace " : "", text));
    const std::string owner(module.atoms.front().name.text);
    if (declaration.form == Form::atom) block_of(owner).head = source_of(module.atoms.front());
    for (const DefinitionDeclaration& line : module.definitions) {
      const std::string_view head = line.pattern.source;
      const std::size_t gap = std::min(head.find_first_of(" \t"), head.size());
      if (covers_own) {
        definitions_ += fmt::format("replace <{} self:{}{}>: {}\n", head.substr(0, gap), owner,
                                    head.substr(gap), line.source);
      } else {
        block_of(owner).lines.push_back(fmt::format("{}: {}", head, line.source));
      }
    }
  }

  void add(const Entity& entity, const Map& record) {
    const std::optional<std::string> name = source(&entity);
    if (!name) return leave_out(to_source(&entity), "Left out, since play made it");
    std::vector<Value> parents;
    const auto in_files = declared_.find(entity.number);
    const std::vector<Atom*> declared = in_files != declared_.end() ? in_files->second : std::vector<Atom*>();
    if (const std::optional<Built::Origin> origin = world_.built.origin(entity); entity.name == nullptr) {
      std::ranges::copy_if(origin->kinds.as_list(), std::back_inserter(parents), &Value::is_atom);
      block_of(*name).head = "entity " + *name;
      if (const auto place = source(origin->place); place && origin->place.is_entity())
        block_of(*name).lines.push_back("location: " + *place);
    }
    for (const auto& [key, value] : record) {
      if (key.is_list() && key.as_list().size() > 1 && key.as_list()[0].is_atom())
        add_value(*name, entity, key.as_list().items(), value);
      if (!key.is_atom() || !key.as_atom()->is_aspect()) continue;
      const bool is_declared = std::ranges::count(declared, key.as_atom()) > 0;
      if (value.is_true() && !is_declared) parents.push_back(key);
      if (!value.is_true() && is_declared)
        leave_out(fmt::format("{} from {}", brief(key), *name), "Take from its declaration by hand");
    }
    std::string links;
    for (const Value& parent : parents) {
      if (const auto text = source(parent)) links.append(links.empty() ? " is " : ", ").append(*text);
    }
    if (!links.empty()) block_of(*name).head += links;
  }

  void add_value(const std::string& name, const Entity& entity, Args tuple, const Value& value) {
    Atom& function = *tuple[0].as_atom();
    const Args arguments = tuple.subspan(1);
    const auto is_known = [](const Value& one) {
      return one.is_entity() || (one.is_atom() && one.as_atom()->role > Atom::Role::key);
    };
    if (!std::ranges::all_of(tuple, is_known)) return;
    std::vector<Term> pattern;
    std::vector<std::string> words;
    for (const Value& part : tuple) {
      pattern.push_back(Term::of(part, pattern.size()));
      words.push_back(source(part).value_or(""));
    }
    const std::vector<const Definition*> found = runtime_.table.written_as(pattern);
    if (!found.empty() &&
        (world_.console.is_own(*found.back()) ||
         (found.back()->body.code() == nullptr && found.back()->body.constant_or_nil() == value)))
      return;
    if (found.empty() && value.is_nil()) return;  // an exit that was made and taken away again
    const std::optional<std::string> text = source(value);
    if (!text || std::ranges::count(words, "") > 0)
      return leave_out(call_text(function, arguments), "Left out, since it names something that play made");

    const bool replaces = !found.empty() && found.back()->package == runtime_.names.top();
    if (replaces || arguments[0].as_referent() != &entity) {
      definitions_ += fmt::format("{}<{}>: {}\n", replaces ? "replace " : "", fmt::join(words, " "), *text);
    } else {
      words.erase(words.begin() + 1);
      block_of(name).lines.push_back(fmt::format("{}: {}", fmt::join(words, " "), *text));
    }
  }

  [[nodiscard]] std::string text() const {
    std::vector<std::string> parts;
    std::string short_ones;
    for (const auto& [head, lines] : blocks_) {
      if (lines.empty()) {
        short_ones += head + '\n';
        continue;
      }
      std::string& block = parts.emplace_back(head + " with\n");
      for (const std::string& line : lines) block += fmt::format("  {}\n", line);
      block += "end\n";
    }
    parts.insert(parts.begin(), {remarks_, short_ones + declarations_});
    parts.push_back(definitions_);
    if (!renames_.empty())
      parts.push_back(
          "// In the store where these were built, the lines below make them the very same things.\n" +
          renames_);
    std::erase(parts, "");
    return fmt::format("{}", fmt::join(parts, "\n"));
  }

  World& world_;
  Runtime& runtime_;
  std::unordered_map<std::uint64_t, std::vector<Atom*>> declared_;  // the aspects that the files give each
  NameMap names_;                                                   // from "#17"
  std::set<std::string> taken_;
  std::vector<Block> blocks_;
  std::map<std::string, std::size_t> places_;
  std::string remarks_;
  std::string declarations_;
  std::string definitions_;
  std::string renames_;
};

}  // namespace

std::string export_built(const Restored& restored) { return BuiltExporter(restored).run(); }

}  // namespace ilk
