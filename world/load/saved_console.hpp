// Links again what the console has declared, over the files as they are now. Where they have since had their
// own say, they win. A declaration that no longer links is at stake, like anything else that is saved.
#pragma once

#include "world/load/definition_history.hpp"
#include "world/load/lineage.hpp"

namespace ilk {

class SavedConsole {
 public:
  explicit SavedConsole(Restoration& load);

  // The names that it declares. And by name, the numbers of its entities.
  [[nodiscard]] std::set<std::string> names() const;
  [[nodiscard]] std::map<std::string, std::uint64_t> entities() const;

  void follow_renames();

  // Atoms and entities come first, and the rest once every entity is there and has its shape.
  std::vector<Newborn> link_atoms(Lineage& lineage);
  void link_definitions(DefinitionHistory& history);

  // Those about a destroyed entity go, unless it has a copy. That is known once the values are restored.
  void link_definitions_for_copies();

 private:
  using Form = ConsoleDeclaration::Form;

  struct Saved : SavedDeclaration {
    Source* text = nullptr;  // as the runtime has it, once it is to be linked
  };

  [[nodiscard]] static std::string name_in(const SavedDeclaration& declaration);
  [[nodiscard]] Module parse(Saved& saved, Diagnostics& diagnostics);
  void claim(std::string_view name, Atom::Role role);
  [[nodiscard]] bool is_retired(std::string_view name) const;
  bool is_superseded(const Saved& saved, const AtomDeclaration& declaration, Lineage& lineage);
  bool is_superseded(Saved& saved, const Module& module, DefinitionHistory& history);
  [[nodiscard]] bool says_the_same(const Definition& definition, const DefinitionDeclaration& declaration);

  // Gives what was born. One that fails goes if a `retire` says so, and is otherwise at stake.
  std::vector<Newborn> link(std::vector<Saved*> declarations);
  void settle(const Saved& saved, const Diagnostics::Item& mistake);

  Restoration& load_;
  Runtime& runtime_ = load_.runtime;
  std::vector<Saved> saved_;
  std::vector<std::pair<std::uint64_t, Saved*>> about_destroyed_;  // by the number of the first argument
};

}  // namespace ilk
