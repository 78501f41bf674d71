// What the two fuzzers of world files share. An input is one file, and then console entries, each after an
// "@ " at the start of a line. Nothing may crash, and all that is printed must be UTF-8.
//
// Making a world takes far longer than reading a file, and most mutations break the syntax. So each input is
// first read with no world, and goes on to one only if it reads well, or by a small chance.
#pragma once

#include <cstdlib>

#include "functions/link/linker.hpp"
#include "functions/syntax/parser.hpp"
#include "functions/text/unicode.hpp"
#include "share.hpp"
#include "world/entry.hpp"

namespace ilk::testing {

using FileReader = bool (*)(Source&, const Sources&, Module&, Diagnostics&);

// The linker goes on after a mistake of syntax, so it must see some.
constexpr std::size_t one_in_so_many_broken = 200;

struct Script {
  explicit Script(std::string_view input) {
    constexpr std::string_view mark = "\n@ ";
    for (auto at = input.rfind(mark); at != std::string_view::npos; at = input.rfind(mark)) {
      entries.emplace_front(input.substr(at + mark.size()));
      input = input.substr(0, at);
    }
    file = input;
  }

  std::string file;
  std::deque<std::string> entries;
};

inline void require_utf8(std::string_view text) {
  if (find_bad_utf8(text) != std::string_view::npos) std::abort();
}

inline bool reads_well(FileReader read, const Script& script) {
  Sources sources;
  Module module;
  Diagnostics diagnostics;
  read(sources.add("fuzzed", script.file), sources, module, diagnostics);
  for (const std::string& entry : script.entries) {
    Source& source = sources.add("console", entry);
    if (diagnostics.has_errors() || !check_encoding(source, diagnostics)) break;
    diagnostics.attempt(source.start, [&] {
      Parser parser(Fragment::whole(source), sources, module);
      if (parser.starts_declaration()) return parser.declarations();
      parser.statements();
    });
  }
  require_utf8(diagnostics.errors(sources));
  return !diagnostics.has_errors();
}

inline void load_and_run(FileReader read, const Script& script) {
  QuietHost host;
  World world(host);
  Runtime& runtime = world.runtime;
  runtime.budget.limits = {.steps = 3'000, .bytes = 1 << 20};

  Module module;
  Diagnostics diagnostics;
  std::vector<Newborn> newborns;
  read(runtime.sources.add("fuzzed", script.file), runtime.sources, module, diagnostics);
  const Linker::Unit unit{runtime.names.add_package("fuzzed", {}), &module};
  if (!runtime.load([&] { newborns = Linker(runtime, diagnostics).link({&unit, 1}); })) return;
  if (!diagnostics.has_errors()) begin_lives(runtime, newborns, diagnostics);
  require_utf8(diagnostics.errors(runtime.sources) + diagnostics.warnings(runtime.sources));
  static Share linked("worlds linked, and ran their entries");
  if (!linked.count(!diagnostics.has_errors())) return;

  EntryRunner console(world);
  for (const std::string& entry : script.entries) require_utf8(console.run(entry).value);
}

inline void fuzz_script(FileReader read, std::string_view input) {
  const Script script(input);
  static Share parsed("inputs got past the parser");
  if (parsed.count(reads_well(read, script)) ||
      std::hash<std::string_view>()(input) % one_in_so_many_broken == 0)
    load_and_run(read, script);
}

}  // namespace ilk::testing
