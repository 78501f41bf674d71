// What is in what. Each entity is a link in its holder's list, oldest arrival first, so a move costs the
// same in a container of a million as in one of two.
#pragma once

#include "functions/runtime.hpp"

namespace ilk {

class Places {
 public:
  explicit Places(Runtime& runtime);

  [[nodiscard]] Entity* location(const Entity& entity) const { return links_.get(entity.index).holder; }
  [[nodiscard]] Entity* first_in(const Entity& holder) const { return links_.get(holder.index).first; }
  [[nodiscard]] Entity* next_after(const Entity& entity) const { return links_.get(entity.index).next; }

  // Higher for a later arrival. Saved with each entity, it restores the order without touching the others.
  [[nodiscard]] std::uint64_t arrival(const Entity& entity) const { return links_.get(entity.index).arrival; }

  // Runs the hook `moved`. Both refuse a cycle.
  void move(Entity& entity, Entity* to);

  // Runs no hook. To restore a saved world, place its entities in rising order of `arrival`, and give that.
  void place(Entity& entity, Entity* to, std::uint64_t arrival = 0);

  [[nodiscard]] Value contents(const Entity& holder);
  [[nodiscard]] Value contents(const Entity& holder, Atom& kind);

  // The holder and everything within it, depth first.
  [[nodiscard]] Value with_everything_in(Entity& holder);

 private:
  struct Links {
    Entity* holder;
    Entity* first;
    Entity* last;
    Entity* previous;
    Entity* next;
    std::uint64_t arrival;
  };

  void relink(Entity& entity, Entity* to, Entity* before, std::uint64_t arrival);
  void forget_list();
  void add_builtins();

  Runtime& runtime_;
  Dispatcher& moved_;
  Lookup<Links> links_;  // by entity index
  std::uint64_t last_arrival_ = 0;

  // The last long list of contents that was asked for, kept up while things come and go at its end.
  const Entity* listed_holder_ = nullptr;
  Value listed_;
  Journal::Kind placed_;               // old: its arrival; index: its next neighbour's index plus one
  std::vector<Entity*> left_holders_;  // and for each of those, where it was
};

}  // namespace ilk
