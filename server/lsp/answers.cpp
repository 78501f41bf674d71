#include "server/lsp/answers.hpp"

#include "functions/syntax/layout.hpp"
#include "functions/text/unicode.hpp"
#include "server/lsp/completion.hpp"
#include "server/lsp/navigation.hpp"
#include "server/lsp/renaming.hpp"
#include "world/files/files.hpp"

namespace ilk::lsp {
namespace {

constexpr std::size_t most_workspace_symbols = 1'000;

class Answerer {
 public:
  explicit Answerer(Workspace& workspace) : workspace_(workspace) {}

  bool answer(std::string_view method, const Message& parameters, Message& result) {
    using Method = Message (Answerer::*)(const Message&);
    static const std::map<std::string, Method, std::less<>> methods{
        {"textDocument/hover", &Answerer::hover},
        {"textDocument/definition", &Answerer::definition},
        {"textDocument/references", &Answerer::references},
        {"textDocument/documentHighlight", &Answerer::highlights},
        {"textDocument/documentSymbol", &Answerer::document_symbols},
        {"textDocument/completion", &Answerer::completion},
        {"textDocument/formatting", &Answerer::formatting},
        {"textDocument/prepareRename", &Answerer::prepare_rename},
        {"textDocument/rename", &Answerer::rename},
        {"workspace/symbol", &Answerer::workspace_symbols}};
    const auto found = methods.find(method);
    if (found != methods.end()) result = (this->*found->second)(parameters);
    return found != methods.end();
  }

 private:
  // What a request about one file is about.
  struct Target {
    Project* project = nullptr;
    const Project::Member* member = nullptr;
  };

  enum class Needs : std::uint8_t { names, every_definition, every_use };

  const std::string& uri_for(const std::filesystem::path& file) {
    if (latest_uri_.first != file) latest_uri_ = {file, workspace_.uri_for(file)};
    return latest_uri_.second;
  }
  Message location(const Place& place) { return {{"uri", uri_for(place.file)}, {"range", place.range}}; }
  Message locations(const std::vector<Place>& places) {
    Message list = Message::array();
    for (const Place& place : places) list.push_back(location(place));
    return list;
  }

  Target target_of(const Message& parameters, Needs needs = Needs::names) {
    const std::filesystem::path file = path_of(parameters.at("textDocument").at("uri").get<std::string>());
    Project* project = workspace_.project_for(file);
    if (project == nullptr) return {};
    if (needs == Needs::every_use) {
      project->want_fixtures(has_fixtures(project->home));
      project->touch();  // an edit must not go by what a file used to say
    }
    needs == Needs::every_definition ? project->check_fully() : project->check_quickly();
    return {project, project->member(identity_of(file))};
  }

  static std::optional<Subject> subject_of(const Target& target, const Message& parameters) {
    if (target.member == nullptr) return std::nullopt;
    return subject_at(*target.project, *target.member, parameters.at("position").get<Position>());
  }

  Message hover(const Message& parameters) {
    const Target target = target_of(parameters);
    const auto subject = subject_of(target, parameters);
    if (!subject) return {};
    // In a file that reads well, any other word is a part of a text or a comment.
    const bool is_code = subject->is_mentioned || subject->is_package || subject->is_keyword;
    if (!is_code && !target.member->file->mistakes.has_errors()) return {};
    const std::string text = hover_text(*target.project, *subject);
    if (text.empty()) return {};
    return {{"contents", {{"kind", "markdown"}, {"value", text}}},
            {"range", target.member->file->place_of_name(subject->at).range}};
  }

  Message definition(const Message& parameters) {
    const Target target = target_of(parameters, Needs::every_definition);
    const auto subject = subject_of(target, parameters);
    return subject ? locations(definitions_of(*target.project, *subject)) : Message();
  }

  Message references(const Message& parameters) {
    const Target target = target_of(parameters, Needs::every_use);
    const auto subject = subject_of(target, parameters);
    const bool with_declaration = part_of(parameters, "/context/includeDeclaration") != false;
    return subject ? locations(references_to(*target.project, *subject, with_declaration)) : Message();
  }

  Message highlights(const Message& parameters) {
    const Target target = target_of(parameters);
    const auto subject = subject_of(target, parameters);
    if (!subject || !subject->is_mentioned) return {};
    Message list = Message::array();
    for (const Place& place : references_to(*target.project, *subject, true, target.member))
      list.push_back({{"range", place.range}});
    return list;
  }

  void add_symbols(Message& list, const ParsedFile& file, std::string_view wanted) {
    for (const Symbol& symbol : symbols_in(file, wanted))
      list.push_back({{"name", symbol.name}, {"kind", symbol.kind}, {"location", location(symbol.place)}});
  }

  Message document_symbols(const Message& parameters) {
    Message list = Message::array();
    if (const Target target = target_of(parameters); target.member != nullptr)
      add_symbols(list, *target.member->file, "");
    return list;
  }

  Message workspace_symbols(const Message& parameters) {
    const std::string wanted = to_lower(parameters.at("query").get<std::string>());
    Message list = Message::array();
    std::set<std::filesystem::path> searched;
    for (auto& [home, project] : workspace_.projects()) {
      project.check_quickly();
      // The world's own come before its packages'.
      for (std::size_t count = project.members().size(); count > 0; --count) {
        const ParsedFile& file = *project.members()[count - 1].file;
        if (list.size() < most_workspace_symbols && searched.insert(file.path).second)
          add_symbols(list, file, wanted);
      }
    }
    return list;
  }

  Message completion(const Message& parameters) {
    const Target target = target_of(parameters);
    if (target.member == nullptr) return {};
    const Completions found =
        completions_at(*target.project, *target.member, parameters.at("position").get<Position>());
    Message items = Message::array();
    for (const Completions::Item& item : found.items) {
      items.push_back({{"label", item.label},
                       {"kind", item.kind},
                       {"detail", item.detail},
                       {"sortText", fmt::format("{:04}", items.size())},
                       {"textEdit", {{"range", found.replaced}, {"newText", item.label}}}});
    }
    return {{"isIncomplete", found.is_cut_short}, {"items", std::move(items)}};
  }

  Message formatting(const Message& parameters) {
    const Target target = target_of(parameters);
    if (target.member == nullptr || target.member->file->is_json()) return {};
    const ParsedFile& file = *target.member->file;
    const std::string& text = file.source.text;
    Sources sources;
    Diagnostics mistakes;  // which the editor shows already
    const std::optional<std::string> result = laid_out(sources.add("", text), sources, mistakes);
    if (!result) return {};
    if (*result == text) return Message::array();
    // From the first line that differs, so that marks and folds above it stay.
    const std::size_t same =
        text.substr(0, std::ranges::mismatch(text, *result).in1 - text.begin()).rfind('\n') + 1;
    const Place replaced = file.place_of(file.source.start + same, file.source.start + text.size());
    return Message::array({{{"range", replaced.range}, {"newText", result->substr(same)}}});
  }

  Message prepare_rename(const Message& parameters) {
    const Target target = target_of(parameters);
    const auto subject = subject_of(target, parameters);
    if (!subject) return {};
    require_renameable(*target.project, *subject);
    return target.member->file->place_of_name(subject->at).range;
  }

  Message rename(const Message& parameters) {
    const Target target = target_of(parameters, Needs::every_use);
    const auto subject = subject_of(target, parameters);
    if (!subject) refuse("there is no name here");
    Message changes = Message::object();
    for (const Edit& edit :
         edits_to_rename(*target.project, *subject, parameters.at("newName").get<std::string>()))
      changes[uri_for(edit.place.file)].push_back({{"range", edit.place.range}, {"newText", edit.text}});
    return {{"changes", std::move(changes)}};
  }

  Workspace& workspace_;
  std::pair<std::filesystem::path, std::string> latest_uri_;
};

}  // namespace

const Message& part_of(const Message& whole, const char* pointer) {
  static const Message nothing;
  const Message::json_pointer path(pointer);
  return whole.contains(path) ? whole[path] : nothing;
}

bool answer_about_files(Workspace& workspace, std::string_view method, const Message& parameters,
                        Message& result) {
  return Answerer(workspace).answer(method, parameters, result);
}

}  // namespace ilk::lsp
