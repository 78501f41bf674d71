// The second half of linking: one package's fields, definitions and `forget`, once every name means
// something. Its methods are spread over the files named below.
#pragma once

#include "functions/link/linkage.hpp"

namespace ilk {

class Definer {
 public:
  Definer(Linkage& linkage, PackageId package)
      : linkage_(linkage),
        runtime_(linkage.runtime),
        diagnostics_(linkage.diagnostics),
        uses_(linkage.uses),
        table_(runtime_.table) {
    uses_.package = package;
  }

  // Every package's fields come before any package's definitions.
  void declare_fields(Module& module);
  void define_all(Module& module);

 private:
  using Terms = std::vector<Term>;

  // definer.cpp
  std::optional<Terms> resolve(const Pattern& pattern, bool function_is_claimed);
  std::unique_ptr<Definition> make(const Terms& terms, Body body, Location at) const;
  Body compile(DefinitionDeclaration& declaration, Atom& function, const Type& type);
  void define(DefinitionDeclaration& declaration);
  void spread_data(const DefinitionDeclaration& declaration, Expr& data);
  void give_initial_value(DefinitionDeclaration& declaration, Function& function, const Terms& terms);
  Definition& add(std::unique_ptr<Definition> definition);

  // fields.cpp
  void declare(FieldDeclaration& field);
  bool may_become_field(const Function& function, const Terms& terms, Location at);
  Type resolve(const TypeDeclaration& type);
  void check_stored_values(const Function& function, Location at);
  void check_results(const Field& field, const Expr& body);
  bool keep_within_owner(const Field& field, Terms& terms, const Pattern& pattern);

  // twins.cpp
  void report_twins(const Function& function);
  void add_from_console(std::unique_ptr<Definition> definition, const DefinitionDeclaration& declaration);
  void keep_keys_known(std::string_view code);
  void add_replacements();
  bool unset_stored(const Terms& terms);
  void forget(const Pattern& pattern);

  Linkage& linkage_;
  Runtime& runtime_;
  Diagnostics& diagnostics_;
  NameUses& uses_;
  Table& table_;
  std::vector<std::unique_ptr<Definition>> replacements_;  // kept back until all the files are linked
};

}  // namespace ilk
