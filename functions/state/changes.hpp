// What committed transactions have touched since someone last took the list: all that a store needs to
// write. Transient fields, and whatever was undone, never appear.
#pragma once

#include <utility>

#include "functions/value/value.hpp"

namespace ilk {

class Changes {
 public:
  struct Tuple {
    Atom* function;
    std::vector<Value> arguments;
  };
  struct Batch {
    // Made, reshaped, moved, or first among the entities of a tuple that changed. Each record is listed
    // once; by now it may be dead, or stand for a newer entity, which has then changed too.
    std::vector<Entity*> entities;
    std::vector<std::uint64_t> destroyed;  // by number
    std::vector<Tuple> tuples;             // with no entity in them; they may repeat
  };

  void watch() {
    is_watched_ = true;
    ++list_number_;
  }

  // Rises whenever the list begins afresh.
  [[nodiscard]] std::uint64_t list_number() const { return list_number_; }

  // Rises with every transaction that makes a change.
  [[nodiscard]] std::uint64_t count() const { return count_; }

  void note(Entity& entity) {
    if (note()) list(entity);
  }
  // For each of many entities, after one `note()` has said that they are watched.
  void list(Entity& entity) {
    if (entity.is_changed) return;
    entity.is_changed = true;
    batch_.entities.push_back(&entity);
  }
  void note_destroyed(std::uint64_t number) {
    if (note()) batch_.destroyed.push_back(number);
  }
  void note_tuple(Atom& function, Args arguments) {
    if (note()) batch_.tuples.push_back({&function, {arguments.begin(), arguments.end()}});
  }
  // For a change that is listed elsewhere, such as a timer's.
  bool note() {
    ++count_;
    return is_watched_;
  }

  Batch take() {
    for (Entity* entity : batch_.entities) entity->is_changed = false;
    ++list_number_;
    return std::exchange(batch_, {});
  }

 private:
  bool is_watched_ = false;
  std::uint64_t list_number_ = 0;
  std::uint64_t count_ = 0;
  Batch batch_;
};

}  // namespace ilk
