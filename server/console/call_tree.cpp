#include "server/console/call_tree.hpp"

#include "functions/text/unicode.hpp"
#include "functions/value/show.hpp"
#include "server/console/why.hpp"

namespace ilk {
namespace {

// More than anyone reads, and a runaway loop makes millions.
constexpr std::size_t most_traced_lines = 2'000;
constexpr std::size_t deepest_indent = 40;

std::string origin_of(const Runtime& runtime, const Definition* definition) {
  if (definition == nullptr) return "assigned";
  if (definition->body.native() != nullptr) return "built-in";
  return fmt::format("{}{}  {}", definition->is_default ? "field " : "", definition->pattern_text(),
                     definition->is_stored ? "assigned" : place_of_definition(runtime, *definition));
}

}  // namespace

std::optional<std::size_t> CallTree::add_line(const std::function<Line()>& make) {
  is_full_ = is_full_ || lines_.size() == most_traced_lines;
  if (is_full_) return std::nullopt;
  lines_.push_back(make());
  lines_.back().indent = open_.empty() ? 0 : open_.back().indent;
  return lines_.size() - 1;
}

void CallTree::add_answer(const Atom& function, Args arguments, const Definition* definition,
                          const Value& value) {
  add_line([&] {
    return Line{0, call_text(function, arguments), " -> " + brief(value), origin_of(runtime_, definition)};
  });
}

void CallTree::open(const Atom& function, Args arguments, const Definition& definition) {
  const std::size_t indent = open_.empty() ? 0 : open_.back().indent;
  const Instruction* caller = open_.empty() ? nullptr : open_.back().pc;
  const bool is_built_in = definition.body.native() != nullptr;
  // The entry itself has no pattern.
  const auto line = definition.terms.empty() ? std::nullopt : add_line([&] {
    return Line{0, call_text(function, arguments), "", origin_of(runtime_, &definition)};
  });
  open_.push_back({runtime_.vm.depth(), is_built_in, indent + (line ? 1 : 0), line,
                   is_built_in ? caller : nullptr, runtime_.journal.size()});
}

void CallTree::close(std::string outcome) {
  if (const auto line = open_.back().line) lines_[*line].outcome = std::move(outcome);
  open_.pop_back();
}

void CallTree::close_with(const Value& result) { close(open_.back().line ? " -> " + brief(result) : ""); }

void CallTree::close_deeper_than(std::size_t depth) {
  while (!open_.empty() && open_.back().depth > depth) close(cut_short_);
}

// One that has only looked at its arguments, as `len` does, would be noise.
void CallTree::close_built_in(const Step& step) {
  const OpenCall& call = open_.back();
  if (step.pc != call.pc + 1) return close(" failed");
  const bool is_idle = call.line == lines_.size() - 1 && call.changes_before == runtime_.journal.size();
  close_with(step.at(call.pc->a));
  if (is_idle && !is_full_) lines_.pop_back();
}

void CallTree::step(const Step& step) {
  if (step.chain == nullptr) return;
  const std::size_t depth = runtime_.vm.depth();
  const Definition& definition = **step.chain;
  const Atom& function = step.dispatcher->function.name;
  const Args arguments(step.registers, step.dispatcher->arity);
  const auto is_open = [&] { return !open_.empty() && open_.back().depth == depth; };
  close_deeper_than(depth);
  if (is_open() && open_.back().is_built_in) close_built_in(step);
  // Only a loop comes back to the first instruction, so this is another call, after one that failed.
  if (is_open() && step.pc == definition.body.entry && open_.back().pc->op != Op::loop) close(cut_short_);
  if (!is_open()) open(function, arguments, definition);
  open_.back().pc = step.pc;

  cut_short_ = " stopped";
  switch (step.pc->op) {
    case Op::return_value: return close_with(step.at(step.pc->a));
    case Op::return_nil: return close_with({});
    case Op::fail: cut_short_ = is_full_ ? " failed" : " failed: " + brief(step.at(step.pc->a)); return;
    case Op::may_wait:
    case Op::wait: cut_short_ = " waits"; return;
    case Op::next:
      if (is_end(step.chain + 1) || step.chain[1]->body.code() != nullptr) return;
      return chose(*step.dispatcher, step.pc->c == 0 ? arguments : Args(&step.at(step.pc->b), step.pc->c),
                   step.chain[1], nullptr);
    default: return;
  }
}

void CallTree::chose(const Dispatcher& dispatcher, Args arguments, const Definition* best,
                     const Value* stored) {
  close_deeper_than(runtime_.vm.depth());
  // What a built-in looks up for itself, such as every word that the parser knows, is left out.
  if (open_.empty() || open_.back().is_built_in || open_.back().depth != runtime_.vm.depth()) return;
  const Atom& function = dispatcher.function.name;
  if (best == nullptr) return add_answer(function, arguments, nullptr, *stored);
  if (best->body.kind == Body::Kind::constant) add_answer(function, arguments, best, best->body.constant);
  if (best->body.kind == Body::Kind::native) open(function, arguments, *best);
  if (best->body.kind == Body::Kind::none && !dispatcher.is_hook)
    add_line([&] { return Line{0, call_text(function, arguments), "", "no definition applies"}; });
}

void CallTree::assigned(const Atom& function, Args arguments, const Value& value) {
  close_deeper_than(runtime_.vm.depth());
  add_line([&] { return Line{0, call_text(function, arguments), " = " + brief(value), ""}; });
}

std::string CallTree::finish() {
  close_deeper_than(0);
  std::string text;
  for (const auto& [indent, call, outcome, origin] : lines_) {
    text.append(2 * std::min(indent, deepest_indent), ' ');
    text += sanitize(fmt::format("{}{}{}{}", call, outcome, origin.empty() ? "" : "  ", origin)) + '\n';
  }
  if (is_full_) text += fmt::format("… and more, past the limit of {} lines\n", most_traced_lines);
  return text;
}

}  // namespace ilk
