#include "server/lsp/language_server.hpp"

#include <nlohmann/json.hpp>

#include "functions/syntax/layout.hpp"
#include "functions/text/unicode.hpp"
#include "server/lsp/completion.hpp"
#include "server/lsp/framing.hpp"
#include "server/lsp/navigation.hpp"
#include "server/lsp/renaming.hpp"
#include "server/lsp/workspace.hpp"
#include "world/files/files.hpp"

namespace ilk::lsp {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Position, line, character)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Range, start, end)

namespace {

using Message = nlohmann::json;

enum ErrorCode : int {
  not_json = -32700,
  invalid_request = -32600,
  unknown_method = -32601,
  invalid_parameters = -32602,
  not_initialized = -32002,
  request_failed = -32803
};

constexpr std::size_t most_workspace_symbols = 1'000;

// Null if it is not there.
const Message& part_of(const Message& whole, const char* pointer) {
  static const Message nothing;
  const Message::json_pointer path(pointer);
  return whole.contains(path) ? whole[path] : nothing;
}

}  // namespace

class LanguageServer::Methods {
 public:
  Methods(const std::filesystem::path& packages, const std::filesystem::path& world, Send send)
      : workspace(packages, world), send_(std::move(send)) {}

  void handle(std::string_view body) {
    const Message message = Message::parse(body, nullptr, false);
    if (message.is_discarded()) return refuse_request({}, not_json, "this is not JSON");
    const Message& id = part_of(message, "/id");
    const Message& method = part_of(message, "/method");
    if (!message.is_object() || id.is_structured())
      return refuse_request({}, invalid_request, "this is not a request");
    if (!method.is_string()) return;  // the answer to a request of ours
    try {
      id.is_null() ? note(method, part_of(message, "/params"))
                   : answer(id, method, part_of(message, "/params"));
    } catch (const Message::exception& error) {
      if (!id.is_null()) refuse_request(id, invalid_parameters, error.what());
    } catch (const std::runtime_error& error) {
      if (!id.is_null()) refuse_request(id, request_failed, error.what());
    }
  }

  void publish(Problems problems) {
    for (const auto& [file, uri] : edited_) problems.try_emplace(file);
    for (const auto& [file, shown] : published_) problems.try_emplace(file);
    for (auto& [file, found] : problems) {
      const auto shown = published_.try_emplace(file).first;
      if (shown->second.problems != found || edited_.contains(file)) {
        if (!found.empty()) shown->second.uri = workspace.uri_for(found.front().place.file);
        if (edited_.contains(file)) shown->second.uri = edited_[file];
        shown->second.problems = std::move(found);
        publish(file, shown->second);
      }
      if (shown->second.problems.empty()) published_.erase(shown);
    }
    edited_.clear();
  }

  Workspace workspace;
  std::optional<int> exit_status;

 private:
  enum class Stage : std::uint8_t { new_born, serving, shut_down };
  struct Shown {
    std::string uri;
    std::vector<Problem> problems;
  };
  // What a request about one file is about.
  struct Target {
    Project* project = nullptr;
    const Project::Member* member = nullptr;
  };

  enum class Needs : std::uint8_t { names, every_definition, every_use };

  void send(Message message) {
    message["jsonrpc"] = "2.0";
    send_(framed(message.dump(-1, ' ', false, Message::error_handler_t::replace)));
  }
  void refuse_request(const Message& id, ErrorCode code, std::string_view why) {
    send({{"id", id}, {"error", {{"code", code}, {"message", why}}}});
  }

  [[nodiscard]] const std::string& uri_for(const std::filesystem::path& file) {
    if (latest_uri_.first != file) latest_uri_ = {file, workspace.uri_for(file)};
    return latest_uri_.second;
  }
  Message location(const Place& place) { return {{"uri", uri_for(place.file)}, {"range", place.range}}; }
  Message locations(const std::vector<Place>& places) {
    Message list = Message::array();
    for (const Place& place : places) list.push_back(location(place));
    return list;
  }

  void publish(const std::filesystem::path& file, const Shown& shown) {
    Message parameters{{"uri", shown.uri}, {"diagnostics", Message::array()}};
    if (const auto open = workspace.open_files().find(file); open != workspace.open_files().end())
      parameters["version"] = open->second.version;
    for (const Problem& problem : shown.problems) {
      Message& added =
          parameters["diagnostics"].emplace_back(Message{{"range", problem.place.range},
                                                         {"severity", problem.is_warning ? 2 : 1},
                                                         {"source", "ilk"},
                                                         {"message", problem.message}});
      if (problem.see_also)
        added["relatedInformation"].push_back(
            {{"location", location(*problem.see_also)}, {"message", "the first one is here"}});
    }
    send({{"method", "textDocument/publishDiagnostics"}, {"params", std::move(parameters)}});
  }

  void note(const std::string& method, const Message& parameters) {
    if (method == "exit") exit_status = stage_ == Stage::shut_down ? 0 : 1;
    if (stage_ != Stage::serving) return;
    if (method == "initialized" && may_watch_files_) watch_files();
    if (method == "workspace/didChangeWatchedFiles" || method == "textDocument/didSave")
      workspace.touch_all();
    if (!method.starts_with("textDocument/did")) return;
    const Message& document = parameters.at("textDocument");
    const std::string uri = document.at("uri");
    const std::int64_t version =
        part_of(document, "/version").is_number_integer() ? document["version"].get<std::int64_t>() : 0;
    latest_uri_ = {};
    if (method == "textDocument/didClose") return workspace.close(uri);
    if (method == "textDocument/didOpen") workspace.open(uri, version, document.at("text"));
    OpenFile* file = workspace.edit(uri);
    if (file == nullptr) return;
    if (!file->home.empty()) edited_[identity_of(file->path)] = uri;
    if (method != "textDocument/didChange") return;
    file->version = version;
    for (const Message& change : parameters.at("contentChanges")) {
      const Message& range = part_of(change, "/range");
      file->document.replace(range.is_null() ? Range{{}, {SIZE_MAX, 0}} : range.get<Range>(),
                             change.at("text").get<std::string>());
    }
  }

  void watch_files() {
    const Message watcher{{"globPattern", "**/*.{ilk,json}"}};
    const Message registration{{"id", "files"},
                               {"method", "workspace/didChangeWatchedFiles"},
                               {"registerOptions", {{"watchers", Message::array({watcher})}}}};
    send({{"id", "watch"},
          {"method", "client/registerCapability"},
          {"params", {{"registrations", Message::array({registration})}}}});
  }

  void answer(const Message& id, const std::string& method, const Message& parameters) {
    using Answerer = Message (Methods::*)(const Message&);
    static const std::map<std::string, Answerer, std::less<>> answerers{
        {"initialize", &Methods::initialize},
        {"shutdown", &Methods::shut_down},
        {"textDocument/hover", &Methods::hover},
        {"textDocument/definition", &Methods::definition},
        {"textDocument/references", &Methods::references},
        {"textDocument/documentHighlight", &Methods::highlights},
        {"textDocument/documentSymbol", &Methods::document_symbols},
        {"textDocument/completion", &Methods::completion},
        {"textDocument/formatting", &Methods::formatting},
        {"textDocument/prepareRename", &Methods::prepare_rename},
        {"textDocument/rename", &Methods::rename},
        {"workspace/symbol", &Methods::workspace_symbols}};
    if (stage_ == Stage::new_born && method != "initialize")
      return refuse_request(id, not_initialized, "send `initialize` first");
    if (stage_ == Stage::shut_down || (stage_ == Stage::serving && method == "initialize"))
      return refuse_request(id, invalid_request, "it is too late for that");
    const auto found = answerers.find(method);
    if (found == answerers.end()) return refuse_request(id, unknown_method, "there is no method " + method);
    send({{"id", id}, {"result", (this->*found->second)(parameters)}});
  }

  Message initialize(const Message& parameters) {
    for (const Message& folder : part_of(parameters, "/workspaceFolders"))
      workspace.roots.push_back(path_of(folder.at("uri").get<std::string>()));
    if (const Message& root = part_of(parameters, "/rootUri"); root.is_string())
      workspace.roots.push_back(path_of(root.get<std::string>()));
    may_watch_files_ =
        part_of(parameters, "/capabilities/workspace/didChangeWatchedFiles/dynamicRegistration") == true;
    constexpr std::array<std::string_view, 3> encodings{"utf-8", "utf-16", "utf-32"};
    for (const Message& offered : part_of(parameters, "/capabilities/general/positionEncodings")) {
      const auto* known = std::ranges::find(encodings, offered.get<std::string>());
      if (known == encodings.end()) continue;
      workspace.units = static_cast<Units>(known - encodings.begin());
      break;
    }
    stage_ = Stage::serving;
    constexpr int by_edits = 2;
    return {{"serverInfo", {{"name", "ilk"}}},
            {"capabilities",
             {{"positionEncoding", encodings[static_cast<std::size_t>(workspace.units)]},
              {"textDocumentSync", {{"openClose", true}, {"change", by_edits}, {"save", true}}},
              {"hoverProvider", true},
              {"definitionProvider", true},
              {"referencesProvider", true},
              {"documentHighlightProvider", true},
              {"documentSymbolProvider", true},
              {"workspaceSymbolProvider", true},
              {"documentFormattingProvider", true},
              {"renameProvider", {{"prepareProvider", true}}},
              {"completionProvider", {{"triggerCharacters", Message::array({".", "<"})}}}}}};
  }

  Message shut_down(const Message& /*parameters*/) {
    stage_ = Stage::shut_down;
    return {};
  }

  Target target_of(const Message& parameters, Needs needs = Needs::names) {
    const std::filesystem::path file = path_of(parameters.at("textDocument").at("uri").get<std::string>());
    Project* project = workspace.project_for(file);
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
    // In a file that reads well, a word that is no mention is a part of a text or a comment.
    if (!subject || (!subject->is_mentioned && !target.member->file->mistakes.has_errors())) return {};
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
    for (auto& [home, project] : workspace.projects()) {
      project.check_quickly();
      // The world's own come before its packages'.
      for (auto member = project.members().rbegin(); member != project.members().rend(); ++member) {
        if (list.size() < most_workspace_symbols && searched.insert(member->file->path).second)
          add_symbols(list, *member->file, wanted);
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

  Send send_;
  Stage stage_ = Stage::new_born;
  bool may_watch_files_ = false;
  std::map<std::filesystem::path, Shown> published_;
  std::map<std::filesystem::path, std::string> edited_;  // the URI of each, which is owed a report
  std::pair<std::filesystem::path, std::string> latest_uri_;
};

LanguageServer::LanguageServer(const std::filesystem::path& packages, const std::filesystem::path& world,
                               Send send)
    : methods_(std::make_unique<Methods>(packages, world, std::move(send))) {}

LanguageServer::~LanguageServer() = default;

void LanguageServer::receive(std::string_view bytes) {
  std::string_view rest = unread_.append(bytes);
  while (const auto body = exit_status() ? std::nullopt : take_frame(rest)) methods_->handle(*body);
  unread_.erase(0, unread_.size() - rest.size());
}

void LanguageServer::report_problems() {
  methods_->publish(methods_->workspace.check_quickly());
  methods_->workspace.tidy();
}

bool LanguageServer::has_idle_work() const { return !methods_->workspace.is_fully_checked(); }

void LanguageServer::do_idle_work(const std::function<bool()>& has_input) {
  methods_->publish(methods_->workspace.check_fully(has_input));
  if (!has_input()) methods_->workspace.tidy();
}

std::optional<int> LanguageServer::exit_status() const { return methods_->exit_status; }

}  // namespace ilk::lsp
