// A zone and its resets. Circle chains a reset to the one before by a flag; a step of the package `zones`
// names the kind that holds it instead, and so needs none.
#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "functions/text/style.hpp"
#include "world/import/convert.hpp"
#include "world/import/vocabulary.hpp"

namespace ilk::circle {
namespace {

constexpr int wielded_position = 16;
constexpr int held_position = 17;
constexpr std::array<std::string_view, 3> door_steps{"open_door", "close_door", "lock_door"};

class StepWriter {
 public:
  explicit StepWriter(const Catalogue& world) : world_(world) {}

  // Gives nothing, and reports why, for a reset that could never run.
  std::optional<std::string> step_for(const Reset& reset) {
    reset_ = &reset;
    const auto [first, second, third] = reset.arguments;
    switch (reset.command) {
      case 'M':
        holder_.reset();
        if (!has(world_.mobiles, first, "mobile") || !has(world_.rooms, third, "room")) return std::nullopt;
        holder_ = first;
        return spawn("spawn", mobile_name(first), room_name(third));
      case 'O':
        if (!has(world_.objects, first, "object") || !has(world_.rooms, third, "room")) return std::nullopt;
        return spawn("spawn", object_name(first), room_name(third));
      case 'P':
        if (!has(world_.objects, first, "object") || !has(world_.objects, third, "object"))
          return std::nullopt;
        return spawn("spawn", object_name(first), object_name(third));
      case 'G':
      case 'E': return gift(first, reset.command == 'E' && is_in_use(first, third));
      case 'R':
        if (!has(world_.rooms, first, "room") || !has(world_.objects, second, "object")) return std::nullopt;
        return fmt::format("[purge, {}, {}]", object_name(second), room_name(first));
      case 'D': return door(first, second, third);
      default: return skip("that attach a trigger or set its variable", std::string(1, reset.command));
    }
  }

 private:
  std::nullopt_t skip(const std::string& cause, const std::string& detail) const {
    world_.report.skipped(Part::resets, cause, reset_->origin, detail);
    return std::nullopt;
  }

  bool has(const auto& known, Vnum vnum, std::string_view what) const {
    if (known.contains(vnum)) return true;
    skip(fmt::format("whose {} does not exist", what),
         fmt::format("{} names {} {}", reset_->command, what, vnum));
    return false;
  }

  std::string spawn(std::string_view how, const std::string& kind, const std::string& place) const {
    return fmt::format("[{}, {}, {}, {}]", how, kind, place, reset_->arguments[1]);
  }

  // A weapon in the off hand is only carried.
  bool is_in_use(Vnum object, int position) const {
    const auto found = world_.objects.find(object);
    const bool is_weapon =
        found != world_.objects.end() && static_cast<ObjectType>(found->second->type) == ObjectType::weapon;
    return is_weapon ? position == wielded_position : position != held_position;
  }

  std::optional<std::string> gift(Vnum object, bool is_equipped) const {
    if (!has(world_.objects, object, "object")) return std::nullopt;
    if (!holder_)
      return skip("that give to a mobile who is not loaded",
                  fmt::format("{} names object {}", reset_->command, object));
    return spawn(is_equipped ? "spawn_equipped" : "spawn", object_name(object), mobile_name(*holder_));
  }

  std::optional<std::string> door(Vnum room, int direction, int state) const {
    if (!has(world_.rooms, room, "room")) return std::nullopt;
    const Exit* exit = exit_toward(*world_.rooms.at(room), direction);
    const std::string detail = fmt::format("D{} of room {}", direction, room);
    if (exit == nullptr || !exit->has_door()) return skip("whose door does not exist", detail);
    if (entry_of(door_steps, state).empty()) return skip("that give a door an unknown state", detail);
    return fmt::format("[{}, {}]", door_steps.at(state), door_name(room, direction));
  }

  const Catalogue& world_;
  const Reset* reset_ = nullptr;
  std::optional<Vnum> holder_;  // the mobile of the last M
};

}  // namespace

std::string zone_source(const Zone& zone, const Catalogue& world) {
  const std::string name = world.line(zone.name);
  Block block(fmt::format("entity {} is zone", zone_name(zone.vnum)));
  block.add_text("name", name);
  block.add("reset_every", zone.mode == 0 ? "nil" : fmt::format("{} * 60", std::max(zone.minutes, 1)));
  if (zone.mode == 1) block.add("resets_only_when_empty", "true");

  StepWriter writer(world);
  std::vector<std::string> steps;
  for (const Reset& reset : zone.resets) {
    if (auto step = writer.step_for(reset)) steps.push_back(std::move(*step));
  }
  block.add_column("resets", steps);
  world.report.imported(Part::resets, static_cast<int>(steps.size()));
  world.report.imported(Part::zones);

  std::string heading = fmt::format("// Zone {}: {}\n", zone.vnum, without_styles(name));
  if (const std::string builders = without_styles(world.line(zone.builders)); !builders.empty())
    heading += fmt::format("// Built by {}\n", builders);
  return heading + block.source();
}

}  // namespace ilk::circle
