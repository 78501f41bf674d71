#include "functions/compiler/reviver.hpp"

#include "functions/compiler/compiler.hpp"
#include "functions/syntax/parser.hpp"

namespace ilk {
namespace {

// The source is set as far down as it stood in its file, and a saved number could be anything.
constexpr std::size_t last_line = 1'000'000;

// A bare key needs no declaration, so it is never gone.
void claim_keys(Runtime& runtime, const NameUses& uses, const KeyUses& used) {
  std::vector<Name> keys = uses.assigned_keys(used);
  keys.insert(keys.end(), used.bare.begin(), used.bare.end());
  for (const Name& key : keys) {
    if (!key.text.starts_with('#') && runtime.names.find(key.text, uses.package) == nullptr)
      runtime.hierarchy.intern(key.text).role = Atom::Role::key;
  }
}

const Routine* routine_of(const Body& body) {
  return body.code() != nullptr ? body.code()->routine : nullptr;
}

// `(names…) -> rest`, where the rest is a function value or the block of a console entry.
const Routine* compile_after_names(NameUses& uses, const Expr& whole, bool is_entry) {
  if (whole.items.size() != 1 || whole.items[0].kind != Expr::Kind::function_value) return nullptr;
  const Expr& rest = whole.items[0].items[0];
  if (rest.kind != (is_entry ? Expr::Kind::block : Expr::Kind::function_value)) return nullptr;
  std::vector<std::string_view> names;
  for (const Expr& name : std::span(whole.items[0].items).subspan(1)) names.push_back(name.name);
  if (!is_entry) return &Compiler::function_value(uses, rest, names);
  Compiler::Variables variables;
  for (const std::string_view name : names) variables.emplace(name, Value());
  return routine_of(Compiler::entry(uses, rest, variables).body);
}

}  // namespace

Reviver::Reviver(Runtime& runtime) : runtime_(runtime) {
  for (const Routine& routine : runtime.table.routines())
    known_.try_emplace({routine.definition.package, routine.source}, &routine);
}

const Piece& Reviver::piece(const Saved& saved) {
  const auto [known, is_new] = known_.try_emplace({saved.package, std::string(saved.source)});
  if (is_new) known->second = compile(saved);
  if (const Routine* routine = known->second) {
    const auto found = std::ranges::find(routine->parts, saved.part, &Piece::part);
    if (found != routine->parts.end()) return *found;
  }
  return runtime_.table.add_routine(runtime_.atom("function"), std::string(saved.source), saved.package, 0, 0)
      .add_part(saved.part);
}

const Routine* Reviver::compile(const Saved& saved) {
  const std::string lines_before(std::clamp<std::size_t>(saved.line, 1, last_line) - 1, '\n');
  Source& source = runtime_.sources.add(std::string(saved.file), lines_before + std::string(saved.source));
  Diagnostics diagnostics;
  NameUses uses(runtime_.names, runtime_.table, diagnostics);
  uses.package = saved.package;
  uses.is_reviving = true;
  const Routine* routine = nullptr;
  diagnostics.attempt(source.start, [&] {
    if (!check_encoding(source, diagnostics)) return;
    Module module;
    Parser parser(Fragment::whole(source), runtime_.sources, module);
    if (!saved.source.starts_with('<')) {
      const Expr whole = parser.statements();
      claim_keys(runtime_, uses, module.keys);
      routine = compile_after_names(uses, whole, saved.part != 0);
      return;
    }
    parser.declarations();
    claim_keys(runtime_, uses, module.keys);
    const DefinitionDeclaration& definition = module.definitions.front();
    routine = routine_of(Compiler::definition(uses, runtime_.atom("function"), definition.pattern,
                                              definition.body, definition.source));
  });
  return diagnostics.has_errors() ? nullptr : routine;
}

}  // namespace ilk
