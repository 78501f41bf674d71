#include "server/console/console.hpp"

#include "functions/text/pieces.hpp"
#include "functions/text/unicode.hpp"
#include "server/console/call_tree.hpp"
#include "server/console/callers.hpp"
#include "server/console/help.hpp"
#include "server/console/why.hpp"

namespace ilk {

Console::Console(World& world) {
  rebind(world);
  add_command(
      {"help [NAME]", "Lists the commands and built-ins, or tells of one name.",
       [this](std::string_view name) { return help_text(world_->runtime, commands_, to_lower(name)); }});
  add_command({"why f(x)", "Lists the definitions that apply to a call, best first, and says what decided.",
               [this](std::string_view call) {
                 std::string explanation;
                 const Outcome outcome = entries_->inspect_call(call, [&](Atom& function, Args arguments) {
                   explanation = explain_ranking(world_->runtime, function, arguments);
                 });
                 if (!outcome) throw Error(outcome.summary());
                 return explanation;
               }});
  add_command({"callers F", "Lists the definitions that call, assign or name F.",
               [this](std::string_view name) { return list_callers(world_->runtime, to_lower(name)); }});
  add_command(
      {"trace ENTRY", "Runs an entry, and draws each call that it makes, with its result and writes."});
  add_command({"changes",
               "Lists the console's declarations and definitions. `forget` before one takes it back.",
               [this](std::string_view rest) {
                 if (!rest.empty()) refuse("`changes` takes nothing after it");
                 std::string lines;
                 for (const auto& [id, item] : world_->console.items()) {
                   if (item.is_listed()) lines.append(item.declaration.source) += '\n';
                 }
                 return lines.empty() ? "The console has declared and defined nothing." : lines;
               }});
  add_command({"paused", "Lists the paused definitions, and the repeating timers that an error ended.",
               [this](std::string_view rest) {
                 if (!rest.empty()) refuse("`paused` takes nothing after it");
                 const std::string lines = world_->clock.report_stopped();
                 return lines.empty() ? "Nothing is paused." : lines;
               }});
  add_command({"resume [F]", "Starts those of one function again, or all.", [this](std::string_view rest) {
                 const std::string name = to_lower(rest);
                 const Names& names = world_->runtime.names;
                 if (!name.empty() && names.meanings(name).empty())
                   refuse("there is no function `{}`{}", name, names.hint(name, Atom::Role::function));
                 return world_->clock.resume(name);
               }});
}

void Console::rebind(World& world) {
  world_ = &world;
  const std::unique_ptr<EntryRunner> earlier = std::exchange(entries_, std::make_unique<EntryRunner>(world));
  if (earlier) entries_->take_variables_from(*earlier);
}

// `kick ann` is a command, but `kick(x)` and `kick == f` are about a world's own verb.
const Console::Command* Console::command_for(std::string_view entry) const {
  std::string_view rest = entry;
  const std::string word = to_lower(take_first_word(rest));
  const bool goes_on_as_code = rest.find_first_of("=!<>+*%(") == 0 || first_word(rest) == "is";
  if (goes_on_as_code || (entries_->variables.contains(word) && (rest.empty() || rest.starts_with("- "))))
    return nullptr;
  const auto found =
      std::ranges::find(commands_, word, [](const Command& command) { return first_word(command.usage); });
  return found == commands_.end() ? nullptr : &*found;
}

bool Console::is_unfinished(std::string_view entry) {
  const Command* command = command_for(entry);
  if (command == nullptr) return entries_->is_unfinished(entry);
  take_first_word(entry);
  return !command->run && entries_->is_unfinished(entry);
}

Console::Reply Console::reply_of(const std::function<std::string()>& command) try {
  std::string output = command();
  while (output.ends_with('\n')) output.pop_back();
  return {std::move(output)};
} catch (const Error& error) {
  return {{}, on_one_line(error.what()), error.trace, false};
}

Console::Reply Console::run(std::string_view entry) {
  entry = trim(entry);
  if (const Command* command = command_for(entry)) {
    take_first_word(entry);
    return command->run ? reply_of([&] { return command->run(entry); }) : trace(entry);
  }
  return run_entry(entry);
}

Console::Reply Console::trace(std::string_view entry) {
  if (entry.empty()) return {{}, "write `trace` and an entry, as in `trace len(all(entity))`", {}, false};
  CallTree tree(world_->runtime);
  Reply reply = run_entry(entry);
  reply.output.insert(0, tree.finish());
  if (reply.output.ends_with('\n')) reply.output.pop_back();
  return reply;
}

Console::Reply Console::run_entry(std::string_view entry) {
  auto [outcome, value] = entries_->run(entry);
  if (outcome) return {std::move(value)};
  const std::string summary = outcome.summary();
  return {{}, summary.empty() ? "failed" : on_one_line(summary), std::move(outcome.trace), outcome.steps > 0};
}

std::vector<std::string> Console::completions(std::string_view prefix) {
  const std::string wanted = to_lower(prefix);
  std::set<std::string> found;
  const auto offer = [&](std::string_view name) {
    if (name.starts_with(wanted) && (!name.starts_with('_') || !wanted.empty())) found.emplace(name);
  };
  for (const Atom& atom : world_->runtime.hierarchy.atoms()) {
    if (atom.role >= Atom::Role::function) offer(atom.name);
  }
  for (const auto& [name, value] : entries_->variables) offer(name);
  for (const Command& command : commands_) offer(first_word(command.usage));
  for (const char* word : {"atom", "aspect", "extend", "field", "transient", "forget", "actor", "failure"})
    offer(word);
  return {found.begin(), found.end()};
}

}  // namespace ilk
