#include "server/live/live_world.hpp"

#include "server/session/sessions.hpp"
#include "world/json_value.hpp"

namespace ilk {

LiveWorld::LiveWorld(EventLoop& loop, Log& log, std::string title)
    : title_(std::move(title)),
      host_(log),
      pacemaker_(
          loop, [this] { sessions_->settle(); },
          [this] {
            if (on_clock_ran) on_clock_ran();
            sessions_->settle();
          }) {}

void LiveWorld::attach(Sessions& sessions) {
  sessions_ = &sessions;
  host_.attach(sessions);
}

std::unique_ptr<World> LiveWorld::adopt(std::unique_ptr<World> world) {
  for (const Value& player : world_ ? world_->players.online() : std::vector<Value>()) {
    Entity* same = world->runtime.entities.find(player.number());
    same != nullptr ? world->players.add(*same) : host_.close(player.number());
  }
  world_.swap(world);
  queries_.emplace(*world_);
  pacemaker_.drive(world_->clock);
  return world;
}

std::string LiveWorld::words_of(const Notice& notice, std::optional<Character> hearer) {
  return world_->wording.of(notice, hearer ? world_->runtime.entities.find(*hearer) : nullptr);
}

std::optional<Character> LiveWorld::create_character(std::string_view name) {
  const Entity* made = nullptr;
  on_time([&] { made = world_->create_character(name); });
  return made != nullptr ? std::optional<Character>(made->number) : std::nullopt;
}

bool LiveWorld::rename(Character character, std::string_view name) {
  Runtime& runtime = world_->runtime;
  const Value renamed = runtime.entities.find(character);
  const Outcome outcome = runtime.transact(renamed, [&] {
    runtime.state.assign(runtime.function("name", 1), {&renamed, 1}, name);
    return true;
  });
  if (!outcome) host_.report({outcome.summary(), outcome.trace});
  return static_cast<bool>(outcome);
}

void LiveWorld::destroy(Character character) {
  on_time([&] { world_->destroy_character(character); });
}

void LiveWorld::connect(Character character) {
  on_time([&] { world_->connect(character); });
}

void LiveWorld::disconnect(Character character) {
  on_time([&] { world_->disconnect(character); });
}

void LiveWorld::input(Character character, std::string_view line) {
  on_time([&] { world_->input(character, line); });
}

void LiveWorld::receive(Character character, std::string_view name, std::string_view json) {
  on_time([&] { world_->receive_gmcp(character, name, value_of_json(json)); });
}

void LiveWorld::append_prompt(Character character, std::string& prompt) {
  prompt += world_->prompt(character).as_string();
}

bool LiveWorld::has_verb(Character character, std::string_view word) {
  return world_->commands.is_verb_for(world_->runtime.entities.find(character), word);
}

}  // namespace ilk
