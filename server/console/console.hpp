// The admin console, free of any terminal: ilk entries, and commands such as `help` and `why`.
#pragma once

#include "world/entry.hpp"

namespace ilk {

class Console {
 public:
  // Neither has a final line end.
  struct Reply {
    std::string output;
    std::string error;  // one line, without its "error: "
    std::string trace;
    bool was_understood = true;  // false if a command refused it, or no code of it ran
  };

  // `run` gets the rest of the line, and may throw an Error. `trace` has none, since it gives a whole Reply.
  struct Command {
    std::string usage;  // its first word is the command
    std::string help;
    std::function<std::string(std::string_view)> run;
  };

  explicit Console(World& world);

  // After a reload, while the old world is still there.
  void rebind(World& world);

  [[nodiscard]] EntryRunner& entries() { return *entries_; }

  void add_command(Command command) { commands_.push_back(std::move(command)); }

  [[nodiscard]] bool is_unfinished(std::string_view entry);
  Reply run(std::string_view entry);

  // What a command gives, or the Error that it throws.
  [[nodiscard]] static Reply reply_of(const std::function<std::string()>& command);

  // The atoms, functions, variables and commands that start so, in order.
  [[nodiscard]] std::vector<std::string> completions(std::string_view prefix);

 private:
  [[nodiscard]] const Command* command_for(std::string_view entry) const;
  Reply run_entry(std::string_view entry);
  Reply trace(std::string_view entry);

  World* world_ = nullptr;
  std::unique_ptr<EntryRunner> entries_;
  std::vector<Command> commands_;
};

}  // namespace ilk
