#include "server/console/help.hpp"

#include "functions/syntax/lexer.hpp"
#include "functions/text/pieces.hpp"
#include "functions/text/unicode.hpp"
#include "functions/value/show.hpp"
#include "server/console/why.hpp"

namespace ilk {
namespace {

constexpr std::size_t help_width = 100;
constexpr std::size_t most_definitions_listed = 40;

constexpr std::string_view introduction =
    R"(Type an expression to see its value, or a statement, declaration or definition to make it so.
Each entry happens whole or not at all. Tab completes names, and Ctrl-D leaves.
  all(entity)               let x = create(thing)     x.name = "lamp"
  atom torch is thing       <weight torch>: 2         forget <weight torch>
)";

constexpr auto word_helps = std::to_array<WordHelp>({
    {"actor", "actor", "Whoever is acting, such as the player who typed the command. In a timer it is nil."},
    {"await", "await f(x…)", "Waits until that call has ended, while the game goes on, and gives its value."},
    {"fail", "fail text",
     "Refuses: all that the command or the `try` has done is undone. A player is shown the text."},
    {"failure", "failure", "The text of the last `fail`."},
    {"forget", "forget <f x>", "Removes the definition with that pattern."},
    {"next", "next()",
     "Runs the next best definition of this call, with the same arguments or with those given."},
    {"try", "try statement", "Gives true; or, after a `fail`, undoes the statement and gives false."},
});

std::vector<std::string_view> topics_of(const Library& library) {
  std::vector<std::string_view> topics;
  for (const Library::Help& help : library.help()) {
    if (std::ranges::count(topics, help.topic) == 0) topics.emplace_back(help.topic);
  }
  return topics;
}

std::string overview(const Library& library, std::span<const Console::Command> commands) {
  std::string text = fmt::format("{}\nCommands\n", introduction);
  for (const Console::Command& command : commands)
    text += fmt::format("  {:<23} {}\n", command.usage, command.help);
  for (const std::string_view topic : topics_of(library)) {
    text += fmt::format("\n{}\n ", topic);
    for (const Library::Help& help : library.help()) {
      if (help.topic != topic) continue;
      if (text.size() - text.rfind('\n') + help.name.size() > help_width) text += "\n ";
      text += " " + help.name;
    }
  }
  return text;
}

std::string about_atom(Runtime& runtime, Atom& atom) {
  std::string text;
  if (const Value value = &atom; atom.is_declared() && !value.is_nil()) {
    const std::string_view what = atom.is_aspect()                ? "an aspect"
                                  : atom.role == Atom::Role::kind ? "a kind"
                                                                  : "an entity";
    const Names::Origin origin = runtime.names.origin(atom);
    text = fmt::format("{} is {} ({}), with the ancestry {}\n", atom.name, what,
                       runtime.sources.file_and_line(origin.package == Names::built_in ? 0 : origin.at),
                       to_source(list_of(ancestry_of(runtime.shapes, value).order())));
  }
  std::vector<const Definition*> definitions = runtime.table.reachable(atom);
  std::erase_if(definitions, [](const Definition* definition) { return definition->at == 0; });
  for (const Definition* definition :
       std::span(definitions).first(std::min(definitions.size(), most_definitions_listed))) {
    const Field* field = definition->is_default ? runtime.table.field(definition->function()) : nullptr;
    text += fmt::format("  {}{}{}  {}\n", field != nullptr ? "field " : "", definition->pattern_text(true),
                        field != nullptr ? ": " + field->type.text() : "",
                        place_of_definition(runtime, *definition));
    text += comment_on(runtime.sources, definition->at, "    ");
  }
  if (definitions.size() > most_definitions_listed)
    text += fmt::format("  … and {} more\n", definitions.size() - most_definitions_listed);
  return text;
}

}  // namespace

const WordHelp* help_on_word(std::string_view name) {
  const auto* found = std::ranges::find(word_helps, name, &WordHelp::name);
  return found != word_helps.end() ? found : nullptr;
}

std::string comment_on(const Sources& sources, Location at, std::string_view indent) {
  std::string comment;
  Sources::Position place = sources.locate(at);
  if (place.after.find("//") != std::string_view::npos) {
    Source scratch;
    const std::vector<Token> tokens = tokenize(place.after, scratch, scratch.kept);
    const std::string_view rest =
        trim(place.after.substr(tokens.size() > 1 ? tokens.end()[-2].end_offset : 0));
    if (rest.starts_with("//")) comment = fmt::format("{}{}\n", indent, sanitize(rest));
  }
  while (place.line > 1) {
    at -= place.before.size() + 1;
    place = sources.locate(at);
    const std::string_view line = trim(place.before);
    if (!line.starts_with("//")) break;
    comment.insert(0, fmt::format("{}{}\n", indent, sanitize(line)));
  }
  return comment;
}

std::string help_text(Runtime& runtime, std::span<const Console::Command> commands, std::string_view name) {
  if (name.empty()) return overview(runtime.library, commands);
  std::string text;
  for (const Console::Command& command : commands) {
    if (first_word(command.usage) == name) text += fmt::format("{}\n  {}\n", command.usage, command.help);
  }
  if (const WordHelp* word = help_on_word(name)) text += fmt::format("{}\n  {}\n", word->usage, word->text);
  Atom* atom = runtime.names.find(name, runtime.names.top());
  for (const Library::Help& help : runtime.library.help()) {
    if (help.name == name && atom == &runtime.atom(name))
      text += fmt::format("{}\n  {}\n", help.usage, help.text);
  }
  if (atom != nullptr) text += about_atom(runtime, *atom);
  if (text.empty())
    refuse("there is no help for `{}`{}", name, runtime.names.hint(name, Atom::Role::function));
  return text;
}

std::string built_in_reference(const Library& library) {
  std::string page =
      "# Built-ins\n\n"
      "These are definitions in the same table as a world's own, which can add to them or replace them.\n"
      "Those that only act give nil. A name marked † yields: a world that declares or defines it has it to\n"
      "itself, while the packages that it uses keep the built-in. `help NAME` in the console prints the\n"
      "same text, and `ilk reference` prints this page.\n";
  for (const std::string_view topic : topics_of(library)) {
    page += fmt::format("\n## {}\n\n| call | what it does |\n|---|---|\n", topic);
    for (const Library::Help& help : library.help()) {
      if (help.topic == topic)
        page += fmt::format("| `{}`{} | {} |\n", help.usage, help.yields ? " †" : "", help.text);
    }
  }
  return page;
}

}  // namespace ilk
