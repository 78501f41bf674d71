// Saved values and edits in words, with the names that a world has for them now.
#pragma once

#include "world/store/change.hpp"
#include "world/store/saver.hpp"

namespace ilk::history {

class Legend {
 public:
  Legend(World& world, Saver& saver);

  // "hall", "#17", or "#17 (Ann)" for a character.
  [[nodiscard]] std::string entity(std::uint64_t number) const;
  // "sword, cursed".
  [[nodiscard]] std::string shape(std::string_view bytes) const;
  // Cut short. "unset" for none.
  [[nodiscard]] std::string value(std::string_view bytes) const;
  // "hall.name", or "exit(hall, north)".
  [[nodiscard]] std::string tuple(std::uint64_t owner, const StoredHead& head) const;

  [[nodiscard]] std::string edit(const Edit& edit) const;

  World& world;
  Symbols& symbols;
  Encoder& encoder;

 private:
  [[nodiscard]] std::string name(std::uint64_t entity) const;
  [[nodiscard]] std::string call(std::uint64_t function, std::string_view arguments) const;
  [[nodiscard]] std::string timer(const Edit& edit) const;
  void add_value(std::string& text, ByteReader& in) const;

  std::unordered_map<std::uint64_t, const Atom*> names_;
};

}  // namespace ilk::history
