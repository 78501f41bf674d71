// Carries out one line, or one `perform`, an attempt at a time. The first that fails ends it, and those
// before it stay. Each attempt of a typed line is a transaction, so that not even an error undoes the earlier
// ones; from code each is a `try`, and an error is the caller's.
#pragma once

#include "world/commands/commands.hpp"
#include "world/commands/reader.hpp"

namespace ilk {

class Turn {
 public:
  Turn(Commands& commands, Value actor);
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn();

  bool command(std::string_view line);
  bool perform(Atom& verb, Args arguments);

 private:
  // How far the attempts of one command have got.
  struct Progress {
    Command command;
    std::vector<std::size_t> turns;  // for each phrase, which of its things is next
    Value place;
    Value last_failure;
    bool is_done = false;
  };

  template <class Work>
  bool whole_or_not_at_all(Work work);

  std::optional<bool> take_as_answer(std::string_view line);
  bool run(std::string_view line, std::span<const Answer> answers);
  bool begin_command(Words& words, std::optional<std::size_t>& at, std::span<const Answer> answers,
                     Progress& progress);
  bool attempt_next(Progress& progress);
  [[nodiscard]] std::size_t count_questions() const;
  bool attempt_as_typed(const Form& form, std::vector<Value> arguments);
  bool attempt(Atom& verb, std::vector<Value> arguments);
  void keep_to_scope(Progress& progress);
  void remember_nouns(const Command& command);
  bool refuse_with(const Refusal& refusal);
  void ask(Question question);
  [[nodiscard]] Speaker speaker();
  [[nodiscard]] Value place() const;

  Commands& commands_;
  Runtime& runtime_;
  const Value actor_;
  const Value outer_actor_;
  const std::uint64_t typist_;
  bool is_typed_ = false;
  bool is_repeating_ = false;
  bool is_cut_short_ = false;  // by an error, or by the limit on a line
  std::shared_ptr<Conversation> conversation_;
  std::shared_ptr<const Vocabulary> vocabulary_;
  std::optional<Utterance> repeated_;  // what `again` has asked for
};

}  // namespace ilk
