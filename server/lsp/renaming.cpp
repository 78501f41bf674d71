#include "server/lsp/renaming.hpp"

#include "functions/syntax/lexer.hpp"
#include "functions/text/unicode.hpp"
#include "server/lsp/navigation.hpp"

namespace ilk::lsp {
namespace {

// A package that ilk brings, unless it is the one that is being edited.
bool is_bundled(const Project& project, const ParsedFile& file) {
  return !is_within(file.path, project.home) &&
         is_within(identity_of(file.path), identity_of(project.packages));
}

void require_free(const Project& project, const Subject& subject, const std::string& name) {
  if (!is_name(name)) refuse("\"{}\" is not a name: a name is letters, digits and _, and no keyword", name);
  if (name == "actor" || name == "failure" || name == "next" || name == "self")
    refuse("`{}` is part of the language", name);
  if (subject.local == 0 && !project.runtime().names.meanings(name).empty())
    refuse("there is a `{}` already", name);
  const auto refuse_clash = [&](const Mention& mention) {
    refuse("the two would be confused with each other at {}; choose another name than `{}`",
           project.runtime().sources.file_and_line(mention.at), name);
  };
  const Project::Member* own = nullptr;
  each_mention_of(project, subject, nullptr, [&](const Project::Member& member, const Mention& mention) {
    own = &member;
    if (std::ranges::count(mention.locals, name, &Name::text) > 0) refuse_clash(mention);
  });
  if (subject.local == 0 || own == nullptr) return;
  each_mention(project, *own, [&](const Mention& mention) {
    if (mention.name == name && std::ranges::count(mention.locals, subject.local, &Name::at) > 0)
      refuse_clash(mention);
  });
}

std::string_view line_end_of(const ParsedFile& file) {
  return file.source.text.find("\r\n") != std::string::npos ? "\r\n" : "\n";
}

Edit line_in_ilk(const ParsedFile& file, std::string_view from, std::string_view to) {
  const std::string_view text = trim(file.source.text);
  const bool follows_another = text.substr(text.rfind('\n') + 1).starts_with("rename ");
  const std::string_view line_end = line_end_of(file);
  const Location end = file.source.start + file.source.size;
  return {file.place_of(end, end),
          fmt::format("{}{}rename {} to {}{}", file.source.text.ends_with('\n') ? "" : line_end,
                      follows_another ? "" : line_end, from, to, line_end)};
}

Edit line_in_json(const ParsedFile& file, std::string_view from, std::string_view to) {
  const auto value_of = [](const Json& object, std::string_view key) -> const Json* {
    for (std::size_t i = 0; object.is_object() && i < object.items.size(); i += 2) {
      if (to_lower(trim(object.items[i].scalar.as_string())) == key) return &object.items[i + 1];
    }
    return nullptr;
  };
  const auto first_in = [&](const Json& object, const std::string& entry) {
    return Edit{file.place_of(object.at + 1, object.at + 1), entry + (object.items.empty() ? "" : ",")};
  };
  Diagnostics none;
  const Json root = parse_json(file.source, none).value();
  const std::string entry = fmt::format(R"("{}": "{}")", from, to);
  const Json* renames = value_of(root, "rename");
  if (renames == nullptr)
    return first_in(root, fmt::format(R"({}  "rename": {{{}}})", line_end_of(file), entry));
  // It has been renamed before, and back again.
  if (const Json* earlier = value_of(*renames, from))
    return {file.place_of_name(earlier->at), std::string(to)};
  Edit edit = first_in(*renames, entry);
  if (!renames->items.empty() && renames->items[0].at == renames->at + 1) edit.text += ' ';
  return edit;
}

}  // namespace

void require_renameable(const Project& project, const Subject& subject) {
  for (const Project::Member& member : project.members()) {
    const bool matters = subject.local == 0 || member.file == project.file_at(subject.local);
    if (matters && member.file->mistakes.has_errors()) {
      refuse("first mend the mistake at {}, which may hide a use of `{}`",
             project.runtime().sources.file_and_line(member.file->mistakes.items().front().at), subject.name);
    }
  }
  if (!subject.is_mentioned) refuse("there is no name here");
  if (subject.local != 0) {
    if (subject.name == "self") refuse("`self` is part of the language");
    return;
  }
  if (subject.atom == nullptr) refuse("nothing declares `{}`", subject.name);
  const Names& names = project.runtime().names;
  const auto is_its_help = [&](const Library::Help& help) {
    return help.name == subject.name && names.find(help.name, Names::built_in) == subject.atom;
  };
  if (names.owner(*subject.atom) == Names::built_in ||
      std::ranges::any_of(project.runtime().library.help(), is_its_help))
    refuse("`{}` is built in", subject.name);
  each_mention_of(project, subject, nullptr, [&](const Project::Member& member, const Mention&) {
    if (is_bundled(project, *member.file))
      refuse("`{}` belongs to the package `{}`, which comes with ilk", subject.name,
             names.packages()[member.package].name);
  });
}

std::vector<Edit> edits_to_rename(const Project& project, const Subject& subject, std::string_view new_name) {
  require_renameable(project, subject);
  new_name = trim(new_name);
  const std::string name = to_lower(new_name);
  std::vector<Edit> edits;
  if (name != subject.name) require_free(project, subject, name);
  for (Place& place : references_to(project, subject, true))
    edits.push_back({std::move(place), std::string(new_name)});
  if (subject.local != 0 || name == subject.name) return edits;

  const ParsedFile* home = nullptr;
  Mention::Role strongest{};
  each_mention_of(project, subject, nullptr, [&](const Project::Member& member, const Mention& mention) {
    if (home != nullptr && mention.role <= strongest) return;
    home = member.file;
    strongest = mention.role;
  });
  edits.push_back(home->is_json() ? line_in_json(*home, subject.name, name)
                                  : line_in_ilk(*home, subject.name, name));
  return edits;
}

}  // namespace ilk::lsp
