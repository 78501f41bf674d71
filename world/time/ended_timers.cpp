#include "world/time/ended_timers.hpp"

#include <map>
#include <unordered_set>

#include "functions/value/show.hpp"

namespace ilk {
namespace {

std::vector<Value> with_function(const Atom& function, Args arguments) {
  std::vector<Value> call{Value::reference(&function, 0)};
  call.insert(call.end(), arguments.begin(), arguments.end());
  return call;
}

Atom* function_of(const Timer& ended) {
  return !ended.arguments.empty() && ended.arguments[0].is_atom() ? ended.arguments[0].as_atom() : nullptr;
}

// Whether the function's code, or any that it calls or names, has the function for a value, as `after` needs.
bool leads_back_to_itself(const Table& table, Atom& function) {
  std::vector<Atom*> to_read{&function};
  std::unordered_set<const Atom*> met{&function};
  const auto meet = [&](Atom* other) {
    if (met.insert(other).second) to_read.push_back(other);
  };
  while (!to_read.empty()) {
    Atom& next = *to_read.back();
    to_read.pop_back();
    for (const Definition* definition : table.reachable(next)) {
      const Code* code = definition->body.code.get();
      if (code == nullptr) continue;
      for (const Value& constant : code->constants) {
        if (constant.is_atom() && constant.as_atom() == &function) return true;
        if (constant.is_atom()) meet(constant.as_atom());
      }
      for (const Instruction& at : code->instructions) {
        if (at.op == Op::load_function && &next == &function) return true;
        if (at.op == Op::dot || at.op == Op::call1 || at.op == Op::call2 || at.op == Op::call)
          meet(&at.dispatcher->function.name);
      }
    }
  }
  return false;
}

}  // namespace

bool EndedTimers::may_repeat(Atom& function) {
  if (std::exchange(version_, runtime_.table.code_version()) != runtime_.table.code_version())
    may_repeat_.clear();
  const auto [known, is_new] = may_repeat_.try_emplace(&function);
  if (is_new) known->second = leads_back_to_itself(runtime_.table, function);
  return known->second;
}

void EndedTimers::keep_if_repeating(Atom& function, Args arguments, WorldTime now) {
  if (!may_repeat(function) || timers_.has(function, arguments)) return;
  const std::vector<Value> call = with_function(function, arguments);
  if (!timers_.has(timers_.ended_timer, call)) timers_.add(now, timers_.ended_timer, call);
}

void EndedTimers::forget(Atom& function, Args arguments) {
  if (timers_.count(Timers::ended_queue) == 0) return;
  for (const Timer* ended : timers_.with(timers_.ended_timer, with_function(function, arguments)))
    timers_.remove(*ended);
}

std::size_t EndedTimers::resume(std::string_view name, WorldTime due) {
  std::size_t count = 0;
  for (const Timer* ended : timers_.all(Timers::ended_queue)) {
    Atom* function = function_of(*ended);
    if (function == nullptr || (!name.empty() && function->name != name)) continue;
    timers_.add(due, *function, ended->arguments.subspan(1));
    timers_.remove(*ended);
    ++count;
  }
  return count;
}

std::string EndedTimers::report() const {
  std::map<std::string_view, std::pair<const Timer*, std::size_t>> by_name;
  for (const Timer* ended : timers_.all(Timers::ended_queue)) {
    if (const Atom* function = function_of(*ended))
      ++by_name.try_emplace(function->name, ended, 0).first->second.second;
  }
  std::string lines;
  for (const auto& [name, first_and_count] : by_name) {
    const auto [first, count] = first_and_count;
    const std::string call = call_text(*function_of(*first), first->arguments.subspan(1));
    lines +=
        count == 1
            ? fmt::format("An error ended the repeating timer {}; `resume {}` sets it again.\n", call, name)
            : fmt::format("Errors ended the repeating timer {} and {} more; `resume {}` sets them again.\n",
                          call, count - 1, name);
  }
  return lines;
}

}  // namespace ilk
