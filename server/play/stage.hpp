// A world played offline, by Tester and whoever else is named. `ilk play` prints what happens on it, and
// `ilk test` compares that with a transcript, so the two cannot disagree.
#pragma once

#include "server/console/console.hpp"
#include "server/console/pending_entry.hpp"
#include "world/load/load.hpp"

namespace ilk {

// One input of a transcript.
struct Cue {
  std::string who;  // in lower case; empty for a console entry
  std::string text;

  // "> look", "ann> look" or "@ 1 + 1"; nothing for any other line.
  [[nodiscard]] static std::optional<Cue> parse(std::string_view line);
  [[nodiscard]] std::string written() const;

  // Who sees the lines that have no name before them.
  [[nodiscard]] std::string viewer() const;
};

class Stage final : public Host {
 public:
  struct Line {
    std::string who;  // who saw it; empty for a remark, such as a trace, which is no part of a reply
    std::string text;
    bool is_error = false;    // a script's, which a transcript must spell out
    bool is_apology = false;  // what a player was told of one
  };

  static constexpr std::string_view tester = "tester";

  // Throws an Error that holds every mistake in the files.
  Stage(const LoadOptions& options, std::uint64_t seed, Limits limits = {}, Watcher* watcher = nullptr);

  // Brings Tester in, if the world takes players, and gives what Tester saw.
  std::vector<Line> open();

  std::vector<Line> perform(const Cue& cue);

  [[nodiscard]] PendingEntry new_entry() {
    return PendingEntry([this](std::string_view entry) { return console_.is_unfinished(entry); });
  }
  [[nodiscard]] bool is_playing(std::string_view who) const;
  [[nodiscard]] std::string prompt();
  [[nodiscard]] World& world() { return world_; }

  ClientInfo screen{.program = "ilk play"};

  void send(std::uint64_t player, const std::string& text) override;
  void apologize(std::uint64_t player, const std::string& text) override;
  void send_gmcp(std::uint64_t /*player*/, const std::string& /*name*/, const Value& /*value*/) override {}
  void close(std::uint64_t player) override { leaving_.push_back(player); }
  [[nodiscard]] bool is_make_believe() const override { return true; }
  void print(std::string_view text) override { show(cue_.viewer(), text); }
  void report(const ErrorReport& error) override;
  void remark(const std::string& text) override { show("", text); }
  std::string_view role(std::uint64_t player) override;
  ClientInfo client(std::uint64_t /*player*/) override { return screen; }
  std::optional<std::uint64_t> character(std::string_view name) override;

 private:
  struct Actor {
    std::uint64_t number = 0;
    std::string role = "player";
    bool is_connected = false;
  };

  bool join(const std::string& who);
  std::string grant(std::string_view arguments);
  void show(const std::string& who, std::string_view text);
  std::vector<Line> finish();

  World world_{*this};
  Console console_{world_};
  std::map<std::string, Actor, std::less<>> actors_;
  std::map<std::uint64_t, std::string> names_;
  std::vector<std::uint64_t> leaving_;
  Cue cue_{std::string(tester)};
  std::vector<Line> lines_;
};

// A line with no styles, marked as a remark or with who saw it, unless that is the cue's viewer.
[[nodiscard]] std::string written(const Stage::Line& line, const Cue& cue);

}  // namespace ilk
