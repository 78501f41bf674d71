#include "world/time/ended_timers.hpp"

#include <map>
#include <unordered_set>

#include "functions/table/routine.hpp"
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

// Finds whether a function or a function value can set a timer of itself: whether its code, or any that it
// calls or names, has it for a value, as `after` needs.
class LoopFinder {
 public:
  LoopFinder(const Table& table, const Value& callee) : table_(table), callee_(callee) {}

  bool finds_one() {
    follow(callee_);
    const std::size_t own_count = to_read_.size();
    for (std::size_t i = 0; !is_found_ && i < to_read_.size(); ++i) read(*to_read_[i], i < own_count);
    return is_found_;
  }

 private:
  void follow(const Definition& definition) {
    const Code* code = definition.body.code();
    if (code != nullptr && met_.insert(code).second) to_read_.push_back(code);
  }
  void follow(Atom& function) {
    if (!met_.insert(&function).second) return;
    for (const Definition* definition : table_.reachable(function)) follow(*definition);
  }
  void follow(const Value& value) {
    if (value.is_atom()) follow(*value.as_atom());
    if (value.is_function()) follow(part_of(value).routine->definition);
  }
  void meet(const Piece& piece) {
    is_found_ |= callee_.is_function() && callee_.as_closure().piece() == piece;
    follow(static_cast<const RoutinePart&>(piece).routine->definition);
  }

  void read(const Code& code, bool is_own) {
    for (const Value& constant : code.constants) {
      is_found_ |= constant.is_atom() && constant == callee_;
      constant.is_function() ? meet(constant.as_closure().piece()) : follow(constant);
    }
    for (const Instruction& at : code.instructions) {
      is_found_ |= at.op == Op::load_function && is_own;
      if (at.op == Op::make_function) meet(*at.piece);
      if (at.op >= Op::dot && at.op <= Op::call) follow(at.dispatcher->function.name);
    }
  }

  const Table& table_;
  const Value& callee_;
  std::vector<const Code*> to_read_;
  std::unordered_set<const void*> met_;
  bool is_found_ = false;
};

}  // namespace

bool EndedTimers::may_repeat(Atom& function, Args arguments) {
  if (std::exchange(version_, runtime_.table.code_version()) != runtime_.table.code_version())
    may_repeat_.clear();
  const Piece* piece = timers_.piece_of(function, arguments);
  const auto [known, is_new] =
      may_repeat_.try_emplace(piece != nullptr ? static_cast<const void*>(piece) : &function);
  if (is_new)
    known->second =
        LoopFinder(runtime_.table, piece != nullptr ? arguments[0] : Value::reference(&function, 0))
            .finds_one();
  return known->second;
}

void EndedTimers::keep_if_repeating(Atom& function, Args arguments, WorldTime now) {
  if (!may_repeat(function, arguments) || timers_.has(function, arguments)) return;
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
