// A world: a runtime with places, players and a clock. These are all the ways in for a host; each is one
// transaction, whose failure or error it shows and reports itself.
#pragma once

#include "functions/builtins/language.hpp"
#include "functions/link/console_layer.hpp"
#include "world/built.hpp"
#include "world/commands/commands.hpp"
#include "world/places.hpp"
#include "world/players.hpp"
#include "world/time/waits.hpp"

namespace ilk {

class World {
 public:
  // It is empty until files are loaded into it: see load/load.hpp.
  explicit World(Host& host);

  // For a reload: the other's players are online here too, with their pronouns and open questions. What they
  // are sent is held back until `players.release_messages`, since the reload may yet be refused.
  void take_over_from(World& other);
  void take_over(Args online, const Commands::Conversations& conversations);  // in this world's own values

  [[nodiscard]] bool admits_players();

  // `name_refusal(name)`: why no new player may have it, or nothing.
  [[nodiscard]] std::string objection_to_name(std::string_view name);

  // `new_player(name)`; null if it made no entity.
  Entity* create_character(std::string_view name);
  void destroy_character(std::uint64_t number);

  // Each does nothing for a character that has been destroyed.
  void connect(std::uint64_t number);
  void disconnect(std::uint64_t number);
  void input(std::uint64_t number, std::string_view line);
  void receive_gmcp(std::uint64_t number, std::string_view name, const Value& value);
  [[nodiscard]] Value prompt(std::uint64_t number);

  [[nodiscard]] std::string greeting();

  Host& host;
  Language runtime;
  Reporter reporter;
  Wording wording{runtime, reporter};
  Places places;
  Players players;
  Clock clock;
  Waits waits{runtime, clock, players};
  Commands commands;
  Built built{runtime, places, host};
  ConsoleLayer console{runtime};

 private:
  // Calls a function with the character and the other arguments, as that character.
  template <class... Rest>
  void act_as(std::uint64_t number, Dispatcher& function, Rest... rest);
  Value ask_for_text(const Value& actor, Dispatcher& function, Args arguments, const char* on_error);

  Dispatcher& input_;
  Dispatcher& prompt_;
};

}  // namespace ilk
