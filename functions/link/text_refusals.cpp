#include "functions/link/text_refusals.hpp"

#include "functions/finally.hpp"

namespace ilk {

void check_text_refusals(Linkage& linkage) {
  // No code may run in a world that is not whole.
  if (linkage.diagnostics.has_errors()) return;
  Runtime& runtime = linkage.runtime;
  Dispatcher& text_refusal = runtime.function("text_refusal", 2);
  const auto check = [&](Atom& function, const Value& text, Location at) {
    if (!text.is_text()) return;
    const std::array<Value, 2> arguments{&function, text};
    if (!runtime.resolver.applies(text_refusal, arguments)) return;
    // A load has no limits, and what it changes now is never saved. This has the usual ones, and is undone.
    const Finally lift(
        [&, none = std::exchange(runtime.budget.limits, {})] { runtime.budget.limits = none; });
    const Outcome outcome = runtime.transact({}, [&] {
      const std::optional<Value> answer = runtime.vm.try_call(text_refusal, arguments);
      const Value refusal = answer ? *answer : runtime.failure_text();
      if (refusal.is_true()) refuse("{}", runtime.text_of(refusal).as_string());
      return false;
    });
    if (outcome.status == Outcome::Status::erred) linkage.diagnostics.add({at, outcome.message});
  };
  for (const Function* function : runtime.table.functions()) {
    for (const Definition* definition : function->definitions()) {
      if (definition->body.kind == Body::Kind::constant)
        check(function->name, definition->body.constant, definition->at);
    }
  }
  for (const NameUses::Call& call : linkage.uses.calls()) {
    if (call.constants.size() == 1) check(*call.function, call.constants.front(), call.at);
  }
}

}  // namespace ilk
