// A world made from text, with a console and a host that remembers what it was told.
#pragma once

#include <cstdlib>
#include <fstream>
#include <map>

#include "world/entry.hpp"
#include "world/load/load.hpp"

namespace ilk::testing {

class ScratchFolder {
 public:
  ScratchFolder() {
    std::string pattern = (std::filesystem::temp_directory_path() / "ilk-test-XXXXXX").string();
    path = mkdtemp(pattern.data());
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() { std::filesystem::remove_all(path); }

  void write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((path / name).parent_path());
    std::ofstream(path / name, std::ios::binary) << text;
  }

  std::filesystem::path path;
};

class TestWorld : public QuietHost {
 public:
  using Files = std::map<std::string, std::string>;

  // The world is the folder "world"; any other is a package beside it.
  explicit TestWorld(const Files& files) {
    std::filesystem::create_directory(folder.path / "world");
    for (const auto& [name, text] : files) folder.write(name, text);
    const Loaded loaded = load_world(world, {folder.path / "world", ILK_SOURCE_DIR "/data"});
    errors = without_folder(loaded.diagnostics.errors(world.runtime.sources));
    warnings = without_folder(loaded.diagnostics.warnings(world.runtime.sources));
  }
  explicit TestWorld(const std::string& ilk = "") : TestWorld(Files{{"world/w.ilk", ilk}}) {}

  // What the console would print: each `print`, then the value or "error: …".
  std::string operator()(const std::string& entry) {
    const EntryRunner::Result result = entries.run(entry);
    const std::string last =
        result.outcome ? result.value : "error: " + without_folder(result.outcome.summary());
    std::string shown = std::exchange(printed, "") + last;
    if (shown.ends_with('\n')) shown.pop_back();
    return shown;
  }

  void send(std::uint64_t /*player*/, const std::string& text) override { sent += text + "\n"; }
  void send_gmcp(std::uint64_t /*player*/, const std::string& name, const Value& /*value*/) override {
    sent += name + "\n";
  }
  void close(std::uint64_t /*player*/) override { sent += "closed\n"; }
  void print(std::string_view text) override { printed.append(text) += '\n'; }
  void report(const ErrorReport& error) override {
    reports.push_back(without_folder(error.summary + "\n" + error.trace));
  }
  void remark(const std::string& text) override { remarks.push_back(without_folder(text)); }
  std::string_view role(std::uint64_t /*player*/) override { return everyones_role; }

  ScratchFolder folder;
  std::string everyones_role = "player";
  std::string errors;
  std::string warnings;
  std::string printed;
  std::string sent;
  std::vector<std::string> reports;
  std::vector<std::string> remarks;
  World world{*this};
  EntryRunner entries{world};

 private:
  [[nodiscard]] std::string without_folder(std::string text) const {
    const std::string prefix = (folder.path / "world" / "").string();
    for (auto at = text.find(prefix); at != std::string::npos; at = text.find(prefix))
      text.erase(at, prefix.size());
    return text;
  }
};

// Whether the text has each of the parts, in order.
inline bool has(std::string_view text, std::initializer_list<std::string_view> parts) {
  for (const std::string_view part : parts) {
    const auto at = text.find(part);
    if (at == std::string_view::npos) return false;
    text.remove_prefix(at + part.size());
  }
  return true;
}

}  // namespace ilk::testing

#define CHECK_HAS(text, ...)                          \
  do {                                                \
    const std::string& checked = (text);              \
    INFO(checked);                                    \
    CHECK(ilk::testing::has(checked, {__VA_ARGS__})); \
  } while (false)
