// A small world that uses every kind of saved state, and random console entries for it.
#pragma once

#include <random>

#include "support/saved_game.hpp"

namespace ilk::testing {

inline const TestWorld::Files history_world{{"base/b.ilk", R"(
atom thing, side
atom box, gem is thing
atom left, right is side
aspect hot
aspect wet before hot
field <note entity>
field <weight thing>: int = 1
field <heat hot>: real = 2
field <partner thing>: gem
field <link thing side>: thing
field <between side entity>
field <shelves thing>: list = [[0], [1]]
field <births>: int = 0
field <cell int text>
field <score thing int>: [side: real] = [:]
transient field <mood entity>
entity chest is box, hot with
  heat: 7
  weight: 40
end
entity ruby is gem with
  location: chest
end
<worth thing>: 1
<worth gem>: 50
<created thing>: births() += 1
<tick x:hot>: x.heat += 0.5
<ring x:entity value:any>: x.note = [value, now()]
<later value:any>: do await pause(1); value end
<brood x:entity value:any>: for k, v in [left: value, right: x] do x.note = [k, await later(v), now()] end
<quiz x:entity>: x.note = await next_line(x, "?", "Well?")
<keeper value:any>: x -> [x, value]
)"},
                                            {"world/w.ilk", R"(
use base
atom opal is gem with
  weight: 3
end
extend side is word
entity shelf is box, hot with
  name: "<red>shelf</red>"
  heat: 1.5
  link left: chest
end
entity pebble is thing, wet with
  location: shelf
  partner: ruby
  note: [size: 2, "home": shelf]
end
<worth gem>: next() + 1
<worth pebble>: 0
also <worth gem>: next() * 2
also <brood x:gem value:any>: do await pause(0.5); await next() end
<thin_out>: for g in all(gem) do
  if number_of(g) % 9 > 0 and g.identifier == nil then destroy(g) end
end
<detached x:wet>: x.note = "dried"
<detached x:wet>: births() += 100
)"}};

inline std::string history_state(World& world) {
  return state_of(world, {"note", "weight", "heat", "worth", "name", "partner", "extra", "rank"});
}

class RandomPlay {
 public:
  explicit RandomPlay(unsigned seed) : random_(seed) {}

  std::size_t below(std::size_t limit) { return random_() % limit; }

  // Many are refused or fail halfway, which is part of history too.
  std::string entry(World& world) {
    entities_ = entities_of(world.runtime.shapes, *world.runtime.hierarchy.entity());
    return fill(one_of({"create(K)",
                        "create(K, [location: E, note: V])",
                        "for i in 1..70 do create(gem) end; thin_out()",
                        "destroy(E)",
                        "move(E, E)",
                        "move(E, E)",
                        "move(E, nil)",
                        "attach(E, A)",
                        "attach(E, A)",
                        "detach(E, A)",
                        "become(E, K)",
                        "E.note = V",
                        "E.note = V",
                        "E.weight += 1",
                        "E.heat = 3",
                        "E.partner = E",
                        "E.mood = V",
                        "E.extra = V",
                        "link(E, S) = E",
                        "between(S, E) = V",
                        "unset(note, E)",
                        "unset(weight, E)",
                        "unset(link, E, S)",
                        "weight(K) = 9",
                        "unset(weight, K)",
                        "words(S) = [\"port\"]",
                        "after(N, ring, E, V)",
                        "after(0.5, ring, E, 1)",
                        "cancel(ring, E, 1)",
                        "advance(N)",
                        "advance(N)",
                        "brood(E, V)",
                        "brood(E, V)",
                        "quiz(E)",
                        "interrupt(E, any)",
                        "let e = E; let v = V; await pause(N); e.note = v",
                        "let e = E; let v = V; after(N, () -> e.note = v)",
                        "<brood x:box value:any>: do await pause(N); x.weight += 1 end",
                        "also <worth K>: (next() or 0) + N",
                        "cell(-2, \"a \\\"b\") = V",
                        "cell(N, \"\") = V",
                        "unset(cell, 1, \"\")",
                        "score(E, N)[S] = N",
                        "let e = E; e.shelves[0][0] += N; e.shelves[-1] += [V]; e.shelves[0][0] *= 2",
                        "let e = E; e.shelves[0] = [N]; e.shelves += [e.shelves[0]]; e.shelves[-1][0] = 1",
                        "copy(E)",
                        "E.note = V; move(E, E); fail \"no\"",
                        "for e in all(entity) do e.note = V end",
                        "<worth K>: N",
                        "<worth x:K>: x.weight + N",
                        "<worth E>: N",
                        "<weight E>: 77",
                        "<heat E>: N",
                        "<rank x:A>: x == E",
                        "forget <worth K>",
                        "forget <worth gem>",
                        "forget <worth E>",
                        "forget <heat E>",
                        "atom jade is gem, wet",
                        "aspect dusty before wet",
                        "extend box is dusty",
                        "field <extra thing>: list = [N]",
                        "entity idol is K, hot with\n  location: E\n  heat: N\nend"}));
  }

 private:
  std::string one_of(std::initializer_list<const char*> choices) {
    return choices.begin()[below(choices.size())];
  }

  // Each capital letter is a blank to fill.
  std::string fill(const std::string& form) {
    std::string text;
    for (const char letter : form) {
      switch (letter) {
        case 'K': text += one_of({"thing", "box", "gem", "gem", "opal", "jade"}); break;
        case 'A': text += one_of({"hot", "hot", "wet", "dusty"}); break;
        case 'S': text += one_of({"left", "right"}); break;
        case 'N': text += one_of({"1", "2", "3", "0.25"}); break;
        case 'E': text += entities_.empty() ? "nil" : to_source(entities_[below(entities_.size())]); break;
        case 'V':
          text += fill(one_of({"nil",
                               "true",
                               "false",
                               "N",
                               "-N",
                               "9223372036854775807",
                               "-9223372036854775807 - 1",
                               "1e300",
                               "0.1 + 0.2",
                               "2.0",
                               "K",
                               "A",
                               "E",
                               "E",
                               "worth",
                               "len",
                               "keeper(V)",
                               "(x -> -x)",
                               "[]",
                               "[:]",
                               "[V, V]",
                               "[loose: V, 3: V]",
                               "keys([stray: 1])",
                               "[\"code\": V]",
                               "[([N]): V]",
                               "\"\"",
                               R"("é \"q\" \\ \n  x")",
                               R"("\{destroy(chest)} \<red>")",
                               "\"<b>bold</b> <#ff8800>x\"",
                               "\"chest\""}));
          break;
        default: text += letter;
      }
    }
    return text;
  }

  std::mt19937 random_;
  std::vector<Entity*> entities_;
};

}  // namespace ilk::testing
