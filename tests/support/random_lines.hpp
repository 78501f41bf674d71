// A small world that has every kind of pattern, and lines of the words that mean something in it.
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace ilk::testing {

constexpr std::string_view crowded_grammar = R"(
  atom thing, room
  atom coin, box, person, ware is thing
  atom loaf, roll is ware
  entity shed is room
  entity ann is person with location: shed; name: "Ann" end
  entity bob is person with location: shed; name: "Mr. Bob" end
  entity crate is box with location: shed; name: "2nd box" end
  entity tin is box with location: ann; name: "box of coins" end
  entity c1 is coin with location: shed; name: "gold coin" end
  entity c2 is coin with location: crate; name: "gold coin" end
  entity c3 is coin with location: tin; name: "<b>café coin</b>" end
  entity snack is thing with location: shed; name: "bread and butter" end
  entity blank is thing with location: shed; name: "" end

  atom take, put, give, swap, turn, say, tell, write, wait, go, buy, melt, help is verb
  atom in, from, on is preposition
  atom direction is word
  atom north, north_east is direction
  <words take>: ["take", "pick up"]
  <words say>: ["say", "'"]
  <words from>: ["from", "out of"]
  <bare_word_verb direction>: go
  <scope person buy>: kinds(ware)

  <take x:thing>: if x is person then fail "No." else send(actor, x) end
  <take thing from box>: nil
  <take thing box>: nil
  <put x:coin in b:box>: move(x, b)
  <give person thing>: nil
  <swap thing thing thing>: nil
  <turn thing on>: nil
  <say t:text>: send(actor, t)
  <tell p:person t:text>: send(p, t)
  <write text on snack>: nil
  <wait int int>: nil
  <go direction>: nil
  <buy ware>: nil
  <melt x:coin>: do
    create(coin, [name: x.name, location: shed])
    destroy(x)
  end
  <help verb>: nil
  <help>: nil
)";

constexpr auto verbs_of_lines = std::to_array<std::string_view>(
    {"take", "pick", "put", "give", "swap", "turn", "say", "'", "tell", "write", "wait", "go", "north", "buy",
     "melt", "help", "again", "t", "nor"});

constexpr auto words_of_lines = std::to_array<std::string_view>(
    {"coin",  "coins",  "gold",   "cafe", "box",     "boxes", "ann",    "mr.",      "bob",
     "bread", "butter", "loaves", "ware", "co",      "east",  "all",    "all.coin", "2.coin",
     "the",   "a",      "my",     "of",   "it",      "them",  "him",    "me",       "here",
     "one",   "two",    "both",   "0",    "hundred", "2nd",   "second", "last",     "9223372036854775807",
     "and",   ",",      "but",    "then", ".",       "in",    "from",   "out",      "on",
     "up",    "\"",     "xyzzy",  "é"});

}  // namespace ilk::testing
