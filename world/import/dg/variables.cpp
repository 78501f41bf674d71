#include "world/import/dg/variables.hpp"

#include <fmt/format.h>

#include "functions/syntax/lexer.hpp"
#include "functions/text/unicode.hpp"
#include "world/import/writer.hpp"

namespace ilk::dg {
namespace {

// A body may have 500 locals and temporary values.
constexpr std::size_t most_locals = 200;

// What an event tells its trigger.
bool is_given(const std::string& name) {
  static const std::set<std::string_view> given{"actor",   "amount",    "arg",       "attacktype", "cmd",
                                                "command", "damage",    "direction", "object",     "speech",
                                                "spell",   "spellname", "target",    "time",       "victim"};
  return given.contains(name);
}

// Empty if ilk cannot spell it. A script runs with its owner as `actor`, so DG's is `who`.
std::string local_name(const std::string& name) {
  static const std::set<std::string_view> taken{"await", "failure", "in",   "me", "next",
                                                "once",  "t",       "text", "who"};
  if (name.empty() || name[0] < 'a' || name.ends_with('_') ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos)
    return "";
  if (name == "actor") return "who";
  for (const std::string_view prefix : {"dg_", "room_", "mob_", "obj_", "trigger_", "case_"}) {
    if (name.starts_with(prefix)) return name + "_";
  }
  return taken.contains(name) || !is_name(name) ? name + "_" : name;
}

std::string from_table(const std::string& name) {
  return fmt::format("dg_var(t, {})", areas::literal(sanitize(name)));
}

}  // namespace

std::string Variables::read(const std::string& name) {
  return uses_[name].is_local ? local_name(name) : from_table(name);
}

std::string Variables::assign(const std::string& name, const std::string& value, bool is_outermost) {
  Use& use = uses_.try_emplace(name, Use{.starts_outermost = is_outermost}).first->second;
  use.is_assigned = true;
  if (!use.is_local) return fmt::format("dg_set(t, {}, {})", areas::literal(sanitize(name)), value);
  const bool declares = use.starts_outermost && !std::exchange(use.is_declared, true);
  return fmt::format("{}{} = {}", declares ? "let " : "", local_name(name), value);
}

std::string Variables::unset(const std::string& name) {
  if (setting_.globals.contains(name) || setting_.remotes.contains(name)) note_computed_name();
  return uses_[name].is_local ? assign(name, R"("")", false)
                              : fmt::format("dg_unset(t, {})", areas::literal(sanitize(name)));
}

bool Variables::is_assigned(const std::string& name) const {
  return uses_.contains(name) && uses_.at(name).is_assigned;
}

void Variables::settle() {
  for (auto& [name, use] : uses_) {
    const bool is_private =
        !has_computed_names_ && uses_.size() <= most_locals && !setting_.globals.contains(name);
    use.is_local = !local_name(name).empty() &&
                   (use.is_assigned ? is_private : is_given(name) && !setting_.globals.contains(name));
  }
}

std::vector<std::string> Variables::declarations() const {
  std::vector<std::string> lines;
  for (const auto& [name, use] : uses_) {
    if (!use.is_local || use.starts_outermost) continue;
    const bool may_have_value = is_given(name) || setting_.remotes.contains(name) || name == "lastloaded";
    lines.push_back(
        fmt::format("let {} = {}", local_name(name), may_have_value ? from_table(name) : R"("")"));
  }
  return lines;
}

}  // namespace ilk::dg
