#include "world/world.hpp"

#include "functions/value/show.hpp"
#include "world/counterparts.hpp"

namespace ilk {
namespace {

constexpr std::string_view world_prelude =
#include "prelude.ilk.inc"
    ;

void add_help_for_what_the_server_asks(Library& library) {
  library.topic("What the server asks of a world");
  library.add("new_player(name)", "Define it to give a new character.");
  library.add("name_refusal(name)", "Why no new account may have that name, as a text; by default nil.");
  library.add(
      "text_refusal(f, text)",
      "Define it to give a load error for a bad text that the files give as f's value, or pass to f alone.");
  library.add("connected(p)", "A hook, run when a player takes up a character.");
  library.add("disconnected(p)",
              "A hook, run when the player has gone; and at start, for those whom a crash cut off.");
  library.add("input(p, line)", "Gets each line that is typed. By default, command(p, line).");
  library.add("attempt(actor, place, verb, arguments)",
              "Runs each parsed command. Its last definition applies the verb.");
  library.add("prompt(p)", "What follows each reply. By default \"> \".");
  library.add("outlasts_restore(f)",
              "Whether `restore` and `undo` leave that field or aspect as it is now. By default false.");
  library.add(
      "after_restore(x, gained)",
      "A hook, run as x for each entity that `restore` has put back, with what has come into it since.");
  library.add("greeting()", "What a new connection sees first.");
  library.add("gmcp_received(p, name, value)", "A hook, run for each GMCP message from the player's client.");
}

}  // namespace

World::World(Host& host)
    : host(host),
      reporter(runtime, host),
      places(runtime),
      players(runtime, host, reporter, wording),
      clock(runtime, host, reporter),
      commands(runtime, places, players),
      input_(runtime.function("input", 2)),
      prompt_(runtime.function("prompt", 1)) {
  runtime.print = [&host](std::string_view text) { host.print(text); };
  add_help_for_what_the_server_asks(runtime.library);
  add_prelude(runtime, world_prelude);
}

template <class... Rest>
void World::act_as(std::uint64_t number, Dispatcher& function, Rest... rest) {
  const std::array<Value, 1 + sizeof...(rest)> arguments{runtime.entities.find(number), std::move(rest)...};
  if (arguments[0].is_nil()) return;
  players.act(arguments[0], [&] {
    if (&function != &input_) runtime.cause.add(function.function.name);
    return runtime.vm.try_call(function, arguments).has_value();
  });
}

void World::take_over_from(World& other) {
  Counterparts counterparts(runtime);
  const auto want = [&](const Value& value) {
    counterparts.want(value);
    return value;
  };
  const auto same = [&](const Value& value) {
    const Value here = counterparts.of(value);
    return here.is_nil() ? Value() : here;
  };
  for (const Value& player : other.players.online()) want(player);
  other.commands.copy_conversations(want);
  std::vector<Value> online = other.players.online();
  std::ranges::transform(online, online.begin(), same);
  take_over(online, other.commands.copy_conversations(same));
}

void World::take_over(Args online, const Commands::Conversations& conversations) {
  players.hold_messages();
  for (const Value& player : online) {
    if (player.is_entity()) players.add(*player.as_entity());
  }
  commands.resume(conversations);
}

bool World::admits_players() { return !runtime.table.reachable(runtime.atom("new_player")).empty(); }

std::string World::objection_to_name(std::string_view name) {
  const Value called = name;
  return ask_for_text({}, runtime.function("name_refusal", 1), {&called, 1}, "").as_string();
}

Entity* World::create_character(std::string_view name) {
  Value made;
  const Outcome outcome = runtime.transact({}, [&] {
    const Value called = name;
    runtime.cause.add(runtime.atom("new_player"));
    made = runtime.vm.call(runtime.function("new_player", 1), {&called, 1});
    if (!made.is_entity()) refuse("`new_player` must give an entity, not {}", describe(made));
    return true;
  });
  if (!outcome) {
    host.report({outcome.summary(), outcome.trace});
    return nullptr;
  }
  runtime.entities.remember(*made.as_entity());
  return made.as_entity();
}

void World::destroy_character(std::uint64_t number) {
  Entity* character = runtime.entities.find(number);
  if (character == nullptr) return;
  const auto by = [&](void (Lifecycle::*removal)(Entity&)) {
    return players.act({}, [&] {
      runtime.cause.add(runtime.atom("destroy"));
      (runtime.lifecycle.*removal)(*character);
      return true;
    });
  };
  // A hook that refuses must not leave a guest behind.
  if (!by(&Lifecycle::destroy)) by(&Lifecycle::discard);
}

void World::connect(std::uint64_t number) {
  const Value character = runtime.entities.find(number);
  if (character.is_entity()) players.add(*character.as_entity());
  const Commands::Typing arrival(commands, number);
  const std::uint64_t question = waits.first_question_id(character);
  act_as(number, runtime.function("connected", 1));
  if (question != 0 && question == waits.first_question_id(character)) waits.put_question(character);
}

void World::disconnect(std::uint64_t number) {
  players.remove(number);
  act_as(number, runtime.function("disconnected", 1));
  if (const Entity* character = runtime.entities.find(number)) commands.forget(*character);
}

void World::input(std::uint64_t number, std::string_view line) {
  const Commands::Typing typing(commands, number, line);
  if (waits.answer(runtime.entities.find(number), line)) return;
  act_as(number, input_, Value(line));
}

void World::receive_gmcp(std::uint64_t number, std::string_view name, const Value& value) {
  act_as(number, runtime.function("gmcp_received", 3), Value(name), value);
}

Value World::ask_for_text(const Value& actor, Dispatcher& function, Args arguments, const char* on_error) {
  Value text;
  const Outcome outcome = runtime.transact(actor, [&] {
    text = runtime.vm.call_or_nil(function, arguments);
    text = text.is_nil() ? Value("") : runtime.text_of(text);
    return true;
  });
  reporter.report(outcome, &function.function.name);
  return outcome ? text : Value(on_error);
}

Value World::prompt(std::uint64_t number) {
  const Value character = runtime.entities.find(number);
  if (const Value* asked = waits.prompt(character)) return *asked;
  // Everyone who hears a line gets a prompt after it, and a constant needs no transaction.
  if (const Value* known = prompt_.known_value(character); known != nullptr && known->is_text())
    return *known;
  return ask_for_text(character, prompt_, {&character, 1}, "> ");
}

std::string World::greeting() {
  return ask_for_text({}, runtime.function("greeting", 0), {}, "> ").as_string();
}

}  // namespace ilk
