// What the two fuzzers of world files share: load one file from memory, and run whatever it defines.
#pragma once

#include <cstdlib>

#include "functions/link/linker.hpp"
#include "functions/text/unicode.hpp"
#include "functions/value/show.hpp"
#include "world/entry.hpp"

namespace ilk::testing {

class SilentHost final : public Host {
 public:
  void send(std::uint64_t /*player*/, const std::string& /*text*/) override {}
  void send_gmcp(std::uint64_t /*player*/, const std::string& /*name*/, const Value& /*value*/) override {}
  void close(std::uint64_t /*player*/) override {}
  void print(std::string_view /*text*/) override {}
  void report(const ErrorReport& /*error*/) override {}
  std::string_view role(std::uint64_t /*player*/) override { return {}; }
  ClientInfo client(std::uint64_t /*player*/) override { return {}; }
  std::optional<std::uint64_t> character(std::string_view /*name*/) override { return std::nullopt; }
};

using FileReader = bool (*)(Source&, const Sources&, Module&, Diagnostics&);

// The file ends at the first form feed. After each comes a console entry.
inline void load_and_run(FileReader read, std::string_view input) {
  SilentHost host;
  World world(host);
  Runtime& runtime = world.runtime;
  runtime.budget.limits = {.steps = 3'000, .bytes = 1 << 20};
  const auto take_part = [&] {
    const std::string_view part = input.substr(0, input.find('\f'));
    input.remove_prefix(std::min(part.size() + 1, input.size()));
    return part;
  };

  Module module;
  Diagnostics diagnostics;
  std::vector<Newborn> newborns;
  read(runtime.sources.add("fuzzed", std::string(take_part())), runtime.sources, module, diagnostics);
  const Linker::Unit unit{runtime.names.add_package("fuzzed", {}), &module};
  if (!runtime.transact({}, [&] { return newborns = Linker(runtime, diagnostics).link({&unit, 1}), true; }))
    return;
  if (!diagnostics.has_errors()) begin_lives(runtime, newborns, diagnostics);
  if (find_bad_utf8(diagnostics.errors(runtime.sources) + diagnostics.warnings(runtime.sources)) !=
      std::string::npos)
    std::abort();
  if (diagnostics.has_errors()) return;

  EntryRunner entries(world);
  while (!input.empty()) {
    if (find_bad_utf8(entries.run(take_part()).value) != std::string::npos) std::abort();
  }
}

}  // namespace ilk::testing
