// The Declarer's links between atoms: `is`, `before` and `after`.
#include "functions/link/declarer.hpp"

namespace ilk {

void Declarer::link_atoms() {
  for (Declared& declared : declared_) {
    if (declared.atom == nullptr) find_extended(declared);
  }
  for (const Declared& declared : declared_) {
    if (declared.atom != nullptr) link(declared);
  }
  if (needs_refresh_) runtime_.hierarchy_changed();
}

void Declarer::link(const Declared& declared) {
  const AtomDeclaration& declaration = *declared.declaration;
  Atom& atom = *declared.atom;
  uses_.package = declared.package;
  const bool extends = declaration.form == AtomDeclaration::Form::extend;
  const auto note = [&](std::string_view word, const Name& other) {
    if (extends && linkage_.console != nullptr)
      linkage_.console->add({{ConsoleLayer::Form::extend, source_of_link(declaration.name, word, other)}});
  };
  for (const Name& name : declaration.before) {
    if (link_precedence(atom, name, true)) note("before", name);
  }
  for (const Name& name : declaration.after) {
    if (link_precedence(atom, name, false)) note("after", name);
  }
  for (const Name& name : declaration.parents) {
    if (atom.role != Atom::Role::entity) {
      if (link_parent(atom, name)) note("is", name);
    } else if (const Atom* parent = extends ? uses_.declared(name) : nullptr;
               parent != nullptr && (!parent->is_aspect() || linkage_.console != nullptr)) {
      diagnostics_.error(declaration.name.at, "`{}` is an entity; `attach` and `become` change what one is",
                         atom.name);
    }
  }
}

void Declarer::find_extended(Declared& extension) {
  uses_.package = extension.package;
  extension.atom = uses_.declared(extension.declaration->name);
  if (extension.atom == nullptr || linkage_.console == nullptr) return;
  for (const Shape* shape : runtime_.shapes.descending_from(*extension.atom))
    extended_.try_emplace(shape->id, *shape->ancestry);
}

void Declarer::start_extended() {
  if (diagnostics_.has_errors()) return;
  std::vector<Widened> widened;
  for (const auto& [shape, before] : extended_) {
    for (const Entity* member : runtime_.shapes[shape].members) {
      if (!linkage_.newborn_places.contains(member)) widened.push_back({member, &before});
    }
  }
  for (const auto& [entity, before] : oldest_first(std::move(widened))) {
    if (entity.is_entity()) runtime_.lifecycle.run_started(entity, before);
  }
}

Atom* Declarer::parent_for(const Atom& child, const Name& name) {
  Atom* parent = uses_.declared(name);
  if (parent == nullptr) return nullptr;
  if (parent->role == Atom::Role::entity) {
    diagnostics_.error(name.at, "`{}` is an entity, and nothing is a kind of an entity", name.text);
  } else if (is_plain_kind(*parent) && uses_.package != Names::built_in) {
    diagnostics_.error(name.at, "`{}` is a kind of plain value, and has no kinds of its own", name.text);
  } else if (child.is_aspect() && !parent->is_aspect()) {
    diagnostics_.error(name.at, "the parents of the aspect `{}` must be aspects, and `{}` is a kind",
                       child.name, name.text);
  } else {
    return parent;
  }
  return nullptr;
}

bool Declarer::link_parent(Atom& child, const Name& name) {
  Atom* parent = parent_for(child, name);
  if (parent == nullptr) return false;
  Hierarchy& hierarchy = runtime_.hierarchy;
  runtime_.names.note_link(child, *parent, uses_.package);
  bool is_new = false;
  diagnostics_.attempt(name.at, [&] {
    if (is_plain_kind(child) && hierarchy.ancestry(*parent).contains(hierarchy.entity()))
      refuse("`{}` is a kind of plain value, and cannot be a kind of entity", child.name);
    is_new = hierarchy.add_parent(child, *parent);
  });
  if (is_new) linkage_.on_undo([&child, parent] { Hierarchy::remove_parent(child, *parent); });
  return is_new;
}

bool Declarer::link_precedence(Atom& atom, const Name& name, bool is_before) {
  Atom* other = uses_.declared(name);
  if (other == nullptr) return false;
  if (!atom.is_aspect() || !other->is_aspect()) {
    diagnostics_.error(name.at, "`before` and `after` order aspects, and `{}` is not one",
                       other->is_aspect() ? atom.name : other->name);
    return false;
  }
  Atom* earlier = is_before ? &atom : other;
  Atom* later = is_before ? other : &atom;
  bool is_new = false;
  diagnostics_.attempt(name.at, [&] { is_new = runtime_.hierarchy.add_precedence(*earlier, *later); });
  if (is_new) linkage_.on_undo([=] { Hierarchy::remove_precedence(*earlier, *later); });
  return is_new;
}

}  // namespace ilk
