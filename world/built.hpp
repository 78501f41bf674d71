// What builders have written from inside the game, as opposed to what play has done to it since. Building
// verbs say so with `mark_built`, and it is kept as one more value of the entity, `built(e)`, so it is saved,
// undone and renamed like any other:
//
//   [f, x…] -> value      what a builder gave that tuple
//   aspect  -> bool       attached or detached
//   "made"  -> [tag, its kinds, its place]
//   "of"    -> the entity
//
// The tag is a name that no other store has, by which a `rename` can give the entity a declaration.
#pragma once

#include "world/host.hpp"
#include "world/places.hpp"

namespace ilk {

class Built {
 public:
  struct Origin {
    std::string tag;
    Value kinds;
    Value place;
  };

  Built(Runtime& runtime, Places& places, Host& host);

  // Null if builders have not touched it.
  [[nodiscard]] const Map* record(const Entity& entity) const;
  [[nodiscard]] std::optional<Origin> origin(const Entity& entity) const;

  // Null if no builder wrote the tuple.
  [[nodiscard]] const Value* value(Atom& function, Args arguments) const;
  void unmark(Atom& function, Args arguments);

  // How the tag of this entity starts; and the entity that a tag is for, or zero.
  [[nodiscard]] static std::string start_of_tag(std::uint64_t number);
  [[nodiscard]] static std::uint64_t number_in_tag(std::string_view name);

 private:
  void mark(const Value& entity, const Value& key, const Value* value);
  void add_builtins();

  Runtime& runtime_;
  Places& places_;
  Host& host_;
  Dispatcher* built_ = nullptr;
};

}  // namespace ilk
