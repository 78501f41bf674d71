// Any bytes as a new file in a small world, which is then asked about, edited and laid out; or as what an
// editor sends.
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "functions/syntax/layout.hpp"
#include "scripts.hpp"
#include "server/lsp/document.hpp"
#include "server/lsp/framing.hpp"
#include "server/lsp/language_server.hpp"
#include "splicing.hpp"
#include "world/files/json_reader.hpp"

namespace {

using namespace ilk;
using nlohmann::json;

// It uses no package, since one takes too long to load.
const std::filesystem::path world = ILK_SOURCE_DIR "/data/examples/attributes";

bool is_json(std::string_view text) { return text.starts_with("{\""); }
bool is_message(std::string_view input) { return input.starts_with("{\"method\""); }
std::string file_in(std::string_view input) { return testing::Script(input).file; }

bool reads_well(std::string_view input) {
  if (is_json(input)) return json::accept(file_in(input), true);
  return testing::reads_well(parse_file, testing::Script(file_in(input)));
}

void require_settled_layout(const std::string& text) {
  Sources sources;
  Diagnostics diagnostics;
  const auto once = laid_out(sources.add("fuzzed", text), sources, diagnostics);
  if (diagnostics.errors(sources).find("which is a fault in ilk\n") != std::string::npos) std::abort();
  if (once && laid_out(sources.add("again", *once), sources, diagnostics) != once) std::abort();
}

// Has one file open.
class Editor {
 public:
  explicit Editor(const std::string& text)
      : uri_(lsp::uri_of(world / (is_json(text) ? "new.json" : "new.ilk"))),
        server_(world, world, [](std::string_view frame) {
          if (!json::accept(lsp::take_frame(frame).value()) || !frame.empty()) std::abort();
        }) {
    send({{"id", 0}, {"method", "initialize"}});
    tell("didOpen", {{"textDocument", {{"text", text}}}});
  }

  // Whatever file it names becomes the open one, so that no other is read.
  void send(json message) {
    const auto uri = "/params/textDocument/uri"_json_pointer;
    if (message.contains(uri) && message[uri].is_string()) message[uri] = uri_;
    server_.receive(lsp::framed(message.dump(-1, ' ', false, json::error_handler_t::replace)));
    server_.report_problems();
  }
  void tell(const char* method, json parameters) { send(about_file(method, std::move(parameters))); }
  void ask(const char* method, json parameters) {
    json request = about_file(method, std::move(parameters));
    request["id"] = 1;
    send(std::move(request));
  }

 private:
  json about_file(const char* method, json parameters) const {
    parameters["textDocument"]["uri"] = uri_;
    return {{"method", std::string("textDocument/") + method}, {"params", std::move(parameters)}};
  }

  std::string uri_;
  lsp::LanguageServer server_;
};

void edit(const std::string& text) {
  Editor editor(text);
  std::minstd_rand random(std::hash<std::string>()(text));
  const lsp::Document document(text, lsp::Units::utf16);
  const auto any_position = [&] {
    const lsp::Position position = document.position_of(random() % (text.size() + 1));
    return json{{"line", position.line}, {"character", position.character}};
  };
  const auto ask_about_it = [&](const char* last) {
    for (const char* method : {"hover", "definition", "documentHighlight", "completion", "prepareRename"}) {
      for (int i = 0; i < 3; ++i) editor.ask(method, {{"position", any_position()}});
    }
    for (const char* method : {"documentSymbol", "formatting", last})
      editor.ask(method, {{"position", any_position()}, {"newName", "z9"}});
  };
  ask_about_it("rename");
  const json change{{"range", {{"start", any_position()}, {"end", any_position()}}}, {"text", "."}};
  editor.tell("didChange", {{"contentChanges", json::array({change})}});
  ask_about_it("references");
}

void take_frames(std::string_view bytes) try {
  while (lsp::take_frame(bytes)) continue;
} catch (const Error&) {  // NOLINT(bugprone-empty-catch): broken framing ends the server
}

}  // namespace

extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t most,
                                               unsigned seed) {
  return testing::mutate(data, size, most, seed, reads_well);
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static testing::Share parsed("inputs got past the parser");
  const std::string_view input(data, size);
  parsed.count(reads_well(input));
  if (input.starts_with("Content-")) {
    take_frames(input);
  } else if (is_message(input) && json::accept(input)) {
    Editor("atom a\n<f x:a>: [x, f(x)]\n").send(json::parse(input));
  } else {
    require_settled_layout(file_in(input));
    edit(file_in(input));
  }
  return 0;
}
