#include "server/play/coverage.hpp"

namespace ilk {

void Coverage::step(const Step& step) {
  if (step.chain == nullptr) return;
  if (step.pc == (*step.chain)->body.entry) reached_.insert((*step.chain)->at);
  if (step.pc->op == Op::next) note_if_constant(step.chain[1]);
}

void Coverage::chose(const Dispatcher& /*dispatcher*/, Args /*arguments*/, const Definition* best,
                     const Value* /*stored*/) {
  note_if_constant(best);
}

void Coverage::note_if_constant(const Definition* definition) {
  if (definition != nullptr && definition->body.kind == Body::Kind::constant) reached_.insert(definition->at);
}

std::string Coverage::report(const Runtime& runtime, PackageId package) const {
  std::map<Location, const Definition*> rules;
  for (const Function* function : runtime.table.functions()) {
    for (const Definition* definition : function->definitions()) {
      const bool is_data =
          definition->body.code() == nullptr && (function->field || runtime.table.is_hook(function->name));
      if (definition->package == package && !is_data) rules.emplace(definition->at, definition);
    }
  }
  std::string missed;
  std::size_t count = 0;
  for (const auto& [at, definition] : rules) {
    if (reached_.contains(at)) continue;
    ++count;
    missed += fmt::format("  {}: {}\n", runtime.sources.file_and_line(at), definition->pattern_text());
  }
  return fmt::format("{} of {} definitions never ran{}\n{}", count, rules.size(), count > 0 ? ":" : "",
                     missed);
}

}  // namespace ilk
