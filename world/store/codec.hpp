// Values, and the tuples and timers that hold them, to bytes and back. rows.hpp gives the layout.
#pragma once

#include "world/store/rows.hpp"
#include "world/store/saved_code.hpp"
#include "world/store/tokens.hpp"
#include "world/time/timers.hpp"

namespace ilk {

class Encoder {
 public:
  Encoder(Symbols& symbols, CodeNumbers& code) : symbols_(symbols), code_(code) {}

  // Aspects are sorted, since a shape has them in the order of their ids, which shifts when files change.
  // The heading's texts last until the next call.
  Heading heading(std::span<Atom* const> kinds, std::span<Atom* const> aspects);

  void put_value(std::string& out, const Value& value);
  void put_head(std::string& out, const Atom& function, Args arguments, bool is_in_own_row);
  void put_stored(std::string& out, const Atom& function, Args arguments, const Value& value,
                  bool is_in_own_row);
  void put_tuple(Rows& rows, const Atom& function, Args arguments, const Value* value);  // null erases it

  // It lasts until the next call.
  [[nodiscard]] std::string_view timer_row(WorldTime due, const Atom& function, Args arguments);

  [[nodiscard]] std::string tuple_key(const Atom& function, Args arguments);

 private:
  Symbols& symbols_;
  CodeNumbers& code_;
  std::string row_;
  std::string kinds_;
  std::string aspects_;
  std::vector<std::uint64_t> sorted_;
};

class Decoder {
 public:
  struct Stored {
    Atom* function = nullptr;
    std::vector<Value> arguments;
    Fingerprint covers = 0;
    Value value;
  };
  struct SavedTimer {
    WorldTime due = 0;
    Atom* function = nullptr;
    std::vector<Value> arguments;
  };

  // What the values that have been read name, for a caller that must know whether it is all still there.
  struct Mention {
    Atom* atom;
    bool was_declared;
  };
  struct Mentions {
    std::vector<Mention> atoms;
    std::vector<std::uint64_t> unknown_entities;
  };

  Decoder(Symbols& symbols, SavedCode& code) : symbols_(symbols), code_(code) {}

  // Tell it of each entity, and then sort, before reading what may refer to one. Any other reads as
  // destroyed.
  void add_entity(Entity& entity) { entities_.emplace_back(entity.number, &entity); }
  void sort_entities();
  [[nodiscard]] Entity* entity(std::uint64_t number) const;

  // Each starts `mentions` afresh, and what it gives lasts until the next call. `owner` is the entity whose
  // row it is, or null in the table of tuples.
  Stored& stored(ByteReader& in, const Value* owner);
  Stored& tuple_key(std::string_view key);  // it has no value
  SavedTimer& timer(std::string_view row);

  Mentions mentions;

 private:
  Value value(ByteReader& in, std::uint32_t depth = 0);
  Value atom(std::uint64_t symbol, bool was_declared);
  Value map(ByteReader& in, std::uint64_t size, std::uint32_t depth);
  std::vector<Value> values(ByteReader& in, std::uint64_t count, std::uint32_t depth);
  void forget_mentions();

  Symbols& symbols_;
  SavedCode& code_;
  std::vector<std::pair<std::uint64_t, Entity*>> entities_;
  Stored stored_;
  SavedTimer timer_;
};

}  // namespace ilk
