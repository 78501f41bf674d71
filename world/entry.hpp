// One console entry: declarations, or statements and expressions, as one transaction.
#pragma once

#include "functions/compiler/compiler.hpp"
#include "world/world.hpp"

namespace ilk {

class EntryRunner {
 public:
  struct Result {
    Outcome outcome;
    std::string value;  // as source; empty for nil
  };

  explicit EntryRunner(World& world) : world_(world) {}

  // Whether more lines might complete it.
  [[nodiscard]] bool is_unfinished(std::string_view entry);

  Result run(std::string_view entry);

  // For an entry that is one call: works out its arguments, shows them to `inspect`, and undoes it all.
  Outcome inspect_call(std::string_view entry, const std::function<void(Atom&, Args)>& inspect);

  // The same for the value of any entry.
  Outcome inspect_value(std::string_view entry, const std::function<void(const Value&)>& inspect);

  // After a reload, while the other's world is still there.
  void take_variables_from(const EntryRunner& other);

  // What `let` has left.
  Compiler::Variables variables;

  std::uint64_t actor = 0;  // the number of the character who types the entries, if one does

 private:
  class Parsed;

  [[nodiscard]] Value actor_entity() const {
    return actor != 0 ? world_.runtime.entities.find(actor) : nullptr;
  }
  Outcome try_out(Parsed& parsed, const std::function<void(const Value&)>& inspect);
  void declare(Module& module, Diagnostics& diagnostics);
  Value evaluate(const Expr& block, Diagnostics& diagnostics, Compiler::Variables& changed);

  World& world_;
};

}  // namespace ilk
