// The second half of linking: fields, definitions and `forget`, once every name means something.
#pragma once

#include "functions/link/linker.hpp"

namespace ilk {

class Definer {
 public:
  explicit Definer(Linkage& linkage) : linkage_(linkage), uses_(linkage.uses), table_(linkage.uses.table) {}

  void declare(FieldDeclaration& field);
  void define_all(Module& module);

 private:
  using Terms = std::vector<Term>;

  std::optional<Terms> resolve(const Pattern& pattern, bool function_is_claimed);
  void define(DefinitionDeclaration& declaration);
  void spread_data(const DefinitionDeclaration& declaration, Expr& data);
  Body compile(DefinitionDeclaration& declaration, Atom& function, const Type& type);
  void give_initial_value(DefinitionDeclaration& declaration, Function& function, const Terms& terms);
  bool keep_within_owner(const Field& field, Terms& terms, const Pattern& pattern);
  void check_stored_values(const Function& function, Location at);
  std::unique_ptr<Definition> make(Terms terms, Body body, Location at) const;
  void report_twins(const Function& function);
  void add_or_replace(std::unique_ptr<Definition> definition);
  Definition& add(std::unique_ptr<Definition> definition);
  void remove(const Definition& definition);
  bool unset_stored(const Terms& terms);
  void forget(const Pattern& pattern);

  Linkage& linkage_;
  NameUses& uses_;
  Table& table_;
};

}  // namespace ilk
