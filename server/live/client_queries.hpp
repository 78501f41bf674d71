// What clients ask of a world, and what they are told of it unasked, as GMCP messages. Each runs in a
// transaction that is undone, so none can change the game.
#pragma once

#include <set>

#include "world/world.hpp"

namespace ilk {

// "Char.Vitals {…}".
[[nodiscard]] std::string gmcp_text(std::string_view name, const Value& value);

class ClientQueries {
 public:
  explicit ClientQueries(World& world) : world_(world) {}

  // See Game.
  [[nodiscard]] std::vector<std::string> state(std::uint64_t character, bool with_things);
  [[nodiscard]] std::string verbs(std::uint64_t character, std::string_view json);
  [[nodiscard]] std::string completions(std::uint64_t character, std::string_view json);

 private:
  void inspect(std::uint64_t character, const std::function<void(const Value& actor)>& work);

  World& world_;
  std::set<std::string> places_reported_;  // a broken definition would fail ten times a second
};

}  // namespace ilk
