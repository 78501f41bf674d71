// A world as it is served: the Game that sessions play, on a clock that keeps real time.
#pragma once

#include <functional>
#include <memory>

#include "server/live/client_queries.hpp"
#include "server/live/pacemaker.hpp"
#include "server/live/session_host.hpp"
#include "server/session/game.hpp"
#include "world/world.hpp"

namespace ilk {

class LiveWorld final : public Game {
 public:
  LiveWorld(EventLoop& loop, Log& log, std::string title);

  // Make each World with this.
  [[nodiscard]] SessionHost& host() { return host_; }
  void attach(Sessions& sessions);

  // Serves this world from now on. Those who are connected carry on in it, and no hook runs. Gives the last.
  [[nodiscard]] std::unique_ptr<World> adopt(std::unique_ptr<World> world);
  [[nodiscard]] World& world() { return *world_; }

  // Runs work on the world with `now()` up to date, and then looks for new timers.
  template <class Work>
  void on_time(Work work) {
    pacemaker_.before_work();
    work();
    pacemaker_.after_work();
  }

  [[nodiscard]] Pacemaker& pacemaker() { return pacemaker_; }

  // Called after each slice of the clock, before its output is given a ticket.
  std::function<void()> on_clock_ran;
  // Runs an admin's `@ ENTRY`.
  std::function<Administered(std::string_view entry)> on_admin_entry;

  std::string title() override { return title_; }
  std::string greeting() override { return world_->greeting(); }
  std::string words_of(const Notice& notice, std::optional<Character> hearer) override;
  std::string objection_to_name(std::string_view name) override { return world_->objection_to_name(name); }
  std::optional<Character> create_character(std::string_view name) override;
  bool exists(Character character) override { return world_->runtime.entities.find(character) != nullptr; }
  bool rename(Character character, std::string_view name) override;
  void destroy(Character character) override;
  void connect(Character character) override;
  void disconnect(Character character) override;
  void input(Character character, std::string_view line) override;
  void receive(Character character, std::string_view name, std::string_view json) override;
  void append_prompt(Character character, std::string& prompt) override;
  std::vector<std::string> state(Character character, bool with_things) override {
    return queries_->state(character, with_things);
  }
  std::string verbs(Character character, std::string_view json) override {
    return queries_->verbs(character, json);
  }
  std::string completions(Character character, std::string_view json) override {
    return queries_->completions(character, json);
  }
  std::uint64_t change_count() override { return world_->runtime.changes.count(); }
  bool has_verb(Character character, std::string_view word) override;
  Administered administer(std::string_view entry) override { return on_admin_entry(entry); }

 private:
  std::string title_;
  SessionHost host_;
  Sessions* sessions_ = nullptr;
  std::unique_ptr<World> world_;
  std::optional<ClientQueries> queries_;
  Pacemaker pacemaker_;
};

}  // namespace ilk
