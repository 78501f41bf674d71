// What the two halves of linking, the Declarer and the Definer, share.
#pragma once

#include <memory_resource>

#include "functions/compiler/name_uses.hpp"
#include "functions/link/console_layer.hpp"
#include "functions/link/newborn.hpp"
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

  // Half the texts of a large world say what another does. The table has memory of its own, or it would leave
  // a hole beside each of them.
  std::pmr::monotonic_buffer_resource room;
  std::pmr::unordered_map<std::string_view, Value> texts{&room};

  void share_texts(Expr& code) {
    if (code.kind == Expr::Kind::literal && code.value.is_text())
      code.value = texts.try_emplace(code.value.as_string(), code.value).first->second;
    for (Expr& part : code.items) share_texts(part);
  }

  void on_undo(std::function<void()> undo) const {
    if (console != nullptr) runtime.journal.on_undo(std::move(undo));
  }
};

}  // namespace ilk
