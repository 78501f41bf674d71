#include "functions/link/declarer.hpp"

namespace ilk {
namespace {

using Form = AtomDeclaration::Form;

Atom::Role role_of(Form form) {
  if (form == Form::aspect) return Atom::Role::aspect;
  return form == Form::entity ? Atom::Role::entity : Atom::Role::kind;
}

}  // namespace

void Declarer::claim_names(std::span<const Linker::Unit> units) {
  for (const auto& unit : units) reservations_.read(unit.package, *unit.module, &unit == &units.back());
  if (std::ranges::any_of(units, [](const Linker::Unit& unit) { return !unit.module->atoms.empty(); }))
    linkage_.on_undo([&runtime = runtime_] { runtime.hierarchy_changed(); });

  for (const auto& [package, module] : units) {
    uses_.package = package;
    for (const AtomDeclaration& atom : module->atoms) declare(atom);
  }
  for (const auto& [package, module] : units) {
    uses_.package = package;
    module->each_function([this](const Name& function) { claim(function, Atom::Role::function); });
    for (const Name& key : module->keys.bare) claim(key, Atom::Role::key);
  }
}

void Declarer::claim_assigned_keys(std::span<const Linker::Unit> units) {
  for (const auto& [package, module] : units) {
    uses_.package = package;
    for (const Name& key : uses_.assigned_keys(module->keys)) claim(key, Atom::Role::key);
  }
}

// Raises a name to a role, for the package being linked.
Atom* Declarer::claim(const Name& name, Atom::Role role) {
  const PackageId package = uses_.package;
  const bool is_only_a_key = role == Atom::Role::key;
  const bool is_number = name.text.starts_with('#');
  if (!is_only_a_key &&
      (is_number || name.text == "actor" || name.text == "failure" || name.text == "next")) {
    diagnostics_.error(name.at, "`{}` is part of the language, and cannot be declared or defined", name.text);
    return nullptr;
  }
  if (is_number) return nullptr;

  Names& names = runtime_.names;
  Atom* atom = names.find(name.text, package);
  if (Atom* displaced = reservations_.displaced(name.text, package)) {
    atom = displaced;
  } else if (atom == nullptr || (!is_only_a_key && package != Names::built_in)) {
    atom = &runtime_.hierarchy.intern(name.text);
  }
  linkage_.on_undo([&names, atom, package, role = atom->role, owned = names.owns(package, *atom)] {
    atom->role = role;
    names.set_owns(package, *atom, owned);
  });
  // With its last definition forgotten, a function may still have values and timers.
  if (linkage_.console != nullptr && role == Atom::Role::function && !names.owns(package, *atom))
    linkage_.console->keep_known(*atom, role);
  atom->role = std::max(atom->role, role);
  if (!is_only_a_key) names.set_owns(package, *atom, true);
  return atom;
}

void Declarer::declare(const AtomDeclaration& declaration) {
  const PackageId package = uses_.package;
  const Name& name = declaration.name;
  if (declaration.form == Form::extend) {
    needs_refresh_ = true;
    return declared_.push_back({&declaration, nullptr, package});
  }
  const Atom* earlier = reservations_.displaced(name.text, package);
  if (earlier == nullptr) earlier = runtime_.hierarchy.find(name.text);
  if (earlier != nullptr && earlier->is_declared()) return declare_again(declaration, *earlier);

  const Atom::Role role_before = earlier != nullptr ? earlier->role : Atom::Role::unknown;
  Atom* atom = claim(name, role_of(declaration.form));
  if (atom == nullptr) return;
  needs_refresh_ = needs_refresh_ || earlier != nullptr || declaration.form == Form::aspect;
  runtime_.names.set_origin(*atom, {package, name.at});
  runtime_.table.touch();
  declared_.push_back({&declaration, atom, package, role_before});
}

void Declarer::declare_again(const AtomDeclaration& declaration, const Atom& earlier) {
  const Name& name = declaration.name;
  const Names::Origin origin = runtime_.names.origin(earlier);
  if (origin.package == Names::built_in) {
    diagnostics_.error(
        name.at,
        "`{}` is built in, and cannot be declared again; choose another name, and give it `words` "
        "if players are to type this one",
        name.text);
  } else if (reservations_.is_repeat(declaration) && !runtime_.names.owns(uses_.package, earlier)) {
    claim(name, Atom::Role::kind);
  } else {
    diagnostics_.repeated(name.at, origin.at,
                          fmt::format("`{}` is declared twice; the first is at {}", name.text,
                                      runtime_.sources.file_and_line(origin.at)));
  }
}

void Declarer::make_entities(const Linker::SavedNumber& saved_number) {
  std::unordered_multimap<const Atom*, Declared> extensions;
  for (const Declared& declared : declared_) {
    if (declared.declaration->form == Form::extend) extensions.emplace(declared.atom, declared);
  }
  for (const auto& [declaration, name, package, role_before] : declared_) {
    if (declaration->form != Form::entity) continue;
    uses_.package = package;
    std::vector<Atom*> kinds;
    std::vector<Atom*> aspects;
    for (const Name& listed : declaration->parents) {
      if (Atom* parent = parent_for(*name, listed)) (parent->is_aspect() ? aspects : kinds).push_back(parent);
    }
    for (auto [one, end] = extensions.equal_range(name); one != end; ++one) {
      for (const Name& listed : one->second.declaration->parents) {
        Atom* aspect = runtime_.names.find(listed.text, one->second.package);
        if (aspect != nullptr && aspect->is_aspect() && std::ranges::count(aspects, aspect) == 0)
          aspects.push_back(aspect);
      }
    }
    Shape& shape = runtime_.shapes.of_entity(std::move(kinds), std::move(aspects));
    Entity& entity = runtime_.lifecycle.make(shape, saved_number ? saved_number(*name) : 0);
    entity.name = name;
    name->entity = &entity;
    name->entity_number = entity.number;
    linkage_.newborn_places.emplace(&entity, linkage_.newborns.size());
    linkage_.newborns.push_back({&entity, declaration->name.at});
  }
}

void Declarer::blame_clashes(PackageId package, std::size_t first) {
  const auto& clashes = reservations_.clashes();
  if (std::ranges::count(clashes, package, &Reservations::Clash::keeper) == 0) return;
  const std::vector<Diagnostics::Item> mistakes = diagnostics_.take_since(first);
  for (const auto& [name, keeper] : clashes) {
    if (keeper != package || mistakes.empty()) continue;
    diagnostics_.repeated(
        name.at, mistakes.front().at,
        fmt::format("the package `{}` has a function `{}`, and does not load with this "
                    "declaration ({}); choose another name",
                    runtime_.names.packages()[keeper].name, name.text, mistakes.front().message));
  }
}

void Declarer::tell_console() {
  for (const auto& [declaration, atom, package, role_before] : declared_) {
    if (declaration->form == Form::extend) continue;
    const std::uint64_t number = declaration->form == Form::entity ? atom->entity_number : 0;
    linkage_.console->add({{ConsoleLayer::Form::atom, source_of(*declaration), number}, atom, role_before});
  }
}

void Declarer::check_verbs() {
  for (const auto& [declaration, atom, package, role_before] : declared_) {
    const Function* function = atom != nullptr ? runtime_.table.find(*atom) : nullptr;
    if (function == nullptr || package == Names::built_in) continue;
    const bool is_built_in = std::ranges::any_of(
        function->shared, [](const auto& one) { return one->package == Names::built_in; });
    if (!is_built_in || !runtime_.hierarchy.ancestry(*atom).contains(&runtime_.atom("verb"))) continue;
    diagnostics_.error(declaration->name.at,
                       "`{0}` is a built-in function, and cannot be a verb; give the verb another name, and "
                       "`words: [\"{0}\"]`",
                       atom->name);
  }
}

}  // namespace ilk
