#include "world/export/export.hpp"

#include <unordered_set>

#include "world/export/state.hpp"
#include "world/store/outdated.hpp"

namespace ilk {
namespace {

class Exporter {
 public:
  // `packages` is the same world without its own declarations.
  Exporter(World& world, Runtime& packages)
      : world_(world),
        runtime_(world.runtime),
        packages_(packages),
        top_(runtime_.names.top()),
        spelling_(runtime_) {
    for (const Function* function : runtime_.table.functions()) {
      std::ranges::copy(function->definitions(), std::back_inserter(definitions_));
    }
    std::ranges::sort(definitions_, {}, &Definition::sequence);
    for (const Definition* definition : definitions_) {
      if (definition->package != top_ || !definition->body.code) continue;
      for (const std::uint64_t number :
           destroyed_numbers_in(definition->body.code->source, runtime_.entities)) {
        spelling_.add_destroyed(number);
      }
    }
  }

  void write(JsonEntries& root) {
    for (const Definition* definition : definitions_) {
      if (definition->package == top_) define(*definition);
    }
    const JsonEntries forgotten = forgets();
    write_atoms(root);
    root.add_object("fields", fields_);
    const ExportedState state = export_state(world_, spelling_, lines_, keys_);
    root.add_object("entities", state.declarations);
    root.add_object("functions", functions_);
    root.add_list("forget", forgotten);
    root.add_object("saved", state.saved);
  }

 private:
  [[nodiscard]] bool is_in_force(const Definition& definition) const {
    return !definition.is_dropped && fits_field(runtime_, definition.terms);
  }

  void define(const Definition& definition) {
    const Field* field = runtime_.table.field(definition.function());
    if (field != nullptr && field->arity() != definition.arity) field = nullptr;
    if (!is_in_force(definition)) return;
    const Body& body = definition.body;
    std::string pattern = spelling_.pattern(
        field != nullptr ? with_owners(definition, *field) : definition.terms, body.code.get());
    if (pattern.empty()) return;
    defined_.insert(&definition.function());
    const std::string json = body.code ? json_code(body.code->source) : constant(body.constant, field);
    if (definition.is_default) return declare(*field, pattern, json);
    if (field != nullptr && !body.code && is_line_of_entity(definition)) {
      std::string key = definition.function().name;
      for (const Term& term : std::span(definition.terms).subspan(2)) key += " " + term.atom()->name;
      return lines_[definition.terms[1].number].add(key, json);
    }
    // A hook's pattern may repeat, but a key may not.
    while (!patterns_.insert(pattern).second) pattern += ' ';
    functions_.add(pattern, json);
  }

  // A package's entity is linked as the package declares it. If it has come by a field since, the pattern
  // must ask for the field's owner too.
  [[nodiscard]] std::vector<Term> with_owners(const Definition& definition, const Field& field) const {
    std::vector<Term> terms = definition.terms;
    for (const Term& term : definition.terms) {
      if (!term.is_entity() || spelling_.is_own(term.value().as_entity()->name)) continue;
      const Ancestry& declared =
          ancestry_of(packages_.shapes, packages_.hierarchy.find(spelling_.names().at(term.number)));
      for (const Term& owner : field.declaration->terms) {
        if (owner.position == term.position &&
            std::ranges::count(declared.order(), owner.atom()->name, &Atom::name) == 0) {
          terms.push_back(owner);
        }
      }
    }
    std::ranges::sort(terms, {}, [](const Term& term) { return term.position; });
    return terms;
  }

  // An entity in it may have stopped being of the field's type, and only a constant is checked for that.
  [[nodiscard]] std::string constant(Value value, const Field* field) const {
    if (field == nullptr) return spelling_.value(value);
    if (field->type.admit(runtime_.shapes, value)) return spelling_.value(value, field->type);
    return json_code(fmt::format("do let _value = {}; _value end", spelling_.source(value)));
  }

  // Whether it can stand in its entity's object, as "name" or "exit north" do.
  [[nodiscard]] bool is_line_of_entity(const Definition& definition) const {
    const std::span<const Term> terms = definition.terms;
    const std::string& function = definition.function().name;
    return terms.size() == definition.arity + 1U && terms.size() > 1 && terms[1].is_entity() &&
           spelling_.is_own(terms[1].value().as_entity()->name) &&
           std::ranges::count_if(terms, &Term::is_entity) == 1 && function != "before" && function != "after";
  }

  void declare(const Field& field, const std::string& pattern, const std::string& fallback) {
    JsonEntries facts;
    if (field.type.atom != nullptr) facts.add("type", json_string(field.type.text()));
    if (fallback != "null") facts.add("default", fallback);
    if (field.is_transient) facts.add("transient", "true");
    fields_.add(pattern, facts.on_one_line());
  }

  // A file's `forget` takes a pattern from every package, so the best that was left is defined again.
  JsonEntries forgets() {
    std::map<std::string, std::size_t> had;
    const Spelling theirs(packages_);
    for (const Function* function : packages_.table.functions()) {
      for (const Definition* definition : function->definitions()) {
        if (!definition->is_default) ++had[theirs.pattern(definition->terms)];
      }
    }
    std::map<std::string, std::vector<const Definition*>> has;
    for (const Definition* definition : definitions_) {
      const auto is_dead = [](const Term& term) { return term.value().is_nil(); };
      if (definition->is_default ||
          (definition->is_dropped && std::ranges::none_of(definition->terms, is_dead)))
        continue;
      has[spelling_.pattern(definition->terms)].push_back(definition);
    }
    JsonEntries patterns;
    for (const auto& [pattern, count] : had) {
      const std::vector<const Definition*>& left = has[pattern];
      const std::size_t own = std::ranges::count(left, top_, &Definition::package);
      if (left.size() - own >= count) continue;
      patterns.add(json_string(pattern));
      if (own == 0 && !left.empty() && !left.back()->body.native) define(*left.back());
    }
    return patterns;
  }

  // The links of a package's atom that the package does not make itself.
  static std::string links(const Atom& atom, const Atom* in_package) {
    const auto added = [&](std::vector<Atom*> Atom::* list) {
      std::vector<Atom*> atoms = atom.*list;
      std::erase_if(atoms, [&](const Atom* one) {
        return in_package != nullptr && std::ranges::count(in_package->*list, one->name, &Atom::name) > 0;
      });
      return json_names(atoms);
    };
    const std::string before = added(&Atom::precedes);
    return before == "[]" ? added(&Atom::parents)
                          : fmt::format(R"({{"is": {}, "before": {}}})", added(&Atom::parents), before);
  }

  void write_atoms(JsonEntries& root) {
    std::vector<Atom*> atoms;
    for (Atom& atom : runtime_.hierarchy.atoms()) {
      if (runtime_.hierarchy.find(atom.name) == &atom && atom.role != Atom::Role::entity)
        atoms.push_back(&atom);
    }
    std::ranges::sort(
        atoms, {}, [this](const Atom* atom) { return std::pair(runtime_.names.origin(*atom).at, atom->id); });
    JsonEntries aspects;
    JsonEntries kinds;
    JsonEntries extended;
    for (const Atom* atom : atoms) {
      const Atom* in_package = packages_.hierarchy.find(atom->name);
      const bool is_new = in_package == nullptr || in_package->role < atom->role;
      if (atom->role == Atom::Role::key) {
        if (is_new) keys_.add(json_string(atom->name));
      } else if (atom->role == Atom::Role::function) {
        // With its last definition gone, only a declaration keeps the name.
        if (is_new && !defined_.contains(atom)) kinds.add(atom->name, "[]");
      } else if (spelling_.is_own(atom)) {
        (atom->is_aspect() ? aspects : kinds).add(atom->name, links(*atom, nullptr));
      } else if (const std::string added = links(*atom, in_package); added != "[]") {
        extended.add(atom->name, added);
      }
    }
    root.add_object("aspects", aspects);
    root.add_object("atoms", kinds);
    root.add_object("extend", extended);
  }

  World& world_;
  Runtime& runtime_;
  Runtime& packages_;
  PackageId top_;
  Spelling spelling_;
  std::vector<const Definition*> definitions_;  // in the order of defining

  JsonEntries fields_;
  JsonEntries functions_;
  JsonEntries keys_;
  std::unordered_map<std::uint64_t, JsonEntries> lines_;  // by entity
  std::unordered_set<std::string> patterns_;
  std::unordered_set<const Atom*> defined_;
};

}  // namespace

std::string export_world(World& world, LoadOptions files, std::span<const std::filesystem::path> paths) {
  JsonEntries uses;
  for (const std::filesystem::path& path : paths.first(paths.size() - 1)) {
    const std::filesystem::path whole = canonical(path);
    const bool is_bundled = whole.parent_path() == weakly_canonical(files.packages);
    uses.add(json_string(is_bundled ? whole.filename().string() : whole.string()));
  }
  JsonEntries root;
  if (!uses.empty()) root.add("use", uses.on_one_line("[]"));

  // A package may lean on the world, so mistakes are to be expected here, and do no harm.
  World packages(world.host);
  files.packages_only = true;
  static_cast<void>(link_world(packages, files));
  Exporter(world, packages.runtime).write(root);
  return root.on_lines() + "\n";
}

}  // namespace ilk
