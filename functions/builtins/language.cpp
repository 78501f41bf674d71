#include "functions/builtins/language.hpp"

#include "functions/builtins/builtins.hpp"
#include "functions/link/linker.hpp"
#include "functions/syntax/parser.hpp"

namespace ilk {
namespace {

constexpr std::string_view core_prelude = R"(
atom hook, word, number, text, bool, list, map, nothing
atom int, real is number
atom verb, preposition is word
atom attached, detached, created, destroyed is hook
field <name any>: text
field <words any>: [text]
)";

}  // namespace

Language::Language() {
  names.add_yielding("function").role = Atom::Role::kind;
  // One shape for each Tag after `unset`. Atoms and entities have their own, so `number` takes their places.
  for (const char* kind :
       {"nothing", "bool", "bool", "int", "real", "number", "number", "text", "list", "map", "function"}) {
    atom(kind).shape = shapes.add_for(atom(kind)).id;
  }
  add_prelude(*this, core_prelude);
  add_collection_builtins(*this);
  add_text_builtins(*this);
  add_pattern_builtins(*this);
  add_number_builtins(*this);
  add_entity_builtins(*this);
  add_reflection_builtins(*this);
}

void add_prelude(Runtime& runtime, std::string_view code) {
  Module module;
  Diagnostics diagnostics;
  parse_file(runtime.sources.add("built-in", std::string(code)), runtime.sources, module, diagnostics);
  const Linker::Unit unit{Names::built_in, &module};
  Linker(runtime, diagnostics).link({&unit, 1});
  if (diagnostics.has_errors()) throw std::logic_error(diagnostics.errors(runtime.sources));
}

}  // namespace ilk
