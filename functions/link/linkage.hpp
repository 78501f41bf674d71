// What the two halves of linking, the Declarer and the Definer, share.
#pragma once

#include "functions/compiler/name_uses.hpp"
#include "functions/link/console_layer.hpp"
#include "functions/link/newborn.hpp"
#include "functions/link/shared_constants.hpp"
#include "functions/runtime.hpp"

namespace ilk {

struct Linkage {
  Runtime& runtime;
  Diagnostics& diagnostics;
  ConsoleLayer* console;  // null for files
  bool is_replay;
  NameUses uses{runtime.names, runtime.table, diagnostics};
  std::vector<Newborn> newborns;  // in file order
  std::unordered_map<const Entity*, std::size_t> newborn_places;
  SharedConstants constants;

  void on_undo(std::function<void()> undo) const {
    if (console != nullptr) runtime.journal.on_undo(std::move(undo));
  }
};

}  // namespace ilk
