#include "server/live/unsaved.hpp"

#include "server/parcel.hpp"
#include "world/commands/conversation.hpp"
#include "world/counterparts.hpp"
#include "world/store/database.hpp"

namespace ilk {
namespace {

class ConversationCarrier {
 public:
  explicit ConversationCarrier(Runtime& runtime) : counterparts_(runtime) {}

  void carry(Parcel& parcel, Value& actor, Conversation& conversation) {
    parcel.part("actor", [&](Parcel& part) { carry(part, actor); });
    conversation.actor = actor.is_entity() ? actor.number() : 0;
    carry_all(parcel, "it", conversation.it);
    parcel.part("him_or_her", [&](Parcel& part) { carry(part, conversation.him_or_her); });
    parcel.part("last", [&](Parcel& part) { carry(part, conversation.last); });
    if (!conversation.question && !parcel.is_unpacking()) return;
    parcel.part("question", [&](Parcel& part) {
      Question& question = conversation.question ? *conversation.question : conversation.question.emplace();
      part.part("about", [&](Parcel& about) { carry(about, question.about); });
      part.carry("word", question.word);
      carry_all(part, "choices", question.choices);
      part.carry("offered", question.offered);
      part.carry("joints", question.joints);
    });
  }

  // A thing that can be referred to is an entity or an atom.
  void carry(Parcel& parcel, Value& thing) {
    const auto number = parcel.carried<std::uint64_t>("entity", thing.is_entity() ? thing.number() : 0);
    const auto name = parcel.carried<std::string>("atom", thing.is_atom() ? thing.as_atom()->name : "");
    if (!parcel.is_unpacking()) return;
    if (number != 0)
      knows_entities ? void(thing = counterparts_.entity(number)) : counterparts_.want_entity(number);
    if (!name.empty()) thing = counterparts_.named(name);
  }

  template <class Item>
  void carry_all(Parcel& parcel, std::string_view name, std::vector<Item>& items) {
    parcel.carry_each(name, items, [this](Parcel& part, Item& item) { carry(part, item); });
  }

  // Until this is set, each entity is unpacked as nil, and only noted as wanted.
  bool knows_entities = false;

 private:
  void carry(Parcel& parcel, Answer& answer) {
    parcel.carry("word", answer.word);
    carry_all(parcel, "things", answer.things);
    parcel.carry("means_all", answer.means_all);
  }

  void carry(Parcel& parcel, Utterance& utterance) {
    parcel.carry("line", utterance.line);
    carry_all(parcel, "answers", utterance.answers);
  }

  Counterparts counterparts_;
};

void carry_players(Parcel& parcel, ConversationCarrier& carrier, std::vector<Value>& online,
                   Commands::Conversations& conversations) {
  carrier.carry_all(parcel, "online", online);
  parcel.carry_each("conversations", conversations, [&](Parcel& part, auto& one) {
    if (!one.second) one.second = std::make_shared<Conversation>();
    carrier.carry(part, one.first, *one.second);
  });
}

}  // namespace

void pack_unsaved(Parcel& parcel, World& world, const Rows& transients) {
  std::vector<std::string> rows;
  transients.each([&](const Row& row) { rows.emplace_back(row.value.value_or("")); });
  parcel.carry("transients", rows);
  parcel.carried("store_format", latest_format);
  std::vector<Value> online = world.players.online();
  auto conversations = world.commands.copy_conversations([](const Value& same) { return same; });
  ConversationCarrier carrier(world.runtime);
  carry_players(parcel, carrier, online, conversations);
}

Rows unpack_transients(Parcel& parcel) {
  Rows rows;
  if (parcel.carried("store_format", 0) != latest_format) return rows;
  for (const std::string& row : parcel.carried<std::vector<std::string>>("transients")) rows.put("", row);
  return rows;
}

void unpack_players(Parcel& parcel, World& world) {
  std::vector<Value> online;
  Commands::Conversations conversations;
  ConversationCarrier carrier(world.runtime);
  carry_players(parcel, carrier, online, conversations);
  carrier.knows_entities = true;
  online.clear();
  conversations.clear();
  carry_players(parcel, carrier, online, conversations);
  world.take_over(online, conversations);
}

}  // namespace ilk
