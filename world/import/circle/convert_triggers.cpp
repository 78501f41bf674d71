// A trigger is a kind that says when it runs, and a definition that is its script.
#include <fmt/format.h>

#include <algorithm>

#include "functions/text/style.hpp"
#include "functions/text/unicode.hpp"
#include "world/import/circle/colour.hpp"
#include "world/import/circle/convert.hpp"
#include "world/import/dg/translator.hpp"

namespace ilk::circle {
namespace {

// By owner, and then by flag.
constexpr std::array<std::array<std::string_view, 21>, 3> events{{
    {"unattended",   "at_random", "on_command", "on_speech", "on_act",    "on_death", "on_greet",
     "on_greet_all", "on_entry",  "on_receive", "on_fight",  "on_wounds", "on_bribe", "on_load",
     "on_memory",    "on_cast",   "on_leave",   "on_door",   "",          "on_hour",  "on_damage"},
    {"unattended", "at_random", "on_command", "", "",           "on_timer", "on_get",
     "on_drop",    "on_give",   "on_wear",    "", "on_remove",  "",         "on_load",
     "",           "on_cast",   "on_leave",   "", "on_consume", "on_hour"},
    {"unattended", "at_random", "on_command", "on_speech", "",         "on_reset", "on_enter",
     "on_drop",    "",          "",           "",          "",         "",         "",
     "",           "on_cast",   "on_leave",   "on_door",   "on_login", "on_hour"},
}};

constexpr std::array<std::string_view, 3> command_reaches{"in_use", "carried", "lying"};

// The one number of a trigger means something else for each event.
void add_conditions(Declaration& declared, const Trigger& trigger, const Catalogue& world) {
  std::map<std::string_view, Datum> conditions;
  const Datum phrase = Datum::text(to_lower(without_styles(world.line(trigger.phrase))));
  for (const std::string& event : declared.parents) {
    if (event == "on_command" || event == "on_speech" || event == "on_act") {
      conditions["phrase"] = phrase;
      if (event != "on_command" && trigger.number != 0) conditions["takes_any_word"] = Datum::name("true");
      if (event != "on_command" || trigger.owner != 1) continue;
      Datum reaches = flag_names({static_cast<std::uint32_t>(trigger.number)}, command_reaches);
      for (Datum& reach : reaches.parts) reach.form = Datum::Form::text;
      conditions["works_while"] = reaches;
    } else if (event == "on_wounds" || event == "on_bribe" || event == "on_hour") {
      conditions["threshold"] = Datum::number(trigger.number);
    } else if (!has_keyword({"trigger", "unattended", "on_wear", "on_remove", "on_timer", "on_consume"},
                            event) &&
               trigger.number < 100) {
      conditions["odds"] = Datum::number(trigger.number);
    }
  }
  for (auto& [property, value] : conditions) declared.set(property, std::move(value));
}

dg::Setting setting_of(const Catalogue& world) {
  dg::Setting setting;
  setting.name_of = [&world](dg::Sort sort, int vnum) -> std::string {
    if (sort == dg::Sort::room) return world.rooms.contains(vnum) ? room_name(vnum) : "";
    if (sort == dg::Sort::mobile) return world.mobiles.contains(vnum) ? mobile_name(vnum) : "";
    if (sort == dg::Sort::object) return world.objects.contains(vnum) ? object_name(vnum) : "";
    return world.triggers.contains(vnum) ? trigger_name(vnum) : "";
  };
  setting.styled = [](std::string_view text) { return with_styles(text, true); };
  for (const auto& [vnum, trigger] : world.triggers) dg::note_shared_variables(trigger->script, setting);
  return setting;
}

}  // namespace

std::map<Vnum, Declaration> translated_triggers(const Catalogue& world) {
  const dg::Setting setting = setting_of(world);
  std::map<Vnum, Declaration> translated;
  for (const auto& [vnum, trigger] : world.triggers) {
    Declaration& declared = translated[vnum] = {.name = trigger_name(vnum)};
    const auto table = entry_of(events, trigger->owner);
    add_flags(declared, trigger->events, table);
    if (declared.parents.empty()) declared.is_also("trigger");
    declared.add_text("name", world.line(trigger->name));
    add_conditions(declared, *trigger, world);

    const auto owner = static_cast<dg::Sort>(std::clamp(trigger->owner, 0, 2));
    const dg::Translation script = dg::translate(declared.name, trigger->script, owner, setting);
    const auto origin_of = [&, trigger = trigger](const dg::Remark& remark) {
      return Origin{trigger->origin.file, trigger->first_line + remark.line};
    };
    if (script.failure) {
      world.report.skipped(Part::triggers, script.failure->cause, origin_of(*script.failure), declared.name);
      continue;
    }
    for (const dg::Remark& remark : script.remarks)
      world.report.left_out(remark.cause, origin_of(remark),
                            fmt::format("{}: {}", declared.name, sanitize(remark.detail)));
    for (const std::string& goal : script.leads_to) world.link(declared.name, goal);
    declared.script = script.source;
    world.report.imported(Part::triggers);
  }
  return translated;
}

void add_triggers(Declaration& owner, const Record& record, const Catalogue& world) {
  std::vector<std::string> names;
  for (const Vnum vnum : record.triggers) {
    if (!world.triggers.contains(vnum)) {
      world.report.left_out("uses of triggers that do not exist", record.origin,
                            fmt::format("{} has trigger {}", owner.name, vnum));
      continue;
    }
    names.push_back(trigger_name(vnum));
    world.link(owner.name, names.back());
  }
  if (!names.empty()) owner.is_also("scripted");
  owner.add_some("triggers", Datum::names(names));
}

}  // namespace ilk::circle
