// The Language Server Protocol, free of I/O so that it can be fuzzed: bytes in, and whole frames out.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>

namespace ilk::lsp {

class LanguageServer {
 public:
  using Send = std::function<void(std::string_view)>;

  // `world` may be empty, and then each file's is guessed.
  LanguageServer(const std::filesystem::path& packages, const std::filesystem::path& world, Send send);
  ~LanguageServer();

  // Answers each whole request. Throws an Error if the framing is broken, after which nothing can be read.
  void receive(std::string_view bytes);

  // Call when no input waits, so that a burst of edits is checked once.
  void report_problems();

  // A large world has more to check once the typing has stopped.
  [[nodiscard]] bool has_idle_work() const;
  void do_idle_work(const std::function<bool()>& has_input);

  // Set once the editor has said `exit`.
  [[nodiscard]] std::optional<int> exit_status() const;

 private:
  class Methods;
  std::unique_ptr<Methods> methods_;
  std::string unread_;
};

}  // namespace ilk::lsp
