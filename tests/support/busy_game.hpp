// A saved game whose systems run in batches, and random deeds that get in their way. Nothing changes `books`.
#pragma once

#include <random>

#include "support/saved_game.hpp"

namespace ilk::testing {

class BusyGame : public SavedGame {
 public:
  explicit BusyGame(unsigned seed) : SavedGame(rules), random_(seed) {
    host.everyones_role = "";
    (*this)("for i in 1..150 do let h = create(hero); if i % 3 == 0 then attach(h, rich) end end");
  }

  std::size_t below(std::size_t limit) { return random_() % limit; }

  // As a server does, a transaction for each slice.
  void pass_a_second() {
    const std::uint64_t before = world().runtime.vm.batched_calls;
    Clock& clock = world().clock;
    clock.run_until(clock.now() + time_a_second, std::chrono::steady_clock::time_point::max());
    batched_calls += world().runtime.vm.batched_calls - before;
    story += "// a second\n";
  }

  // Gives the number that it has set, as an expression; or nothing.
  std::string do_a_deed() {
    const std::vector<Entity*> heroes = entities_of(world().runtime.shapes, world().runtime.atom("hero"));
    const std::string one = to_source(heroes[below(heroes.size())]);
    const std::string other = to_source(heroes[below(heroes.size())]);
    const auto [deed, field] = deeds.at(below(deeds.size()));
    const std::string entry = fmt::format("let h = {}; let g = {}; {}", one, other, deed);
    story += entry + "  // " + (*this)(entry) + "\n";
    return field.empty() ? "" : fmt::format("{}.{}", one, field);
  }

  std::uint64_t batched_calls = 0;
  std::string story;

 private:
  static constexpr const char* rules = R"(
atom hero
aspect rich
field <gold hero>: int = 0
field <bank hero>: int = 0
field <tithe hero>: int = 0
field <age hero>: real = 0
field <ore hero>: int = 0
field <tin hero>: int = 0
field <lead hero>: int = 0
field <hoard rich>: int = 0
field <lost>: int = 0
transient field <breath hero>: int = 0
<tick h:hero>: do h.gold -= 1; h.bank += 1; h.age += 0.5; h.breath += 1 end
<period tax>: 3
<tax h:hero>: do h.bank -= 2; h.tithe += 2 end
<period stash>: 2
<stash h:rich>: do h.tithe -= 1; h.hoard += 1 end
<period smelt>: 1
<smelt h:hero>: do h.ore -= 1; if h.ore % 4 == 0 then h.tin += 1 else h.lead += 1 end end
<period churn>: 7
<churn h:hero>: if (number_of(h) + int(now())) % 100 == 0 then switch(h) end
<switch h:hero>: if h is rich then detach(h, rich) else attach(h, rich) end
<detached h:rich>: h.gold += h.hoard
<destroyed h:hero>: lost() += worth(h)
<worth h:hero>: h.gold + h.bank + h.tithe + h.ore + h.tin + h.lead
<worth h:rich&hero>: next() + h.hoard
<books>: sum([worth(h) for h in all(hero)]) + lost()
)";

  static constexpr auto deeds = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"h.gold += 5; lost() -= 5", "gold"},
      {"h.tithe += 7; g.bank -= 3; lost() -= 4", "tithe"},
      {"h.lead += 2; lost() -= 2", "lead"},
      {"h.ore += 4; lost() -= 4", "ore"},
      {"h.age = 0", "age"},
      {"unset(age, h)", "age"},
      {"lost() += h.tithe; unset(tithe, h)", "tithe"},
      {"h.breath = 0", ""},
      {"switch(h)", ""},
      {"h.gold += 1; switch(h); h.gold -= 1", ""},
      {"h.gold += 9; switch(g); fail \"no\"", ""},
      {"try do h.bank += 9; switch(h); fail \"no\" end; h.bank += 1; lost() -= 1", "bank"},
      {"h.gold += 1; try do h.gold += 9; destroy(h); fail \"no\" end; lost() -= 1", "gold"},
      {"destroy(h); create(hero)", ""},
      {"lost() -= worth(copy(h))", ""},
      {"try do advance(1); fail \"no\" end", ""},
  });

  std::mt19937 random_;
};

}  // namespace ilk::testing
