#include "functions/link/linker.hpp"

#include "functions/link/definer.hpp"
#include "functions/runtime.hpp"

namespace ilk {
namespace {

using Form = AtomDeclaration::Form;

Atom::Role role_of(Form form) {
  return form == Form::aspect   ? Atom::Role::aspect
         : form == Form::entity ? Atom::Role::entity
                                : Atom::Role::kind;
}

// Each entity that a new link may give an ancestor, with the ancestry that it has now.
struct Extended {
  Ancestry before;
  std::vector<Value> members;
};

}  // namespace

void Linkage::on_undo(std::function<void()> undo) const {
  if (is_live) runtime.journal.on_undo(std::move(undo));
}

bool Linkage::attempt(Location at, const std::function<void()>& step) {
  try {
    step();
    return true;
  } catch (const Error& error) {
    diagnostics.add({at, error.what()});
    return false;
  }
}

Linker::Linker(Runtime& runtime, Diagnostics& diagnostics, bool is_live)
    : linkage_{runtime, diagnostics, is_live, {runtime.names, runtime.table, diagnostics}},
      reservations_(runtime.names) {}

std::vector<Newborn> Linker::link(std::span<const Unit> units) {
  Runtime& runtime = linkage_.runtime;
  const auto each_unit = [&](const std::function<void(Module&)>& step) {
    for (const Unit& unit : units) {
      linkage_.uses.package = unit.package;
      step(*unit.module);
    }
  };
  const auto each_declared = [&](void (Linker::*step)(const Declared&)) {
    for (const Declared& declared : declared_) {
      linkage_.uses.package = declared.package;
      (this->*step)(declared);
    }
  };

  for (const Unit& unit : units) reservations_.read(unit.package, *unit.module, &unit == &units.back());

  // A new kind or entity changes no ancestry that has been worked out, unless its name was in use.
  needs_refresh_ = !linkage_.is_live;
  linkage_.on_undo([&runtime, had_atoms = std::ranges::any_of(
                                  units, [](const Unit& unit) { return !unit.module->atoms.empty(); })] {
    if (had_atoms) runtime.hierarchy_changed();
  });
  each_unit(
      [&](Module& module) { std::ranges::for_each(module.atoms, [&](const auto& atom) { declare(atom); }); });
  each_unit([&](Module& module) { name_functions(module); });

  std::vector<Extended> extended;
  for (Declared& declared : declared_) {
    if (declared.atom != nullptr) continue;
    linkage_.uses.package = declared.package;
    declared.atom = linkage_.uses.declared(declared.declaration->name);
    if (declared.atom == nullptr || !linkage_.is_live) continue;
    for (const Shape* shape : runtime.shapes.descending_from(*declared.atom)) {
      extended.push_back({*shape->ancestry, {shape->members.begin(), shape->members.end()}});
    }
  }
  each_declared(&Linker::link_parents);
  if (needs_refresh_) runtime.hierarchy_changed();
  each_declared(&Linker::make_entity);
  each_declared(&Linker::check_verb);

  Definer definer(linkage_);
  each_unit([&](Module& module) {
    std::ranges::for_each(module.fields, [&](auto& field) { definer.declare(field); });
  });
  each_unit([&](Module& module) { definer.define_all(module); });
  if (!linkage_.is_live) {
    linkage_.uses.check_calls();
    warn_of_unused_functions();
  }
  for (const auto& [before, members] : extended) {
    for (const Value& member : members) {
      if (member.is_entity() && !linkage_.diagnostics.has_errors())
        runtime.lifecycle.run_started(member, &before);
    }
  }
  return std::move(linkage_.newborns);
}

// Raises a name to a role, for the package being linked.
Atom* Linker::claim(const Name& name, Atom::Role role) {
  Runtime& runtime = linkage_.runtime;
  const PackageId package = linkage_.uses.package;
  if (name.text.starts_with('#') || name.text == "actor" || name.text == "failure" || name.text == "next") {
    if (role > Atom::Role::key) {
      linkage_.diagnostics.error(name.at, "`{}` is part of the language, and cannot be declared or defined",
                                 name.text);
    }
    if (name.text.starts_with('#') || role > Atom::Role::key) return nullptr;
  }
  Atom* atom = runtime.names.find(name.text, package);
  if (Atom* displaced = reservations_.displaced(name.text, package)) {
    atom = displaced;
  } else if (atom == nullptr || (role > Atom::Role::key && package != Names::built_in)) {
    atom = &runtime.hierarchy.intern(name.text);
  }
  linkage_.on_undo(
      [&names = runtime.names, atom, package, role = atom->role, owned = runtime.names.owns(package, *atom)] {
        atom->role = role;
        names.set_owns(package, *atom, owned);
      });
  atom->role = std::max(atom->role, role);
  if (role > Atom::Role::key) runtime.names.set_owns(package, *atom, true);
  return atom;
}

void Linker::name_functions(const Module& module) {
  module.each_function([this](const Name& function) { claim(function, Atom::Role::function); });
  for (const Name& key : module.keys) claim(key, Atom::Role::key);
}

// No package can know which prepositions the others will want, so each may declare its own.
bool Linker::repeats_preposition(const AtomDeclaration& declaration, const Atom& atom) const {
  const auto is_preposition = [](const AtomDeclaration& other) {
    return other.form == Form::atom && other.parents.size() == 1 && other.parents[0].text == "preposition";
  };
  if (!is_preposition(declaration) || linkage_.runtime.names.owns(linkage_.uses.package, atom)) return false;
  if (linkage_.is_live) return atom.parents == std::vector{&linkage_.runtime.atom("preposition")};
  const auto first = std::ranges::find(declared_, &atom, &Declared::atom);
  return first != declared_.end() && is_preposition(*first->declaration);
}

void Linker::declare(const AtomDeclaration& declaration) {
  Runtime& runtime = linkage_.runtime;
  const PackageId package = linkage_.uses.package;
  const Name& name = declaration.name;
  if (declaration.form == Form::extend) {
    needs_refresh_ = true;
    return declared_.push_back({&declaration, nullptr, package});
  }
  const Atom* earlier = reservations_.displaced(name.text, package);
  if (earlier == nullptr) earlier = runtime.hierarchy.find(name.text);
  if (earlier != nullptr && earlier->is_declared()) {
    const Names::Origin origin = runtime.names.origin(*earlier);
    if (origin.package == Names::built_in) {
      linkage_.diagnostics.error(name.at,
                                 "`{}` is built in, and cannot be declared again; choose another name, and "
                                 "give it `words` if players are to type this one",
                                 name.text);
    } else if (repeats_preposition(declaration, *earlier) ||
               (reservations_.is_repeat(declaration) && !runtime.names.owns(package, *earlier))) {
      claim(name, Atom::Role::kind);
    } else {
      linkage_.diagnostics.add({name.at,
                                fmt::format("`{}` is declared twice; the first is at {}", name.text,
                                            runtime.sources.file_and_line(origin.at)),
                                false, origin.at});
    }
    return;
  }
  Atom* atom = claim(name, role_of(declaration.form));
  if (atom == nullptr) return;
  needs_refresh_ = needs_refresh_ || earlier != nullptr || declaration.form == Form::aspect;
  runtime.names.set_origin(*atom, {package, name.at});
  runtime.table.touch();
  declared_.push_back({&declaration, atom, package});
}

Atom* Linker::parent_for(const Atom& child, const Name& name) {
  Atom* parent = linkage_.uses.declared(name);
  if (parent == nullptr) return nullptr;
  if (parent->role == Atom::Role::entity) {
    linkage_.diagnostics.error(name.at, "`{}` is an entity, and nothing is a kind of an entity", name.text);
  } else if (is_plain_kind(*parent) && linkage_.uses.package != Names::built_in) {
    linkage_.diagnostics.error(name.at, "`{}` is a kind of plain value, and has no kinds of its own",
                               name.text);
  } else if (child.is_aspect() && !parent->is_aspect()) {
    linkage_.diagnostics.error(name.at, "the parents of the aspect `{}` must be aspects, and `{}` is a kind",
                               child.name, name.text);
  } else {
    return parent;
  }
  return nullptr;
}

void Linker::link_parents(const Declared& declared) {
  Atom* atom = declared.atom;
  const AtomDeclaration& declaration = *declared.declaration;
  if (atom == nullptr) return;
  for (const Name& name : declaration.before) link_precedence(declared, name, true);
  for (const Name& name : declaration.after) link_precedence(declared, name, false);
  if (atom->role == Atom::Role::entity) {
    if (declaration.form == Form::extend && !declaration.parents.empty()) {
      linkage_.diagnostics.error(declaration.name.at,
                                 "`{}` is an entity; `attach` and `become` change what one is", atom->name);
    }
    return;
  }
  for (const Name& name : declaration.parents) {
    Atom* parent = parent_for(*atom, name);
    if (parent == nullptr) continue;
    linkage_.attempt(name.at, [&] {
      if (is_plain_kind(*atom) && std::ranges::count(linkage_.runtime.hierarchy.ancestry(*parent).order(),
                                                     linkage_.runtime.hierarchy.entity()) > 0) {
        refuse("`{}` is a kind of plain value, and cannot be a kind of entity", atom->name);
      }
      if (linkage_.runtime.hierarchy.add_parent(*atom, *parent))
        linkage_.on_undo([=] { Hierarchy::remove_parent(*atom, *parent); });
    });
  }
}

void Linker::link_precedence(const Declared& declared, const Name& name, bool is_before) {
  Atom* other = linkage_.uses.declared(name);
  if (other == nullptr) return;
  if (!declared.atom->is_aspect() || !other->is_aspect()) {
    return linkage_.diagnostics.error(name.at, "`before` and `after` order aspects, and `{}` is not one",
                                      (other->is_aspect() ? declared.atom : other)->name);
  }
  Atom* earlier = is_before ? declared.atom : other;
  Atom* later = is_before ? other : declared.atom;
  linkage_.attempt(name.at, [&] {
    if (linkage_.runtime.hierarchy.add_precedence(*earlier, *later)) {
      linkage_.on_undo([=] { Hierarchy::remove_precedence(*earlier, *later); });
    }
  });
}

void Linker::make_entity(const Declared& declared) {
  if (declared.declaration->form != Form::entity) return;
  Runtime& runtime = linkage_.runtime;
  Atom& name = *declared.atom;
  std::vector<Atom*> kinds;
  std::vector<Atom*> aspects;
  for (const Name& listed : declared.declaration->parents) {
    if (Atom* parent = parent_for(name, listed)) (parent->is_aspect() ? aspects : kinds).push_back(parent);
  }
  Shape& shape = runtime.shapes.of_entity(std::move(kinds), std::move(aspects));
  Entity& entity = runtime.lifecycle.make(shape, saved_number ? saved_number(name.name) : 0);
  entity.name = &name;
  name.entity = &entity;
  name.entity_number = entity.number;
  linkage_.newborn_places.emplace(&entity, linkage_.newborns.size());
  linkage_.newborns.push_back({&entity, declared.declaration->name.at});
}

void Linker::check_verb(const Declared& declared) {
  Runtime& runtime = linkage_.runtime;
  const Function* function = declared.atom != nullptr ? runtime.table.find(*declared.atom) : nullptr;
  if (function == nullptr || declared.package == Names::built_in) return;
  const bool is_built_in = std::ranges::count(function->shared, Names::built_in, &Definition::package) > 0;
  if (is_built_in && runtime.hierarchy.ancestry(*declared.atom).contains(&runtime.atom("verb"))) {
    linkage_.diagnostics.error(
        declared.declaration->name.at,
        "`{0}` is a built-in function, and cannot be a verb; give the verb another name, and "
        "`words: [\"{0}\"]`",
        declared.atom->name);
  }
}

void Linker::warn_of_unused_functions() {
  const PackageId top = linkage_.runtime.names.top();
  for (const Function* function : linkage_.runtime.table.functions()) {
    const Atom& name = function->name;
    if (top == Names::built_in || name.is_declared() || function->field || linkage_.uses.is_mentioned(name))
      continue;
    const auto definitions = function->definitions();
    if (definitions.empty() || definitions.front()->package != top) continue;
    // The server calls some, such as `new_player`, that it documents and leaves to the world to define.
    if (std::ranges::count(linkage_.runtime.library.help(), name.name, &Library::Help::name) > 0) continue;
    linkage_.diagnostics.add({definitions.front()->at,
                              fmt::format("nothing declares or calls `{}`{}", name.name,
                                          linkage_.runtime.names.hint(name.name, Atom::Role::function)),
                              true});
  }
}

void begin_lives(Runtime& runtime, std::span<const Newborn> newborns, Diagnostics& diagnostics) {
  const auto step = [&](Location at, const std::function<void()>& work) {
    const Outcome outcome = runtime.transact({}, [&] {
      work();
      return true;
    });
    if (!outcome) diagnostics.add({at, outcome.summary()});
  };
  for (const Newborn& newborn : newborns) {
    for (const Newborn::Initial& initial : newborn.initial) {
      step(initial.at,
           [&] { initial.function->rules.initialize(*newborn.entity.as_entity(), initial.value); });
    }
  }
  if (diagnostics.has_errors()) return;
  for (const Newborn& newborn : newborns)
    step(newborn.at, [&] { runtime.lifecycle.begin_life(newborn.entity); });
}

}  // namespace ilk
