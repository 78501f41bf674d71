// The whole answer to a call: the dispatcher's cached chain, with the stored values and the personal
// definitions of these particular arguments ranked into it. The VM comes here when its caches cannot say.
#pragma once

#include "functions/state/state.hpp"

namespace ilk {

// Room for a chain that was put together for one call, and is good for as long as this is left alone.
struct RankedDefinitions {
  std::vector<const Definition*> chain;
  std::vector<std::unique_ptr<Definition>> stand_ins;
};

class Resolver {
 public:
  // A value if that is all that the call can give, and otherwise a chain.
  struct Answer {
    const Value* value = nullptr;
    Chain chain = nullptr;
  };

  Resolver(Table& table, State& state, Budget& budget) : table_(table), state_(state), budget_(budget) {}

  // `shared` is the dispatcher's chain for these arguments, if the caller has found it already.
  Answer resolve(Dispatcher& dispatcher, Args arguments, RankedDefinitions& room, Chain shared = nullptr);

  // Everything that applies, best first.
  Chain rank(Dispatcher& dispatcher, Args arguments, RankedDefinitions& room);

  [[nodiscard]] bool applies(Dispatcher& dispatcher, Args arguments);

 private:
  enum class Descent : std::uint8_t { unknown, apart, below_a_key };
  // What may have to be ranked among the shared definitions.
  struct Extras {
    bool personal;
    bool stored;
  };

  [[nodiscard]] bool has_personal(const Dispatcher& dispatcher, Args arguments) const;
  static Chain find_shared(Dispatcher& dispatcher, Args arguments);
  bool is_below_a_key(const Value& argument);
  bool may_inherit_value(const Dispatcher& dispatcher, Args arguments);
  Answer resolve_with_extras(Dispatcher& dispatcher, Args arguments, Chain shared, RankedDefinitions& room,
                             Extras extras);
  void add_personal(const Dispatcher& dispatcher, const Ranking& ranking, Args arguments,
                    RankedDefinitions& room);
  void add_borrowed(const Ranking& ranking, Args arguments, RankedDefinitions& room);
  void add_stored(const Ranking& ranking, Args arguments, RankedDefinitions& room);
  void add_stored_from(const Function& function, const Ranking& ranking, std::span<Value> key,
                       std::size_t position, RankedDefinitions& room);
  Chain merge(const Ranking& ranking, Chain shared, RankedDefinitions& room);

  Table& table_;
  State& state_;
  Budget& budget_;
  Lookup<Descent> descents_;  // by shape
  std::uint64_t descents_version_ = 0;
};

}  // namespace ilk
