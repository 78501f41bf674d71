// A zone and its resets. Circle chains a reset to the one before by a flag; a step of the package `zones`
// names the kind that holds it instead, and so needs none.
#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "functions/text/unicode.hpp"
#include "world/import/circle/convert.hpp"
#include "world/import/circle/vocabulary.hpp"

namespace ilk::circle {
namespace {

constexpr int wielded_position = 16;
constexpr int held_position = 17;
constexpr std::array<std::string_view, 3> door_steps{"open_door", "close_door", "lock_door"};

class StepWriter {
 public:
  explicit StepWriter(const Catalogue& world) : world_(world) {}

  // Gives nothing, and reports why, for a reset that could never run.
  std::optional<Datum> step_for(const Reset& reset) {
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
        return Datum::names({"purge", object_name(second), room_name(first)});
      case 'D': return door(first, second, third);
      case 'T':
        if (!has(world_.triggers, second, "trigger")) return std::nullopt;
        return script_step("attach_trigger", {Datum::name(trigger_name(second))});
      case 'V': {
        const std::string_view variable = reset.variable;
        const auto gap = std::min(variable.find_first_of(" \t"), variable.size());
        return script_step("set_variable", {Datum::text(to_lower(world_.line(variable.substr(0, gap)))),
                                            Datum::text(world_.line(variable.substr(gap)))});
      }
      default: return skip("of an unknown kind", sanitize(std::string(1, reset.command)));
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

  Datum spawn(const std::string& how, const std::string& kind, const std::string& place) {
    world_.link(place, kind);
    last_spawned_[reset_->command == 'M' ? 0 : 1] = {kind, place};
    return Datum::names({how, kind, place, std::to_string(reset_->arguments[1])});
  }

  // T and V are for a room, or for the mobile or object of the last step that made one.
  std::optional<Datum> script_step(const std::string& how, const std::vector<Datum>& details) const {
    const auto [owner, number, room] = reset_->arguments;
    if (world_.triggers.empty()) return skip("for scripts, where there are none", how);
    const bool is_for_room = owner != 0 && owner != 1;
    if (is_for_room && !has(world_.rooms, room, "room")) return std::nullopt;
    const auto [kind, place] =
        is_for_room ? std::pair{room_name(room), room_name(room)} : last_spawned_.at(owner);
    if (kind.empty()) return skip("for a thing that is not loaded", how);
    if (reset_->command == 'T') world_.link(kind, trigger_name(number));
    Datum step = Datum::names({how, kind, place});
    step.parts.insert(step.parts.end(), details.begin(), details.end());
    return step;
  }

  // A weapon in the off hand is only carried.
  bool is_in_use(Vnum object, int position) const {
    const auto found = world_.objects.find(object);
    const bool is_weapon =
        found != world_.objects.end() && static_cast<ObjectType>(found->second->type) == ObjectType::weapon;
    if (is_weapon) return position == wielded_position;
    return position != held_position ||
           (found != world_.objects.end() && body_part_of(*found->second).name.empty());
  }

  std::optional<Datum> gift(Vnum object, bool is_equipped) {
    if (!has(world_.objects, object, "object")) return std::nullopt;
    if (!holder_)
      return skip("that give to a mobile who is not loaded",
                  fmt::format("{} names object {}", reset_->command, object));
    return spawn(is_equipped ? "spawn_equipped" : "spawn", object_name(object), mobile_name(*holder_));
  }

  std::optional<Datum> door(Vnum room, int direction, int state) const {
    if (!has(world_.rooms, room, "room")) return std::nullopt;
    const Exit* exit = exit_toward(*world_.rooms.at(room), direction);
    const std::string detail = fmt::format("D{} of room {}", direction, room);
    if (exit == nullptr || !exit->has_door()) return skip("whose door does not exist", detail);
    if (entry_of(door_steps, state).empty()) return skip("that give a door an unknown state", detail);
    return Datum::names({std::string(door_steps.at(state)), door_name(room, direction)});
  }

  const Catalogue& world_;
  const Reset* reset_ = nullptr;
  std::optional<Vnum> holder_;  // the mobile of the last M

  // A mobile and an object, each with its place.
  std::array<std::pair<std::string, std::string>, 2> last_spawned_;
};

}  // namespace

Declaration zone_of(const Zone& zone, const Catalogue& world) {
  const std::string name = world.line(zone.name);
  auto block = Declaration::entity(zone_name(zone.vnum), "zone");
  block.add_text("name", name);
  block.add("reset_every", zone.mode == 0 ? "nil" : fmt::format("{} * 60", std::max(zone.minutes, 1)));
  if (zone.mode == 1) block.add("resets_only_when_empty", "true");

  StepWriter writer(world);
  std::vector<Datum> steps;
  for (const Reset& reset : zone.resets) {
    if (auto step = writer.step_for(reset)) steps.push_back(std::move(*step));
  }
  block.add_some("resets", Datum::list(steps));
  world.report.imported(Part::resets, static_cast<int>(steps.size()));
  world.report.imported(Part::zones);
  return block;
}

}  // namespace ilk::circle
