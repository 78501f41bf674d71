#include "server/lsp/language_server.hpp"

#include "server/lsp/answers.hpp"
#include "server/lsp/framing.hpp"

namespace ilk::lsp {
namespace {

enum ErrorCode : int {
  not_json = -32700,
  invalid_request = -32600,
  unknown_method = -32601,
  invalid_parameters = -32602,
  not_initialized = -32002,
  request_failed = -32803
};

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
  void send(Message message) {
    message["jsonrpc"] = "2.0";
    send_(framed(message.dump(-1, ' ', false, Message::error_handler_t::replace)));
  }
  void refuse_request(const Message& id, ErrorCode code, std::string_view why) {
    send({{"id", id}, {"error", {{"code", code}, {"message", why}}}});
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
            {{"location", Message{{"uri", workspace.uri_for(problem.see_also->file)},
                                  {"range", problem.see_also->range}}},
             {"message", "the first one is here"}});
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
    if (stage_ == Stage::new_born && method != "initialize")
      return refuse_request(id, not_initialized, "send `initialize` first");
    if (stage_ == Stage::shut_down || (stage_ == Stage::serving && method == "initialize"))
      return refuse_request(id, invalid_request, "it is too late for that");
    if (method == "shutdown") stage_ = Stage::shut_down;
    if (method == "shutdown") return send({{"id", id}, {"result", nullptr}});
    if (method == "initialize") return send({{"id", id}, {"result", initialize(parameters)}});
    Message reply{{"id", id}};
    if (!answer_about_files(workspace, method, parameters, reply["result"]))
      return refuse_request(id, unknown_method, "there is no method " + method);
    send(std::move(reply));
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

  Send send_;
  Stage stage_ = Stage::new_born;
  bool may_watch_files_ = false;
  std::map<std::filesystem::path, Shown> published_;
  std::map<std::filesystem::path, std::string> edited_;  // the URI of each, which is owed a report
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
