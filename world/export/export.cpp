#include "world/export/export.hpp"

#include <unordered_set>

#include "functions/syntax/names_in_code.hpp"
#include "world/store/json_encoding.hpp"
#include "world/store/originals.hpp"
#include "world/store/spelling.hpp"

namespace ilk {
namespace {

class Exporter {
 public:
  // `packages` is the same world without its own declarations.
  Exporter(Runtime& runtime, Runtime& packages)
      : runtime_(runtime), packages_(packages), top_(runtime_.names.top()), spelling_(runtime_) {
    for (const Function* function : runtime_.table.functions()) {
      std::ranges::copy(function->definitions(), std::back_inserter(definitions_));
    }
    std::ranges::sort(definitions_, {}, &Definition::sequence);
    for (const std::uint64_t number : originals_) spelling_.add_destroyed(number);
    for (const Definition* definition : definitions_) {
      if (definition->package != top_) continue;
      const Body& body = definition->body;
      if (body.code() != nullptr && body.code()->source.find('#') == std::string::npos) continue;
      if (body.code() == nullptr && (!body.constant.is_counted() || body.constant.is_text()) &&
          !body.constant.is_reference())
        continue;
      for (const std::string& name :
           names_in(body.code() != nullptr ? body.code()->source : spelling_.source(body.constant))) {
        if (number_in(name) != 0) spelling_.add_destroyed(number_in(name));
      }
    }
  }

  void write(JsonOut& root, Saver& saver) {
    for (const Definition* definition : definitions_) {
      if (definition->package == top_) define(*definition);
    }
    JsonOut forgotten = forgets();
    write_atoms(root);
    add_unless_empty(root, "fields", std::move(fields_));

    Image batch;
    std::map<std::uint64_t, JsonOut> declarations;
    JsonOut saved = saved_section(saver.snapshot(batch, Saver::Entities::all), runtime_, saver.symbols,
                                  saver.code, spelling_, declarations);
    saver.unsaved = std::move(batch);
    add_unless_empty(saved, "keys", std::move(keys_));
    JsonOut entities;
    for (auto& [number, declaration] : declarations) {
      if (const auto lines = lines_.find(number); lines != lines_.end()) declaration.update(lines->second);
      add_entry(entities, spelling_.names().at(number), std::move(declaration));
    }
    add_unless_empty(root, "entities", std::move(entities));
    add_unless_empty(root, "functions", std::move(functions_));
    add_unless_empty(root, "forget", std::move(forgotten));
    add_entry(root, "saved", std::move(saved));
  }

 private:
  [[nodiscard]] bool is_owner(const Term& term, const Field& field) const {
    const Value value = term.value();
    return !term.is_entity() ||
           (value.is_entity() && field.is_owner(ancestry_of(runtime_.shapes, value), term.position));
  }

  // Play may have made an entity something that no longer owns the field, but a copy of it may still.
  [[nodiscard]] bool is_in_force(const Definition& definition, const Field& field) const {
    const auto fits = [&](const Term& term) {
      const bool is_copied = term.position == 1 && originals_.contains(term.number);
      return is_owner(term, field) ? !term.is_entity() || !definition.is_dropped : is_copied;
    };
    return std::ranges::all_of(definition.terms, fits);
  }

  void define(const Definition& definition) {
    const Field* field = runtime_.table.field(definition.function());
    if (field != nullptr && field->arity() != definition.arity) field = nullptr;
    if (field != nullptr && !is_in_force(definition, *field)) return;
    const Body& body = definition.body;
    std::string pattern = spelling_.pattern(
        field != nullptr ? with_owners(definition, *field) : definition.terms.to_vector(), body.code());
    if (pattern.empty()) return;
    if (definition.is_also) pattern.insert(0, "also ");
    defined_.insert(&definition.function());
    const JsonOut json =
        body.code() != nullptr ? json_code(body.code()->source) : constant(body.constant_or_nil(), field);
    if (definition.is_default) return declare(*field, pattern, json);
    if (field != nullptr && body.code() == nullptr && !definition.is_also &&
        is_line_of_entity(definition, *field)) {
      std::string key = definition.function().name;
      for (const Term& term : std::span(definition.terms).subspan(2)) key += " " + term.atom()->name;
      return add_entry(lines_[definition.terms[1].number], key, json);
    }
    // A hook's pattern may repeat, but a key may not.
    while (!patterns_.insert(pattern).second) pattern += ' ';
    add_entry(functions_, pattern, json);
  }

  // A package's entity is linked as the package declares it. If it has come by a field since, the pattern
  // must ask for the field's owner too. So must one that is there only for an entity's copies.
  [[nodiscard]] std::vector<Term> with_owners(const Definition& definition, const Field& field) const {
    std::vector<Term> terms = definition.terms.to_vector();
    for (const Term& term : definition.terms) {
      const auto is_linked_as = [&](const Atom& owner) {
        if (!is_owner(term, field)) return &owner == runtime_.hierarchy.any();
        if (spelling_.is_own(term.value().as_entity()->name)) return true;
        const Ancestry& declared =
            ancestry_of(packages_.shapes, packages_.hierarchy.find(spelling_.names().at(term.number)));
        return std::ranges::count(declared.order(), owner.name, &Atom::name) > 0;
      };
      for (const Term& owner : field.declaration->terms) {
        if (term.is_entity() && owner.position == term.position && !is_linked_as(*owner.atom()))
          terms.push_back(owner);
      }
    }
    std::ranges::sort(terms, {}, [](const Term& term) { return term.position; });
    return terms;
  }

  // An entity in it may have stopped being of the field's type, and only a constant is checked for that.
  [[nodiscard]] JsonOut constant(Value value, const Field* field) {
    if (field == nullptr) return spelling_.value(value);
    if (field->type.admit(runtime_.shapes, value)) return spelling_.value(value, field->type);
    return json_code(fmt::format("do let _value = {}; _value end", spelling_.source(value)));
  }

  // Whether it can stand in its entity's object, as "name" or "exit north" do.
  [[nodiscard]] bool is_line_of_entity(const Definition& definition, const Field& field) const {
    const std::span<const Term> terms = definition.terms;
    const std::string& function = definition.function().name;
    return terms.size() == definition.arity + 1U && terms.size() > 1 && terms[1].is_entity() &&
           is_owner(terms[1], field) && spelling_.is_own(terms[1].value().as_entity()->name) &&
           std::ranges::count_if(terms, &Term::is_entity) == 1 && function != "before" && function != "after";
  }

  void declare(const Field& field, const std::string& pattern, const JsonOut& fallback) {
    JsonOut facts = JsonOut::object();
    if (field.type.atom != nullptr) facts["type"] = field.type.text();
    if (!fallback.is_null()) facts["default"] = fallback;
    if (field.is_transient) facts["transient"] = true;
    add_entry(fields_, pattern, std::move(facts));
  }

  // A file's `forget` takes a pattern from every package, so the best that was left is defined again.
  JsonOut forgets() {
    std::map<std::string, std::size_t> had;
    const Spelling theirs(packages_);
    for (const Function* function : packages_.table.functions()) {
      for (const Definition* definition : function->definitions()) {
        if (!definition->is_default) ++had[theirs.pattern(definition->terms.to_vector())];
      }
    }
    std::map<std::string, std::vector<const Definition*>> has;
    for (const Definition* definition : definitions_) {
      const auto is_dead = [](const Term& term) { return term.value().is_nil(); };
      if (definition->is_default ||
          (definition->is_dropped && std::ranges::none_of(definition->terms, is_dead)))
        continue;
      has[spelling_.pattern(definition->terms.to_vector())].push_back(definition);
    }
    JsonOut patterns;
    for (const auto& [pattern, count] : had) {
      const std::vector<const Definition*>& left = has[pattern];
      const std::size_t own =
          std::ranges::count_if(left, [this](const Definition* one) { return one->package == top_; });
      if (left.size() - own >= count) continue;
      patterns.push_back(pattern);
      if (own == 0 && !left.empty() && left.back()->body.native() == nullptr) define(*left.back());
    }
    return patterns;
  }

  // The links of a package's atom that the package does not make itself.
  JsonOut links(const Atom& atom, const Atom* in_package) {
    const auto added = [&](AtomList Atom::* list) {
      std::vector<Atom*> atoms = (atom.*list).to_vector();
      std::erase_if(atoms, [&](const Atom* one) {
        return in_package != nullptr && std::ranges::count(in_package->*list, one->name, &Atom::name) > 0;
      });
      return spelling_.parents(atoms);
    };
    const JsonOut before = added(&Atom::precedes);
    return before.empty() ? added(&Atom::parents)
                          : JsonOut{{"is", added(&Atom::parents)}, {"before", before}};
  }

  void write_atoms(JsonOut& root) {
    std::vector<Atom*> atoms;
    for (Atom& atom : runtime_.hierarchy.atoms()) {
      if (runtime_.hierarchy.find(atom.name) == &atom && atom.role != Atom::Role::entity)
        atoms.push_back(&atom);
    }
    std::ranges::sort(
        atoms, {}, [this](const Atom* atom) { return std::pair(runtime_.names.origin(*atom).at, atom->id); });
    JsonOut aspects;
    JsonOut kinds;
    JsonOut extended;
    for (const Atom* atom : atoms) {
      const Atom* in_package = packages_.hierarchy.find(atom->name);
      const bool is_new = in_package == nullptr || in_package->role < atom->role;
      if (atom->role == Atom::Role::key) {
        if (is_new) keys_.push_back(atom->name);
      } else if (atom->role == Atom::Role::function) {
        // With its last definition gone, only a declaration keeps the name.
        if (is_new && !defined_.contains(atom)) add_entry(kinds, atom->name, JsonOut::array());
      } else if (spelling_.is_own(atom)) {
        add_entry(atom->is_aspect() ? aspects : kinds, atom->name, links(*atom, nullptr));
      } else if (JsonOut added = links(*atom, in_package); !added.empty()) {
        add_entry(extended, atom->name, std::move(added));
      }
    }
    add_unless_empty(root, "aspects", std::move(aspects));
    add_unless_empty(root, "atoms", std::move(kinds));
    add_unless_empty(root, "extend", std::move(extended));
  }

  Runtime& runtime_;
  Runtime& packages_;
  PackageId top_;
  Spelling spelling_;
  std::unordered_set<std::uint64_t> originals_ = originals_of_copies(runtime_);
  std::vector<const Definition*> definitions_;  // in the order of defining

  JsonOut fields_;
  JsonOut functions_;
  JsonOut keys_;
  std::unordered_map<std::uint64_t, JsonOut> lines_;  // by entity
  std::unordered_set<std::string> patterns_;
  std::unordered_set<const Atom*> defined_;
};

// A package may lean on the world, so mistakes are to be expected here, and do no harm.
void link_packages_alone(Runtime& runtime, const LoadOptions& files) {
  Diagnostics ignored;
  Program program = read_program(runtime, files, ignored);
  if (!program.is_complete) refuse("the files have changed since they were read; try again");
  program.units.pop_back();
  runtime.load([&] { Linker(runtime, ignored).link(program.units); });
}

}  // namespace

std::string export_world(const Restored& restored, const LoadOptions& files) {
  JsonOut uses;
  for (const std::filesystem::path& path : std::span(restored.paths).first(restored.paths.size() - 1)) {
    const std::filesystem::path whole = canonical(path);
    const bool is_bundled = whole.parent_path() == weakly_canonical(files.packages);
    uses.push_back(is_bundled ? whole.filename().string() : whole.string());
  }
  JsonOut root;
  add_unless_empty(root, "use", std::move(uses));

  World packages(restored.world->host);
  link_packages_alone(packages.runtime, files);
  Exporter(restored.world->runtime, packages.runtime).write(root, *restored.saver);
  return root.dump(2) + "\n";
}

}  // namespace ilk
