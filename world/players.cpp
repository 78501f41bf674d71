#include "world/players.hpp"

#include "functions/value/show.hpp"

namespace ilk {

void check_gmcp_name(const Value& name) {
  const auto is_printable = [](char byte) { return byte > ' ' && byte < '\x7F'; };
  if (!name.is_text() || name.as_string().empty() || !std::ranges::all_of(name.as_string(), is_printable))
    refuse("{} cannot name a GMCP message; write it like \"Char.Vitals\"", brief(name));
}

Players::Players(Runtime& runtime, Host& host, Reporter& reporter, Wording& wording)
    : runtime_(runtime), host_(host), reporter_(reporter), wording_(wording) {
  const auto deliver_all = [this](std::span<Change> changes) {
    for (const Change& change : changes)
      deliver(std::bit_cast<std::uint64_t>(change.subject), static_cast<Message>(change.index), change.old);
  };
  posted_ = runtime.journal.enrol({[](Change&) {}, deliver_all});
  runtime.lifecycle.on_discard.emplace_back([this](const Entity& entity) {
    if (is_connected(entity)) post(entity, close, {});
  });
  for (const char* key : {"width", "height", "colour", "screen_reader", "gmcp", "program"}) {
    Atom& atom = runtime.atom(key);
    atom.role = std::max(atom.role, Atom::Role::key);
    client_keys_.emplace_back(&atom);
  }
  add_builtins();
}

void Players::add(Entity& player) {
  if (is_connected(player)) return;
  numbers_.at(player.index) = player.number;
  turns_[player.number] = ++last_turn_;
  by_turn_[last_turn_] = &player;
  runtime_.entities.remember(player);
  runtime_.changes.note(player);
  if (on_presence) on_presence(player.number, true);
}

void Players::remove(std::uint64_t number) {
  if (on_presence) on_presence(number, false);
  const auto turn = turns_.extract(number);
  if (!turn) return;
  clients_.erase(number);
  const Value player = by_turn_.extract(turn.mapped()).mapped();
  if (!player.is_entity()) return;
  numbers_.at(player.as_entity()->index) = 0;
  runtime_.changes.note(*player.as_entity());
}

std::vector<Value> Players::online() const {
  std::vector<Value> players;
  players.reserve(by_turn_.size());
  for (const auto& [turn, player] : by_turn_) {
    if (player.is_entity()) players.push_back(player);
  }
  return players;
}

void Players::send(const Value& who, Value text) {
  if (is_player(who)) post(*who.as_entity(), line, std::move(text));
}

Outcome Players::act(const Value& actor, const std::function<bool()>& work) {
  Outcome outcome = runtime_.transact(actor, work);
  if (outcome || tell(actor, outcome)) return outcome;
  if (outcome.status == Outcome::Status::erred) {
    host_.report({outcome.summary(), outcome.trace});
  } else if (!outcome.message.empty()) {
    reporter_.report(outcome, nullptr);
  }
  return outcome;
}

bool Players::tell(const Value& actor, const Outcome& outcome) {
  if (!is_player(actor)) return false;
  const bool has_failed = outcome.status == Outcome::Status::failed;
  if (!has_failed) {
    const Notice notice("server_went_wrong");
    post(*actor.as_entity(), apology, notice.unless_blank(wording_.of(notice, actor)));
  }
  if (has_failed && !outcome.message.empty()) send(actor, outcome.message);
  return has_failed;
}

void Players::renew_prompt(const Value& who) {
  if (is_player(who)) post(*who.as_entity(), prompt, {});
}

void Players::post(const Entity& player, Message message, Value content) {
  if (!runtime_.is_in_transaction()) return deliver(player.number, message, content);
  runtime_.journal.record(posted_, std::bit_cast<void*>(player.number), std::move(content), message);
}

void Players::release_messages() {
  if (const auto held = std::exchange(held_, std::nullopt)) {
    for (const auto& [player, message, content] : *held) deliver(player, message, content);
  }
}

void Players::deliver(std::uint64_t player, Message message, const Value& content) {
  if (held_) return held_->emplace_back(player, message, content), void();
  switch (message) {
    case line: return host_.send(player, content.as_string());
    case apology: return host_.apologize(player, content.as_string());
    case gmcp: return host_.send_gmcp(player, content.as_list()[0].as_string(), content.as_list()[1]);
    case prompt: return host_.renew_prompt(player);
    case close: return host_.close(player);
  }
}

Value Players::client_map(const Entity& player) {
  const ClientInfo client = host_.client(player.number);
  auto& [known, known_map] = clients_[player.number];
  if (known_map.is_map() && known == client) return known_map;
  const std::array<Value, 6> facts{client.width,         client.height, client.colours,
                                   client.screen_reader, client.gmcp,   client.program};
  runtime_.budget.allocate(facts.size() * sizeof(Map::Entry));
  Map map;
  for (std::size_t i = 0; i < facts.size(); ++i) map.set(client_keys_[i], facts.at(i));
  known = client;
  return known_map = std::move(map);
}

void Players::add_builtins() {
  Library& library = runtime_.library;
  Budget& budget = runtime_.budget;
  // Every byte is laid out and written after the transaction, so it is paid for now.
  const auto pay_to_send = [&budget](const Value& content) {
    constexpr std::size_t steps_a_message = 20;
    budget.allocate(content.weight());
    budget.spend(steps_a_message + content.weight() / 2);
  };

  library.topic("Players");
  library.add("send(who, text)", "One line to a player; nothing for anything that is not connected.")
      .on("any any", [=, this](Args a) {
        if (!is_player(a[0])) return Value();
        Value text = runtime_.text_of(a[1]);
        pay_to_send(text);
        send(a[0], std::move(text));
        return Value();
      });
  library.add("gmcp(p, name, value)", "Structured data for the player's client, such as \"Char.Vitals\".")
      .on("any text any", [=, this](Args a) {
        check_gmcp_name(a[1]);
        if (!is_player(a[0])) return Value();
        Value message = list_of(a.subspan(1));
        pay_to_send(message);
        post(*a[0].as_entity(), gmcp, std::move(message));
        return Value();
      });
  library.add("disconnect(p)", "Ends the player's session, after its output.").on("any", [this](Args a) {
    if (is_player(a[0])) post(*a[0].as_entity(), close, {});
    return Value();
  });
  library.add("online()", "The characters who are connected, the earliest first.")
      .on("", [this, &budget](Args) {
        budget.allocate(by_turn_.size() * sizeof(Value));
        return online();
      });
  library.add("character(name)", "An account's character, connected or not; or nil.")
      .on("text", [this, &budget](Args a) {
        budget.spend(a[0].weight() * 2);
        const auto number = host_.character(a[0].as_string());
        return number ? runtime_.entities.find(*number) : nullptr;
      });
  library
      .add("role(p)",
           R"("guest", "player", "builder" or "admin"; nil for anything that is no one's character.)")
      .on("any",
          [this](Args a) {
            const std::string_view role = a[0].is_entity() ? host_.role(a[0].number()) : "";
            return role.empty() ? Value() : Value(role);
          })
      .rules() = {.instead_of_assigning = "only the console's `grant` changes a role", .is_sealed = true};
  library
      .add("client(p)",
           "A map of `width`, `height`, `colour` (0, 16, 256 or 16777216), `screen_reader`, `gmcp` and "
           "`program`; nil if p is not connected.")
      .on("any", [this](Args a) { return is_player(a[0]) ? client_map(*a[0].as_entity()) : Value(); });
}

}  // namespace ilk
