#include "world/time/waits.hpp"

#include "functions/compiler/emitter.hpp"
#include "functions/text/unicode.hpp"
#include "functions/value/show.hpp"

namespace ilk {
namespace {

using enum Timer::QuestionArgument;

// The server's own lines, and the one way out of any dialogue.
bool is_never_an_answer(std::string_view line) {
  return line.starts_with('@') || to_lower(trim(line)) == "quit";
}

// The outermost function that has the entity as its actor or an argument, or else the one that is asking it;
// null if there is none.
Atom* function_about(const Timer& timer, const Value& entity) {
  const Value& call = timer.arguments[its_call];
  if (WaitingFrame::actor_of(call) == entity) return &WaitingFrame::outermost(call).function();
  const bool is_asked = timer.is_question() && timer.arguments[its_player] == entity;
  Atom* found = is_asked ? &WaitingFrame(call).function() : nullptr;
  WaitingFrame::each(call, [&](const WaitingFrame& frame) {
    if (std::ranges::count(frame.arguments(), entity) > 0) found = &frame.function();
  });
  return found;
}

// Whether the routine is that of the chain's first definition, or was before it was edited.
bool leads(Table& table, const Routine& routine, Chain chain) {
  if (routine.is_body_of(**chain)) return true;
  const Routine& first = *(*chain)->body.code()->routine;
  if (first.heading() != routine.heading() || first.definition.package != routine.definition.package)
    return false;
  // A hook, or `also`, may have another with the same pattern.
  return std::ranges::none_of(table.function((*chain)->function()).definitions(),
                              [&](const Definition* other) { return routine.is_body_of(*other); });
}

}  // namespace

Waits::Waits(Runtime& runtime, Clock& clock, Players& players)
    : runtime_(runtime), clock_(clock), timers_(clock.timers), players_(players) {
  runtime.vm.waiter = this;
  clock.scheduler.tell = [&players](const Value& actor, const Outcome& outcome) {
    return players.tell(actor, outcome);
  };
  add_builtins();
}

void Waits::keep(const Atom& built_in, Args arguments, const Value& call) {
  std::vector<Value> kept;
  kept.reserve(question_size);
  kept.push_back(call);
  WorldTime due = never;
  if (&built_in == pause_) {
    due = clock_.due_after(arguments[0], "a pause");
  } else {
    if (!arguments[0].is_entity()) refuse("`next_line` takes a player, not {}", describe(arguments[0]));
    kept.insert(kept.end(), arguments.begin(), arguments.end());
    kept.resize(question_size);
    for (const auto text : {its_prompt, its_preface}) {
      if (!kept[text].is_nil()) kept[text] = runtime_.text_of(kept[text]);
      runtime_.budget.spend(kept[text].weight());
    }
  }

  bool has_ended = false;
  const auto depend_on = [&](const Value& value) {
    if (value.tag() != Tag::entity) return;
    has_ended = has_ended || value.is_nil();
    if (std::ranges::count(kept, value) == 0) kept.push_back(value);
  };
  depend_on(WaitingFrame::actor_of(call));
  WaitingFrame::each(call,
                     [&](const WaitingFrame& frame) { std::ranges::for_each(frame.arguments(), depend_on); });
  if (has_ended) return;

  timers_.add(due, WaitingFrame::outermost(call).function(), kept);
  if (due != never) return;
  const std::size_t count = count_questions(kept[its_player]);
  if (count > max_questions)
    refuse("{} has the limit of {} questions open", brief(kept[its_player]), max_questions);
  if (count == 1) put_question(kept[its_player]);
}

std::size_t Waits::count_questions(const Value& player) const { return timers_.questions_for(player).size(); }

const Timer* Waits::first_question(const Value& player) const {
  const std::vector<const Timer*> questions = timers_.questions_for(player);
  return questions.empty() ? nullptr : questions.front();
}

std::uint64_t Waits::first_question_id(const Value& player) const {
  const Timer* question = first_question(player);
  return question != nullptr ? question->id : 0;
}

const Value* Waits::prompt(const Value& player) const {
  const Timer* question = first_question(player);
  return question != nullptr && question->arguments[its_prompt].is_text() ? &question->arguments[its_prompt]
                                                                          : nullptr;
}

void Waits::put_question(const Value& player) {
  const Timer* question = first_question(player);
  if (question != nullptr && question->arguments[its_preface].is_text())
    players_.send(player, question->arguments[its_preface]);
  players_.renew_prompt(player);
}

bool Waits::answer(const Value& player, std::string_view line) {
  const Timer* question = first_question(player);
  if (question == nullptr || is_never_an_answer(line)) return false;
  const Value call = question->arguments[its_call];
  const auto close_question = [&](const auto& meanwhile) {
    timers_.remove(*question);
    const Timer* next = first_question(player);
    const bool went_well = meanwhile();
    if (next != nullptr && next == first_question(player)) put_question(player);
    return went_well;
  };

  Vm::Resumed resumed = Vm::Resumed::went_on;
  const Value& actor = WaitingFrame::actor_of(call);
  const Outcome outcome = players_.act(player, [&] {
    runtime_.vm.actor = actor;
    runtime_.cause.add(*question->function);
    return close_question([&] { return (resumed = runtime_.vm.resume(call, line)) == Vm::Resumed::went_on; });
  });
  if (outcome || resumed == Vm::Resumed::innermost_failed) return true;
  if (actor != player) players_.tell(actor, outcome);
  runtime_.transact(player, [&] {
    runtime_.cause.add(*question->function);
    return close_question([] { return true; });
  });
  return true;
}

bool Waits::is_asking(const Atom& function, Args arguments, Chain chain) {
  if (!timers_.has_question_within(function)) return false;
  const auto is_equal = [this](const Value& a, const Value& b) { return equal(runtime_.budget, a, b); };
  const auto is_this_call = [&](const Timer* question) {
    if (!question->is_question()) return false;
    const Value& call = question->arguments[its_call];
    // Two players who type the same verb make two calls, unless its arguments say who is asked.
    if (WaitingFrame::actor_of(call) != runtime_.vm.actor &&
        std::ranges::count(arguments, question->arguments[its_player]) == 0)
      return false;
    bool is_found = false;
    WaitingFrame::each(call, [&](const WaitingFrame& frame) {
      is_found = is_found || (&frame.function() == &function &&
                              std::ranges::equal(frame.arguments(), arguments, is_equal) &&
                              leads(runtime_.table, frame.routine(), chain));
    });
    return is_found;
  };
  // Its timer names each entity among its arguments, and with none there it has this very actor.
  const auto named = std::ranges::find_if(arguments, &Value::is_entity);
  const Value& clue = named != arguments.end() ? *named : runtime_.vm.actor;
  if (clue.is_entity()) return std::ranges::any_of(timers_.naming(*clue.as_entity()), is_this_call);
  runtime_.budget.spend(timers_.count(Timers::question_queue) * 4);
  return std::ranges::any_of(timers_.all(Timers::question_queue), is_this_call);
}

std::vector<const Timer*> Waits::calls_about(const Value& entity) const {
  std::vector<const Timer*> calls = timers_.naming(*entity.as_entity());
  std::erase_if(calls, [&](const Timer* timer) {
    return !timer->is_waiting_call() || function_about(*timer, entity) == nullptr;
  });
  runtime_.budget.spend(calls.size() * 4);
  std::ranges::sort(calls, {}, &Timer::id);
  return calls;
}

bool Waits::is_of(const Timer& timer, const Atom& function) const {
  bool is_found = false;
  WaitingFrame::each(timer.arguments[its_call], [&](const WaitingFrame& frame) {
    is_found = is_found || runtime_.hierarchy.ancestry(frame.function()).contains(&function);
  });
  return is_found;
}

std::size_t Waits::interrupt(std::vector<const Timer*> calls, const Value& function) {
  if (!function.is_atom()) {
    refuse(
        "`interrupt` takes a function's atom, not {}; to end all that wait on an entity, write interrupt(e, "
        "any)",
        describe(function));
  }
  std::erase_if(calls, [&](const Timer* timer) {
    return !timer->is_waiting_call() || !is_of(*timer, *function.as_atom());
  });
  // The last first, so that no question is put only to be taken back.
  for (std::size_t i = calls.size(); i-- > 0;) {
    const Value player = calls[i]->is_question() ? calls[i]->arguments[its_player] : Value();
    const bool was_put = first_question(player) == calls[i];
    timers_.remove(*calls[i]);
    if (was_put) put_question(player);
  }
  return calls.size();
}

void Waits::add_builtins() {
  Library& library = runtime_.library;
  library.topic("Waiting");
  library
      .add_yielding("pause(seconds)",
                    "With `await`: goes on after that long, a sixtieth of a second at the least.")
      .on("any", waiting_body(1))
      .rules()
      .waits = true;
  pause_ = &runtime_.atom("pause");
  auto next_line = library.add_yielding("next_line(p), next_line(p, prompt), next_line(p, prompt, preface)",
                                        "With `await`: the next line that the player types. The preface is "
                                        "sent when the question's turn comes, and again at each login.");
  for (std::size_t count = 1; count < question_size; ++count)
    next_line.on(any_kinds(count), waiting_body(count));
  next_line.rules().waits = true;

  library
      .add_yielding("waiting(e)",
                    "The function of each waiting call that has e as its actor or as an argument.")
      .on("nothing", Body(Value(std::vector<Value>())))
      .on("entity", [this](Args a) {
        std::vector<Value> functions;
        for (const Timer* timer : calls_about(a[0])) functions.emplace_back(function_about(*timer, a[0]));
        runtime_.budget.allocate(functions.size() * sizeof(Value));
        return functions;
      });
  library
      .add_yielding(
          "interrupt(e, f), interrupt(f)",
          "Ends e's waiting calls of f or of a kind of f, or else everyone's, and gives their number.")
      .on("nothing any", Body(Value(0)))
      .on("entity any", [this](Args a) { return interrupt(calls_about(a[0]), a[1]); })
      .on("any", [this](Args a) {
        runtime_.budget.spend(timers_.count() * 4);
        return interrupt(timers_.all(), a[0]);
      });
}

}  // namespace ilk
