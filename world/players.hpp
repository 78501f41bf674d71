// Who is connected, and what they are sent. A message waits in the journal, so one that is undone is
// never seen, and the host gets the rest in order as the transaction commits.
#pragma once

#include <map>

#include "world/wording.hpp"

namespace ilk {

// Refuses what cannot name a GMCP message.
void check_gmcp_name(const Value& name);

class Players {
 public:
  Players(Runtime& runtime, Host& host, Reporter& reporter, Wording& wording);

  // These run no hook, and are not part of any transaction.
  void add(Entity& player);
  void remove(std::uint64_t number);
  // Hears of both, even for one who was connected only before the world was restored.
  std::function<void(std::uint64_t number, bool is_connected)> on_presence;

  [[nodiscard]] bool is_connected(const Entity& entity) const {
    return numbers_.get(entity.index) == entity.number;
  }

  // In order of connecting.
  [[nodiscard]] std::vector<Value> online() const;

  // Nothing happens for anything that is not connected. Outside a transaction it goes at once.
  void send(const Value& who, Value text);

  // A transaction on someone's behalf. After a `fail` the actor, or else the log, is shown its text; after an
  // error, told that something went wrong, and the host gets the trace.
  Outcome act(const Value& actor, const std::function<bool()>& work);

  // Just the telling. Gives whether it was a failure, and the actor heard it.
  bool tell(const Value& actor, const Outcome& outcome);

  // For a prompt that has changed with no line to show for it.
  void renew_prompt(const Value& who);

  // Between these two, the host is told nothing.
  void hold_messages() { held_.emplace(); }
  void release_messages();

 private:
  enum Message : std::uint8_t { line, apology, gmcp, prompt, close };

  [[nodiscard]] bool is_player(const Value& who) const {
    return who.is_entity() && is_connected(*who.as_entity());
  }
  void post(const Entity& player, Message message, Value content);
  void deliver(std::uint64_t player, Message message, const Value& content);
  [[nodiscard]] Value client_map(const Entity& player);
  void add_builtins();

  Runtime& runtime_;
  Host& host_;
  Reporter& reporter_;
  Wording& wording_;
  Journal::Kind posted_;           // subject: the player's number; index: the Message; old: its content
  Lookup<std::uint64_t> numbers_;  // by entity index, for the connected
  std::map<std::uint64_t, Value> by_turn_;
  std::unordered_map<std::uint64_t, std::uint64_t> turns_;  // by number
  std::uint64_t last_turn_ = 0;
  std::optional<std::vector<std::tuple<std::uint64_t, Message, Value>>> held_;
  std::vector<Value> client_keys_;
  // By number. Speech asks about every listener's client, and a client seldom changes.
  std::unordered_map<std::uint64_t, std::pair<ClientInfo, Value>> clients_;
};

}  // namespace ilk
