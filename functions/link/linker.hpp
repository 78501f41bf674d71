// Makes declarations part of a runtime: names first, then links, entities, fields and definitions, so that
// nothing depends on the order in which files say them. It goes on after a mistake, to report them all.
//
// Files are linked into a new runtime, which is thrown away if they have errors. A console entry is linked
// into its layer, inside a transaction: its definitions replace, and each step is journaled.
#pragma once

#include "functions/link/newborn.hpp"
#include "functions/syntax/ast.hpp"

namespace ilk {

class ConsoleLayer;

class Linker {
 public:
  struct Unit {
    PackageId package;
    Module* module;
  };

  Linker(Runtime& runtime, Diagnostics& diagnostics, ConsoleLayer* console = nullptr)
      : runtime_(runtime), diagnostics_(diagnostics), console_(console) {}

  // Called once every name means something, before any entity is made.
  std::function<void()> on_names_claimed;

  // The number that a declared entity had when it was saved, or zero for a new one.
  using SavedNumber = std::function<std::uint64_t(const Atom& name)>;
  SavedNumber saved_number;

  // Set for what the console typed earlier. No hook runs again, and what play has done to entities since is
  // no mistake: one may have been destroyed, or may no longer be what a field asks for.
  bool is_replay = false;

  // Units are in rising rank. Their definitions are used up.
  std::vector<Newborn> link(std::span<const Unit> units);

 private:
  Runtime& runtime_;
  Diagnostics& diagnostics_;
  ConsoleLayer* console_;
};

}  // namespace ilk
