#include "functions/table/library.hpp"

#include "atoms/error.hpp"
#include "functions/text/unicode.hpp"
#include "functions/value/show.hpp"

namespace ilk {

Library::Builder Library::describe(std::string_view usage, std::string_view text, bool yields) {
  const std::string_view name = usage.substr(0, usage.find_first_of("( "));
  Atom& atom = yields ? names_.add_yielding(name) : names_.built_in_atom(name);
  atom.role = std::max(atom.role, Atom::Role::function);
  help_.push_back({topic_, std::string(name), std::string(usage), std::string(text), yields});
  return {*this, table_.function(atom)};
}

Library::Builder Library::extend(std::string_view name) {
  return {*this, table_.function(names_.built_in_atom(name))};
}

Library::Builder& Library::Builder::on(std::string_view kinds, std::function<Value(Args)> run) {
  return on(kinds, Body(Native{std::move(run)}));
}

Library::Builder& Library::Builder::on(std::string_view kinds, Formula formula,
                                       std::function<Value(Args)> run) {
  return on(kinds, Body(Native{.run = std::move(run),
                               .op = formula != Formula::none ? Op::formula : Op::call,
                               .formula = formula}));
}

Library::Builder& Library::Builder::on(std::string_view kinds, Op op, std::function<Value(Args)> run) {
  return on(kinds, Body(Native{.run = std::move(run), .op = op}));
}

Library::Builder& Library::Builder::on_taking(std::string_view kinds,
                                              const std::function<Value(Value, Args)>& run) {
  return on(kinds, Body(Native{[run](Args arguments) { return run(arguments[0], arguments); }, run}));
}

Library::Builder& Library::Builder::on(std::string_view kinds, Body body) {
  auto definition = std::make_unique<Definition>(Definition{std::move(body)});
  std::vector<Term> terms{{&function_.name}};
  for (kinds = trim(kinds); !kinds.empty();) {
    const std::string_view name = kinds.substr(0, kinds.find(' '));
    kinds = trim(kinds.substr(name.size()));
    Atom& kind = library_.names_.built_in_atom(name);
    assert(kind.is_declared() && "declare a kind in a prelude before a built-in takes it");
    if (definition->body.native() != nullptr && (is_plain_kind(kind) || name == "entity")) {
      definition->body.native()->no_atoms |= 1U << definition->arity;
    }
    terms.push_back({&kind, 0, ++definition->arity});
  }
  definition->terms = terms;
  library_.table_.add(std::move(definition));
  return *this;
}

Atom& atom_argument(const Value& argument, std::string_view built_in, std::string_view wanted) {
  if (!argument.is_atom()) refuse("`{}` takes {}, not {}", built_in, wanted, describe(argument));
  return *argument.as_atom();
}

std::string any_kinds(std::size_t count) {
  std::string kinds;
  while (count-- > 0) kinds += "any ";
  return kinds;
}

}  // namespace ilk
