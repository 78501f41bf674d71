#include "world/commands/turn.hpp"

#include <unordered_set>
#include <utility>

#include "functions/text/unicode.hpp"
#include "world/commands/answers.hpp"

namespace ilk {
namespace {

constexpr std::size_t steps_a_byte = 5;  // for cutting a line of the shortest words
constexpr std::size_t steps_a_command = 60;
constexpr std::size_t steps_an_attempt = 20;

}  // namespace

// Any `command` within this turn comes from code, so the typist is set aside until it ends.
Turn::Turn(Commands& commands, Value actor)
    : commands_(commands),
      runtime_(commands.runtime_),
      actor_(std::move(actor)),
      outer_actor_(std::exchange(runtime_.vm.actor, actor_)),
      typist_(std::exchange(commands.typed_.player, 0)) {}

Turn::~Turn() {
  runtime_.vm.actor = outer_actor_;
  commands_.typed_.player = typist_;
}

template <class Work>
bool Turn::whole_or_not_at_all(Work work) {
  if (is_typed_) {
    // Each transaction has a full budget, so the line keeps its own count.
    std::int64_t& spent = commands_.typed_.steps;
    const Outcome outcome = commands_.players_.act(actor_, [this, &work] {
      is_cut_short_ = commands_.typed_.steps >= runtime_.budget.limits.steps;
      return is_cut_short_ ? refuse_with({"parser_too_much"}) : work();
    });
    spent += outcome.steps;
    is_cut_short_ = is_cut_short_ || outcome.status == Outcome::Status::erred;
    return static_cast<bool>(outcome);
  }
  const Journal::Mark mark = runtime_.journal.begin();
  try {
    if (work()) return true;
  } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): the same as giving false
  }
  runtime_.journal.undo_to(mark);
  const Value text = runtime_.failure_text();
  runtime_.budget.spend(text.weight());
  if (!text.as_string().empty()) commands_.players_.send(actor_, text);
  return false;
}

bool Turn::perform(Atom& verb, Args arguments) {
  is_typed_ = commands_.typed_.is_arrival && typist_ == actor_.number();
  runtime_.budget.spend(steps_an_attempt);
  return whole_or_not_at_all([&] { return attempt(verb, {arguments.begin(), arguments.end()}); });
}

bool Turn::command(std::string_view line) {
  is_typed_ = typist_ == actor_.number();
  conversation_ = commands_.conversation_with(*actor_.as_entity());
  runtime_.budget.spend(line.size() * steps_a_byte);
  if (is_typed_ && conversation_->question && !trim(line).empty()) {
    if (const std::optional<bool> went_well = take_as_answer(line)) return *went_well;
  }
  return run(line, {});
}

Speaker Turn::speaker() {
  vocabulary_ = commands_.vocabulary();
  return {runtime_, commands_.places_, *vocabulary_, actor_, *conversation_};
}

Value Turn::place() const {
  return actor_.is_entity() ? commands_.places_.location(*actor_.as_entity()) : nullptr;
}

// Nothing if the line is a new command.
std::optional<bool> Turn::take_as_answer(std::string_view line) {
  const Question question = *std::exchange(conversation_->question, std::nullopt);
  std::optional<Resumption> resumption;
  const bool was_read = whole_or_not_at_all([&] {
    auto answer = read_answer(speaker(), question, line);
    if (auto* found = std::get_if<Resumption>(&answer)) resumption = std::move(*found);
    const Refusal* refusal = std::get_if<Refusal>(&answer);
    if (refusal != nullptr) ask(question);
    return refusal == nullptr || refuse_with(*refusal);
  });
  if (!was_read) return false;
  if (!resumption) return std::nullopt;
  return run(resumption->answered.line, resumption->answered.answers) && run(resumption->rest, {});
}

bool Turn::run(std::string_view line, std::span<const Answer> answers) {
  Words words(line);
  for (std::optional<std::size_t> at = 0; at && words.has(*at) && actor_.is_entity();) {
    if (words[*at] == "then") {
      ++*at;
      continue;
    }
    Progress progress;
    const std::size_t questions_before = count_questions();
    bool went_well = whole_or_not_at_all([&] { return begin_command(words, at, answers, progress); });
    if (!went_well && progress.turns.empty()) return false;
    answers = {};
    if (const std::optional<Utterance> again = std::exchange(repeated_, std::nullopt)) {
      is_repeating_ = true;
      if (!run(again->line, again->answers)) return false;
      is_repeating_ = false;
    }
    // Each thing has its attempt, though another refuses.
    while (!progress.is_done && actor_.is_entity() && !is_cut_short_) {
      went_well = whole_or_not_at_all([&] { return attempt_next(progress); }) && went_well;
    }
    if (!went_well) return false;
    if (count_questions() > questions_before) break;
  }
  return true;
}

std::size_t Turn::count_questions() const {
  return runtime_.vm.waiter != nullptr ? runtime_.vm.waiter->count_questions(actor_) : 0;
}

// Reads the command at `at`, moves that on to the next, and makes the first attempt.
bool Turn::begin_command(Words& words, std::optional<std::size_t>& at, std::span<const Answer> answers,
                         Progress& progress) {
  runtime_.budget.spend(steps_a_command);
  const Speaker who = speaker();
  const std::size_t first = *at;
  CommandReader reader(who, words, first, answers);
  if (!reader.find_verb() && reader.is_again()) {
    if (conversation_->last.line.empty() || is_repeating_) return refuse_with({"parser_nothing_to_repeat"});
    repeated_ = conversation_->last;
    at = reader.next();
    progress.is_done = true;
    return true;
  }

  Reading reading = reader.read();
  at = reader.next();
  Refusal* refusal = std::get_if<Refusal>(&reading);
  if (is_typed_) {
    if (reader.typed().size() > commands_.typed_.bytes_left) return refuse_with({"parser_too_much"});
    commands_.typed_.bytes_left -= reader.typed().size();
    conversation_->last.line = reader.typed();
    conversation_->last.answers.assign(answers.begin(), answers.end());
  }
  if (refusal != nullptr) {
    if (!refusal->it.empty()) conversation_->it = refusal->it;
    if (std::optional<Question>& question = refusal->question) {
      question->about.line = question->choices.empty() ? reader.typed() : words.rest_from(first);
      question->about.answers.assign(answers.begin(), answers.end());
      ask(std::move(*question));
    }
    return refuse_with(*refusal);
  }

  progress.command = std::move(std::get<Command>(reading));
  if (progress.command.phrases.empty()) {
    progress.is_done = true;
    return attempt_as_typed(*progress.command.form, std::move(progress.command.arguments));
  }
  remember_nouns(progress.command);
  progress.turns.resize(progress.command.phrases.size());
  progress.place = place();
  return attempt_next(progress);
}

// Code may ask a question too, but never over one that is waiting.
void Turn::ask(Question question) {
  if (is_typed_ || !conversation_->question) conversation_->question = std::move(question);
}

void Turn::remember_nouns(const Command& command) {
  conversation_->it = command.phrases.front().things;
  for (const Command::Named& phrase : command.phrases) {
    if (phrase.things.size() > 1 || phrase.things.front() == actor_) continue;
    if (!runtime_.vm.call_or_nil(commands_.is_him_or_her_, phrase.things).is_true()) continue;
    conversation_->him_or_her = phrase.things.front();
    return;
  }
}

// One attempt may have carried the actor away from the things that the next would use.
void Turn::keep_to_scope(Progress& progress) {
  progress.place = place();
  const Value scope = scope_of(runtime_, actor_, *progress.command.form->verb);
  const std::unordered_set<Value, ValueHash> in_scope(scope.as_list().begin(), scope.as_list().end());
  for (Command::Named& phrase : progress.command.phrases) {
    runtime_.budget.spend(in_scope.size() * 4 + phrase.things.size());
    for (Value& thing : phrase.things) {
      if (thing != actor_ && !in_scope.contains(thing)) thing = {};
    }
  }
}

// Passes over a thing that an earlier attempt has destroyed, or changed so that the verb no longer applies.
bool Turn::attempt_next(Progress& progress) {
  runtime_.budget.spend(steps_an_attempt);
  if (progress.place != place()) keep_to_scope(progress);
  const Command& command = progress.command;
  std::vector<Value> arguments = command.arguments;
  // The turns count like an odometer's wheels, and all is done when the first comes round.
  progress.is_done = true;
  for (std::size_t i = command.phrases.size(); i-- > 0;) {
    const auto& [position, things] = command.phrases[i];
    arguments[position] = things[progress.turns[i]];
    if (!progress.is_done) continue;
    progress.turns[i] = (progress.turns[i] + 1) % things.size();
    progress.is_done = progress.turns[i] == 0;
  }
  if (std::ranges::any_of(arguments, &Value::is_nil) ||
      !runtime_.resolver.applies(*command.form->function, arguments))
    return true;
  if (attempt_as_typed(*command.form, std::move(arguments))) return true;
  // A sleeper who takes all is told so once.
  if (std::exchange(progress.last_failure, runtime_.vm.failure) == runtime_.vm.failure)
    runtime_.vm.failure = "";
  return false;
}

// A definition that gives no grammar may still fit the arguments best.
bool Turn::attempt_as_typed(const Form& form, std::vector<Value> arguments) {
  if (form.has_untypeable) {
    RankedDefinitions room;
    const Chain best = runtime_.resolver.rank(*form.function, arguments, room);
    if (!is_end(best) && !(*best)->is_stored && !gives_grammar(runtime_, **best, *form.verb)) {
      arguments.insert(arguments.begin(), form.wording);
      return refuse_with({"parser_cannot", {form.verb, std::move(arguments)}});
    }
  }
  return attempt(*form.verb, std::move(arguments));
}

bool Turn::attempt(Atom& verb, std::vector<Value> arguments) {
  const std::array<Value, 4> call{actor_, place(), &verb, std::move(arguments)};
  runtime_.budget.admit(call.back());
  runtime_.cause.add(verb);
  return runtime_.vm.try_call(commands_.attempt_, call).has_value();
}

// A refusal is a failure, with the words that the world gives it.
bool Turn::refuse_with(const Refusal& refusal) {
  const Value words =
      runtime_.vm.call(runtime_.function(refusal.function, refusal.arguments.size()), refusal.arguments);
  runtime_.vm.failure = words.is_nil() ? Value("") : runtime_.text_of(words);
  return false;
}

}  // namespace ilk
