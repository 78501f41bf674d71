// Calls that wait are timers, so they are undone, saved and ended by a destruction as any timer is. The
// timer's function is the outermost that was called, and a question is a timer that is never due.
//
//   a pause:      call, entities…
//   a question:   call, player, prompt, preface, entities…
//
// The call is a WaitingFrame, and the entities are its actor and those among its arguments.
#pragma once

#include "world/players.hpp"
#include "world/time/clock.hpp"

namespace ilk {

// Open at once for one player, who could never answer so many.
constexpr std::size_t max_questions = 100;

class Waits final : public Waiter {
 public:
  Waits(Runtime& runtime, Clock& clock, Players& players);

  // Gives the line to the call that has awaited one longest, in a transaction; or gives false, if the line
  // is for `input`.
  bool answer(const Value& player, std::string_view line);

  // Null if the player's prompt is the usual one.
  [[nodiscard]] const Value* prompt(const Value& player) const;

  // Zero if there is none.
  [[nodiscard]] std::uint64_t first_question_id(const Value& player) const;

  // Shows the player the first question's preface, and the prompt that is theirs now.
  void put_question(const Value& player);

  void keep(const Atom& built_in, Args arguments, const Value& call) override;
  [[nodiscard]] bool is_asking(const Atom& function, Args arguments, Chain chain) override;
  [[nodiscard]] std::size_t count_questions(const Value& player) const override;

 private:
  [[nodiscard]] const Timer* first_question(const Value& player) const;
  [[nodiscard]] std::vector<const Timer*> calls_about(const Value& entity) const;
  [[nodiscard]] bool is_of(const Timer& timer, const Atom& function) const;
  std::size_t interrupt(std::vector<const Timer*> calls, const Value& function);
  void add_builtins();

  Runtime& runtime_;
  Clock& clock_;
  Timers& timers_;
  Players& players_;
  const Atom* pause_ = nullptr;
};

}  // namespace ilk
