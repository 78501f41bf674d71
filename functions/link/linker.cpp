#include "functions/link/linker.hpp"

#include "functions/link/declarer.hpp"
#include "functions/link/definer.hpp"
#include "functions/link/slips.hpp"
#include "functions/link/text_refusals.hpp"

namespace ilk {
namespace {

void warn_of_unused_functions(Linkage& linkage) {
  Runtime& runtime = linkage.runtime;
  const PackageId top = runtime.names.top();
  if (top == Names::built_in) return;
  for (const Function* function : runtime.table.functions()) {
    const Atom& name = function->name;
    if (name.is_declared() || function->field || linkage.uses.is_mentioned(name)) continue;
    const auto definitions = function->definitions();
    if (definitions.empty() || definitions.front()->package != top) continue;
    // The server calls some, such as `new_player`, that it documents and leaves to the world to define.
    if (std::ranges::count(runtime.library.help(), name.name, &Library::Help::name) > 0) continue;
    linkage.diagnostics.warn(definitions.front()->at,
                             fmt::format("nothing declares or calls `{}`{}", name.name,
                                         runtime.names.hint(name.name, Atom::Role::function)));
  }
}

}  // namespace

std::vector<Newborn> Linker::link(std::span<const Unit> units) {
  Linkage linkage{runtime_, diagnostics_, console_, is_replay};
  if (is_replay) linkage.uses.destroyed_below = runtime_.entities.next_number();
  Declarer declarer(linkage);
  declarer.claim_names(units);
  if (on_names_claimed) on_names_claimed();
  declarer.link_atoms();
  declarer.make_entities(saved_number);
  if (console_ != nullptr) declarer.tell_console();
  declarer.check_verbs();

  for (const auto& [package, module] : units) Definer(linkage, package).declare_fields(*module);
  declarer.claim_assigned_keys(units);
  for (const auto& [package, module] : units) {
    const std::size_t earlier_mistakes = diagnostics_.items().size();
    Definer(linkage, package).define_all(*module);
    declarer.blame_clashes(package, earlier_mistakes);
  }

  if (console_ != nullptr) {
    if (!is_replay) declarer.start_extended();
  } else {
    for (const auto& [package, module] : units) {
      for (const Migration& migration : module->evolution.migrations) {
        linkage.uses.note_mentions(migration.code, package);
        warn_of_slips(migration.code, false, diagnostics_);
      }
    }
    linkage.uses.check_calls();
    check_text_refusals(linkage);
    warn_of_unused_functions(linkage);
  }
  return std::move(linkage.newborns);
}

}  // namespace ilk
