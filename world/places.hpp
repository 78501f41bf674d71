// What is in what. Each entity is a link in its holder's list, oldest arrival first, so a move costs the
// same in a container of a million as in one of two.
#pragma once

#include "functions/runtime.hpp"

namespace ilk {

class Places {
 public:
  explicit Places(Runtime& runtime);

  [[nodiscard]] Entity* location(const Entity& entity) const {
    return entity_at(links_.get(entity.index).holder);
  }
  [[nodiscard]] Entity* first_in(const Entity& holder) const {
    return entity_at(links_.get(holder.index).first);
  }
  [[nodiscard]] Entity* next_after(const Entity& entity) const {
    return entity_at(links_.get(entity.index).next);
  }

  // Higher for a later arrival. Saved with each entity, it restores the order without touching the others.
  [[nodiscard]] std::uint64_t arrival(const Entity& entity) const { return links_.get(entity.index).arrival; }

  // Runs the hook `moved`. Both refuse a cycle.
  void move(Entity& entity, Entity* to);

  // Runs no hook. To restore a saved world, place its entities in rising order of `arrival`, and give that.
  void place(Entity& entity, Entity* to, std::uint64_t arrival = 0);

  // For changes in the journal. A move's `old` is the arrival that it ended.
  [[nodiscard]] bool is_move(const Change& change) const { return Journal::kind_of(change) == placed_; }
  [[nodiscard]] const Entity* holder_before(std::size_t nth_move) const {
    return entity_at(left_holders_[nth_move]);
  }

  [[nodiscard]] Value contents(const Entity& holder);
  [[nodiscard]] Value contents(const Entity& holder, Atom& kind);

  // The holder and everything within it, depth first.
  [[nodiscard]] Value with_everything_in(Entity& holder);

 private:
  // An entity's index plus one, or zero for none. A move then reads its neighbours' links and not their
  // records.
  using Place = std::uint32_t;
  struct Links {
    Place holder;
    Place first;
    Place last;
    Place previous;
    Place next;
    std::uint64_t arrival;
  };

  [[nodiscard]] static Place place_of(const Entity* entity) {
    return entity != nullptr ? entity->index + 1 : 0;
  }
  [[nodiscard]] Entity* entity_at(Place place) const {
    return place != 0 ? &runtime_.entities.at(place - 1) : nullptr;
  }
  void relink(Entity& entity, Place to, Place before, std::uint64_t arrival);
  template <class Visit>
  void each_in(const Entity& holder, Visit visit) const {
    for (Place at = links_.get(holder.index).first; at != 0; at = links_.get(at - 1).next)
      visit(*entity_at(at));
  }
  void forget_list();
  void forget_sifted(Place holder, const Entity& moved);
  void add_builtins();

  Runtime& runtime_;
  Dispatcher& moved_;
  Lookup<Links> links_;  // by entity index
  std::uint64_t last_arrival_ = 0;

  // The last long list of contents that was asked for, kept up while things come and go at its end.
  Place listed_holder_ = 0;
  Value listed_;
  // The same for those of one kind, in the crowded places that were last asked: a command asks its room for
  // many kinds, few of which have come or gone since the last.
  struct Sifted {
    Place holder = 0;
    std::uint64_t version = 0;  // of shapes
    std::vector<std::pair<Atom*, Value>> lists;
  };
  std::array<Sifted, 61> sifted_;  // by a holder's place, modulo that
  Value nothing_ = std::vector<Value>();

  Journal::Kind placed_;             // old: its arrival; index: its next neighbour
  std::vector<Place> left_holders_;  // and for each of those, where it was
};

}  // namespace ilk
