// Which things a phrase means. Of those that fit a noun, the criteria keep the likeliest; an ordinal,
// a count or a plural then chooses among those, and a singular with rivals that read differently must ask.
#pragma once

#include "world/commands/phrase.hpp"

namespace ilk {

// A kind in scope, such as a shop's ware, never runs out: "three loaves" is three attempts, up to this many.
constexpr std::int64_t max_count_of_a_kind = 1'000;

struct Criteria {
  using Test = std::function<bool(const Value&)>;

  Test applies = [](const Value&) { return true; };
  Test in_all = [](const Value&) { return true; };
  Test is_at_hand = [](const Value&) { return true; };  // others are meant only when none of these fits
  bool is_direct_object = false;  // then `in_all` is a preference for any noun, not just the rule for "all"
  std::span<const Answer> answers;
  std::size_t verb_word = 0;  // from which the answers count
};

struct Selection {
  enum class Result : std::uint8_t { chosen, ambiguous, gone, unfit, too_few, too_many, nothing };

  Result result = Result::chosen;
  std::vector<Value> things;  // those chosen; the rivals; the one that is unfit; or the few that there are
  std::size_t distinct = 0;   // of rivals, the first so many read differently, and the rest like one of those
  const Noun* noun = nullptr;  // at fault
};

[[nodiscard]] Selection select_things(const Phrase& phrase, const Criteria& criteria, Budget& budget);

}  // namespace ilk
