// Any bytes as what an editor sends; or as a file, which is then asked about, edited and laid out.
#include <cstdlib>

#include "atoms/error.hpp"
#include "functions/syntax/layout.hpp"
#include "server/lsp/framing.hpp"
#include "server/lsp/language_server.hpp"

#include <nlohmann/json.hpp>
#include <random>

namespace {

using nlohmann::json;

void require_settled_layout(const std::string& text) {
  ilk::Sources sources;
  ilk::Diagnostics diagnostics;
  const auto once = ilk::laid_out(sources.add("fuzzed", text), sources, diagnostics);
  if (diagnostics.errors(sources).find("which is a fault in ilk\n") != std::string::npos) std::abort();
  if (once && ilk::laid_out(sources.add("again", *once), sources, diagnostics) != once) std::abort();
}

void edit(const std::string& text, const std::function<void(const char*, json, bool)>& send) {
  const std::string uri = text.starts_with("{\"") ? "file:///nowhere/a.json" : "file:///nowhere/a.ilk";
  std::mt19937 random(std::hash<std::string>()(text));
  const auto any_position = [&, lines = std::ranges::count(text, '\n') + 1] {
    return json{{"line", random() % lines}, {"character", random() % 70}};
  };
  send("didOpen", {{"textDocument", {{"uri", uri}, {"text", text}}}}, false);
  for (int round = 0; round < 2; ++round) {
    for (const char* method : {"hover", "definition", "documentHighlight", "completion", "prepareRename"}) {
      for (int i = 0; i < 3; ++i)
        send(method, {{"textDocument", {{"uri", uri}}}, {"position", any_position()}}, true);
    }
    for (const char* method : {"documentSymbol", "formatting", round == 0 ? "rename" : "references"})
      send(method, {{"textDocument", {{"uri", uri}}}, {"position", any_position()}, {"newName", "z9"}}, true);
    if (round > 0) break;
    const json change{{"range", {{"start", any_position()}, {"end", any_position()}}}, {"text", "."}};
    send("didChange", {{"textDocument", {{"uri", uri}}}, {"contentChanges", json::array({change})}}, false);
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string input(data, size);
  // A `use` finds nothing, since a package takes too long to load.
  ilk::lsp::LanguageServer server("/nowhere", "", [](std::string_view frame) {
    if (!json::accept(ilk::lsp::take_frame(frame).value()) || !frame.empty()) std::abort();
  });
  server.receive(ilk::lsp::framed(R"({"id": 0, "method": "initialize"})"));
  if (input.starts_with("Content-") || input.starts_with("{\"method\"")) {
    try {
      server.receive(input.starts_with('{') ? ilk::lsp::framed(input) : input);
      server.report_problems();
    } catch (const ilk::Error&) {  // NOLINT(bugprone-empty-catch): broken framing ends the server
    }
    return 0;
  }
  const std::string text = input.substr(0, input.find("\n@ "));
  require_settled_layout(text);
  edit(text, [&](const char* method, json parameters, bool is_request) {
    json message{{"method", std::string("textDocument/") + method}, {"params", std::move(parameters)}};
    if (is_request) message["id"] = 1;
    server.receive(ilk::lsp::framed(message.dump(-1, ' ', false, json::error_handler_t::replace)));
    server.report_problems();
  });
  return 0;
}
