#include "functions/link/reservations.hpp"

#include <algorithm>

namespace ilk {
namespace {

bool is_private(std::string_view name) { return name.starts_with('_'); }

}  // namespace

void Reservations::read(PackageId package, const Module& module, bool is_last) {
  share_prepositions(package, module);
  for (const AtomDeclaration& atom : module.atoms) {
    if (atom.form != AtomDeclaration::Form::extend) take(package, atom.name, &atom);
  }
  for (const FieldDeclaration& field : module.fields)
    take(package, field.definition.pattern.function(), nullptr);
  module.each_function([&](const Name& function) {
    if (is_private(function.text)) take(package, function, nullptr);
  });
  if (!is_last) offer_names(package, module);
}

void Reservations::share_prepositions(PackageId package, const Module& module) {
  for (const AtomDeclaration& atom : module.atoms) {
    if (atom.form != AtomDeclaration::Form::atom || atom.parents.size() != 1) continue;
    if (atom.parents[0].text != "preposition") continue;
    const Atom* linked = names_.find(atom.name.text, package);  // already, if this is a console entry
    const bool is_linked =
        linked != nullptr && linked->parents.size() == 1 && linked->parents[0]->name == "preposition";
    if (is_linked || !prepositions_.insert(atom.name.text).second) repeats_.insert(&atom);
  }
}

void Reservations::take(PackageId package, const Name& name, const AtomDeclaration* declaration) {
  const auto found = holders_.find(name.text);
  if (found == holders_.end() || found->second.back().package == package) return;
  Holder& last = found->second.back();
  const AtomDeclaration* first = last.repeatable;
  if (!last.gives_way) {
    const bool is_plain_atom = declaration != nullptr && declaration->form == AtomDeclaration::Form::atom;
    if (last.is_only_a_function && !is_plain_atom) clashes_.push_back({name, last.package});
  } else if (first != nullptr && declaration != nullptr && first->form == declaration->form &&
             std::ranges::equal(first->parents, declaration->parents, {}, &Name::text, &Name::text)) {
    repeats_.insert(declaration);
  } else {
    last.displaced = &names_.add_displaced(name.text);
    found->second.push_back({package});
  }
}

void Reservations::offer_names(PackageId package, const Module& module) {
  std::unordered_map<std::string_view, Holder> own;
  module.each_function([&](const Name& function) { own[function.text] = {package, false, nullptr, true}; });
  for (const FieldDeclaration& field : module.fields)
    own[field.definition.pattern.function().text] = {package};
  for (const AtomDeclaration& atom : module.atoms) {
    if (atom.form == AtomDeclaration::Form::extend) continue;
    const bool is_repeatable = atom.form != AtomDeclaration::Form::entity && !own.contains(atom.name.text) &&
                               !is_private(atom.name.text);
    own[atom.name.text] = {package, false, is_repeatable ? &atom : nullptr};
  }
  for (const Name& name : module.reserved) reserved_.insert(name.text);

  for (auto& [name, holder] : own) {
    if (const Atom* fixed = hierarchy_.find(name); fixed != nullptr && fixed->role > Atom::Role::key)
      continue;
    holder.gives_way = is_private(name) || (!module.reserved.empty() && !reserved_.contains(name));
    std::vector<Holder>& holders = holders_[name];
    if (holders.empty()) holders.push_back(holder);
    if (holders.back().package == package) holders.back() = holder;
  }
}

// The latest holder that the package sees; or, if it only happens to share a function, the latest before it.
Atom* Reservations::displaced(std::string_view name, PackageId package) const {
  const auto found = holders_.find(name);
  if (found == holders_.end()) return nullptr;
  const Holder* seen = nullptr;
  const Holder* earlier = nullptr;
  for (const Holder& holder : found->second) {
    if (holder.package == package ||
        std::ranges::binary_search(names_.packages()[package].uses, holder.package))
      seen = &holder;
    if (holder.package < package) earlier = &holder;
  }
  return seen != nullptr ? seen->displaced : earlier != nullptr ? earlier->displaced : nullptr;
}

}  // namespace ilk
