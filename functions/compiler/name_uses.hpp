// Resolves the names in one package's code, reports those that mean nothing, and remembers how each was
// used, for the checks that can be made only when everything has been defined.
#pragma once

#include <set>

#include "functions/syntax/ast.hpp"
#include "functions/syntax/diagnostics.hpp"
#include "functions/table/names.hpp"
#include "functions/table/table.hpp"

namespace ilk {

class NameUses {
 public:
  struct Call {
    Atom* function;
    Location at;
    std::vector<Value> constants;
    bool may_be_entry;
    bool needs_value_at_once = true;
  };

  NameUses(Names& names, Table& table, Diagnostics& diagnostics)
      : names(names), table(table), diagnostics(diagnostics) {}

  // Each reports a failure, and gives nothing.
  std::optional<Value> value(const Name& name, std::span<const std::string_view> locals = {});
  std::optional<Value> term(const Name& name);
  Atom* function(const Name& name);
  Atom* function_or_key(const Name& name);
  Atom* declared(const Name& name);

  // Whether a map is of the kind with this name.
  [[nodiscard]] bool admits_map(std::string_view kind) const;

  // Those of the assigned names that are keys of maps. Every field must have been declared.
  [[nodiscard]] std::vector<Name> assigned_keys(const KeyUses& keys) const;

  // While saved code is compiled again, a name that means nothing is an error only if it is reached.
  [[nodiscard]] bool is_gone(std::string_view name, Atom::Role least_role) const;
  [[nodiscard]] static std::string gone(std::string_view name);

  // `constants` has each argument that is known already, and an unset value for the others.
  void note_call(Atom& function, Location at, std::vector<Value> constants, bool may_be_entry);

  // For one of `calls` that is awaited, or whose value is ignored or only handed on.
  void let_wait(std::size_t call) { calls_[call].needs_value_at_once = false; }

  // Warns if nothing of the kind, which a pattern asks for, could own the field.
  void note_field_read(Atom& field, const Name& kind, Location at);
  void note_assignment(const Atom& function, std::size_t arity) { assigned_.emplace(&function, arity); }

  // For code that is compiled apart from the rest.
  void note_mentions(const Expr& code, PackageId from);
  [[nodiscard]] bool is_mentioned(const Atom& atom) const {
    return atom.id < mentioned_.size() && mentioned_[atom.id];
  }

  // A package's call is no mistake just because a later one forgets what would have answered it.
  void excuse_calls_so_far(const Atom& function);

  // Reports each call that no definition could ever answer.
  void check_calls();
  [[nodiscard]] const std::vector<Call>& calls() const { return calls_; }

  Names& names;
  Table& table;
  Diagnostics& diagnostics;
  PackageId package = 0;
  bool is_reviving = false;
  std::uint64_t destroyed_below = 0;  // `#17` may name an entity that is gone, if it is below this

 private:
  Atom* find(const Name& name, Atom::Role least_role, std::string_view what,
             std::span<const std::string_view> locals = {});
  std::optional<Value> reference(const Name& name, Atom::Role least_role,
                                 std::span<const std::string_view> locals = {});
  void mention(const Atom& atom);
  void check_call(const Call& call);
  [[nodiscard]] bool is_sure_to_wait(Atom& function, std::size_t arity) const;

  std::vector<Call> calls_;
  std::set<std::pair<const Atom*, std::size_t>> assigned_;
  std::vector<bool> mentioned_;  // by atom id
};

}  // namespace ilk
