#include "server/lsp/navigation.hpp"

#include "functions/text/pieces.hpp"
#include "functions/text/unicode.hpp"
#include "functions/value/show.hpp"
#include "server/console/help.hpp"
#include "world/files/files.hpp"

namespace ilk::lsp {
namespace {

constexpr std::size_t most_definitions_shown = 12;

// Ranking them compares each with every other.
constexpr std::size_t most_ranked_exactly = 200;

// The least specific arguments that it takes, unless it asks for two things of one.
std::vector<Value> arguments_for(const Definition& definition) {
  std::vector<Value> arguments;
  for (const Term& term : definition.terms) {
    if (term.position > arguments.size()) arguments.push_back(term.value());
  }
  return arguments;
}

// With no call to go by, the more specific comes first. Wherever the real ranking can tell two apart, by the
// arguments that one of them asks for, it decides.
std::vector<const Definition*> in_rank_order(Runtime& runtime, Atom& function) {
  const auto weight_of = [&](const Definition* definition) {
    std::vector<std::size_t> weights(max_arity + 1);
    for (const Term& term : definition->terms) {
      weights[term.position] += term.is_entity()
                                    ? std::size_t{1} << 40U
                                    : (term.atom()->is_aspect() ? std::size_t{1} << 20U : 0) +
                                          runtime.hierarchy.ancestry(*term.atom()).order().size();
    }
    return std::tuple(!definition->is_default, weights, definition->package, definition->is_also,
                      (definition->is_also ? 1 : -1) * std::int64_t{definition->sequence});
  };
  std::multimap<decltype(weight_of(nullptr)), const Definition*, std::greater<>> weighed;
  for (const Definition* definition : runtime.table.reachable(function))
    weighed.emplace(weight_of(definition), definition);
  std::vector<const Definition*> ranked;
  for (const auto& [weight, definition] : weighed) {
    auto place = ranked.end();
    if (weighed.size() <= most_ranked_exactly) {
      const std::vector<Value> arguments = arguments_for(*definition);
      const Ranking ranking(runtime.table, function, arguments);
      place = std::ranges::find_if(ranked, [&, own = definition](const Definition* other) {
        return ranking.applies(*own) && ranking.applies(*other) && ranking.judge(*own, *other).first_wins;
      });
    }
    ranked.insert(place, definition);
  }
  return ranked;
}

std::string as_code(std::string_view code) { return fmt::format("```ilk\n{}```\n", sanitize(code, true)); }

std::string comment_at(const Project& project, Location at) {
  return project.file_at(at) != nullptr ? comment_on(project.runtime().sources, at) : "";
}

std::string about_declaration(const Project& project, Atom& atom) {
  Runtime& runtime = project.runtime();
  const Value value = &atom;
  if (!atom.is_declared() || value.is_nil()) return "";
  std::vector<std::string_view> ancestry;
  for (const Atom* ancestor : ancestry_of(runtime.shapes, value).order()) {
    if (ancestor != &atom) ancestry.emplace_back(ancestor->name);
  }
  const std::string_view form = atom.is_aspect()                ? "aspect"
                                : atom.role == Atom::Role::kind ? "atom"
                                                                : "entity";
  return as_code(
             fmt::format("{}{} {}\n", comment_at(project, runtime.names.origin(atom).at), form, atom.name)) +
         (ancestry.empty() ? "" : fmt::format("Ancestry: `{}`\n", fmt::join(ancestry, "`, `")));
}

std::string about_definitions(const Project& project, Atom& atom) {
  std::string code;
  const Field* field = project.runtime().table.field(atom);
  if (field != nullptr) {
    const Definition& declared = *field->declaration;
    code = fmt::format("{}{}field {}{}{}\n", comment_at(project, declared.at),
                       field->is_transient ? "transient " : "", declared.pattern_text(),
                       field->type.atom != nullptr ? ": " + field->type.text() : "",
                       declared.body.constant.is_nil() ? "" : " = " + brief(declared.body.constant));
  }
  std::vector<const Definition*> definitions = in_rank_order(project.runtime(), atom);
  std::erase_if(definitions, [&](const Definition* one) {
    return project.file_at(one->at) == nullptr || (field != nullptr && one->body.code() == nullptr) ||
           &one->function() != &atom;
  });
  const std::size_t count = definitions.size();
  // Things' own values would crowd out the rules.
  if (count > most_definitions_shown)
    std::erase_if(definitions, [](const Definition* one) {
      return one->anchor() != nullptr && one->body.code() == nullptr;
    });
  definitions.resize(std::min(definitions.size(), most_definitions_shown));
  for (const Definition* one : definitions)
    code += fmt::format("{}{}\n", comment_at(project, one->at), one->pattern_text(true));
  if (count > definitions.size()) code += fmt::format("// … and {} more\n", count - definitions.size());
  return code.empty() ? "" : as_code(code);
}

std::vector<const ParsedFile*> files_of_package(const Project& project, std::string_view name) {
  std::vector<const ParsedFile*> files;
  for (const Project::Member& member : project.members()) {
    if (project.runtime().names.packages()[member.package].name == name) files.push_back(member.file);
  }
  return files;
}

// The first paragraph of its README.
std::string about_package(const Project& project, std::string_view name) {
  for (const ParsedFile* file : files_of_package(project, name)) {
    const std::filesystem::path page = file->path.parent_path() / "README.md";
    if (!is_regular_file(page)) continue;
    const std::string text = sanitize(read_file(page), true);
    std::string paragraph;
    for (std::string_view rest = text; !rest.empty();) {
      const std::string_view line = trim(take_until('\n', rest));
      if (line.empty() && !paragraph.empty()) break;
      if (!line.empty() && !line.starts_with('#')) paragraph.append(line) += '\n';
    }
    return fmt::format("{}\n[README.md]({})\n", paragraph, uri_of(page));
  }
  return "";
}

std::string heading_of(const Pattern& pattern) {
  return sanitize(pattern.source.empty() ? pattern.function().text : pattern.source);
}

}  // namespace

std::string hover_text(const Project& project, const Subject& subject) {
  Runtime& runtime = project.runtime();
  if (subject.is_package) return about_package(project, subject.name);
  if (subject.local != 0) {
    const Sources::Position place = runtime.sources.locate(subject.local);
    constexpr std::size_t longest = 200;
    const std::string line = fmt::format("{}{}", place.before, place.after);
    return fmt::format("`{}` is a local, from line {}\n{}", subject.name, place.line,
                       line.size() > longest ? "" : as_code(fmt::format("{}\n", trim(line))));
  }
  std::vector<std::string> parts;
  for (const Library::Help& help : runtime.library.help()) {
    if (help.name == subject.name && subject.atom == runtime.names.find(help.name, Names::built_in))
      parts.push_back(as_code(help.usage + '\n') + help.text + '\n');
  }
  if (subject.atom != nullptr) {
    parts.push_back(about_declaration(project, *subject.atom));
    parts.push_back(about_definitions(project, *subject.atom));
  }
  std::erase(parts, "");
  if (const WordHelp* word = help_on_word(subject.name); word != nullptr && parts.empty())
    return fmt::format("{}{}\n", as_code(fmt::format("{}\n", word->usage)), word->text);
  return fmt::format("{}", fmt::join(parts, "\n"));
}

std::vector<Place> definitions_of(const Project& project, const Subject& subject) {
  std::vector<Place> places;
  std::set<Location> added;
  const auto add = [&](Location at) {
    const ParsedFile* file = project.file_at(at);
    if (file != nullptr && added.insert(at).second) places.push_back(file->place_of_token(at));
  };
  if (subject.is_package) {
    for (const ParsedFile* file : files_of_package(project, subject.name)) places.push_back({file->path});
  }
  add(subject.local);
  if (subject.atom == nullptr) return places;
  Runtime& runtime = project.runtime();
  const Field* field = runtime.table.field(*subject.atom);
  add(runtime.names.origin(*subject.atom).at);
  if (field != nullptr) add(field->declaration->at);
  for (const Definition* definition : in_rank_order(runtime, *subject.atom)) {
    // Each thing's value of a field is a reference to it, and would bury the declaration.
    if (field == nullptr || definition->body.code() != nullptr) add(definition->at);
  }
  return places;
}

std::vector<Place> references_to(const Project& project, const Subject& subject, bool with_declaration,
                                 const Project::Member* only) {
  std::map<std::pair<const Project::Member*, Location>, Place> found;
  each_mention_of(project, subject, only, [&](const Project::Member& member, const Mention& mention) {
    if (with_declaration || mention.role != Mention::Role::declares)
      found.try_emplace({&member, mention.at}, member.file->place_of_name(mention.at));
  });
  std::vector<Place> places;
  places.reserve(found.size());
  for (auto& [order, place] : found) places.push_back(std::move(place));
  return places;
}

std::vector<Symbol> symbols_in(const ParsedFile& file, std::string_view wanted) {
  std::map<Location, Symbol> found;
  const auto is_wanted = [&](const Name& name) { return name.text.find(wanted) != std::string_view::npos; };
  for (const AtomDeclaration& atom : file.module.atoms) {
    using Form = AtomDeclaration::Form;
    if (atom.form == Form::extend || !is_wanted(atom.name)) continue;
    const SymbolKind kind = atom.form == Form::atom     ? SymbolKind::kind
                            : atom.form == Form::aspect ? SymbolKind::aspect
                                                        : SymbolKind::entity;
    found.try_emplace(atom.name.at,
                      Symbol{std::string(atom.name.text), kind, file.place_of_name(atom.name.at)});
  }
  const auto add = [&](const Pattern& pattern, std::string name, SymbolKind kind) {
    if (is_wanted(pattern.function()))
      found.try_emplace(pattern.at, Symbol{std::move(name), kind, file.place_of_token(pattern.at)});
  };
  for (const FieldDeclaration& field : file.module.fields)
    add(field.definition.pattern, std::string(field.definition.pattern.function().text), SymbolKind::field);
  for (const DefinitionDeclaration* rule : file.rules)
    add(rule->pattern, heading_of(rule->pattern), SymbolKind::function);
  std::vector<Symbol> symbols;
  symbols.reserve(found.size());
  for (auto& [at, symbol] : found) symbols.push_back(std::move(symbol));
  return symbols;
}

}  // namespace ilk::lsp
