#include "functions/state/tuples.hpp"

#include <utility>

namespace ilk {
namespace {

bool names_entity(const Value& argument) { return argument.tag() == Tag::entity; }

}  // namespace

StoredTuple& Tuples::make(Dispatcher& dispatcher, Args arguments) {
  if (dispatcher.tuples == nullptr) dispatcher.tuples = &sets_.emplace_back();
  if (StoredTuple* found = dispatcher.tuples->find(arguments)) return *found;
  StoredTuple& tuple = dispatcher.tuples->insert(
      std::make_unique<StoredTuple>(StoredTuple{&dispatcher.function, {arguments.begin(), arguments.end()}}));
  if (std::ranges::any_of(arguments, names_entity)) tuple.places.resize(arguments.size());
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (names_entity(arguments[i])) {
      const std::uint32_t index = arguments[i].as_entity()->index;
      if (index >= by_entity_.size()) by_entity_.resize(index + 1);
      tuple.places[i] = by_entity_[index].size();
      by_entity_[index].push_back(&tuple);
    } else if (arguments[i].is_atom()) {
      const std::uint32_t id = arguments[i].as_atom()->id;
      if (id >= is_key_.size()) is_key_.resize(id + 1);
      key_count_ += is_key_[id] ? 0 : 1;
      is_key_[id] = true;
    }
  }
  if (arguments.empty()) dispatcher.alone = &tuple;
  erase_later_if_unset(tuple);
  return tuple;
}

std::vector<StoredTuple*> Tuples::all() const {
  std::vector<StoredTuple*> found;
  for (const TupleSet& set : sets_) {
    set.each([&](StoredTuple& tuple) {
      if (tuple.value.is_set()) found.push_back(&tuple);
    });
  }
  return found;
}

void Tuples::erase_later_if_unset(StoredTuple& tuple) {
  if (!std::exchange(tuple.awaits_settling, true)) to_settle_.push_back(&tuple);
}

void Tuples::unlist(const StoredTuple& tuple, std::size_t position) {
  const Entity& entity = *tuple.arguments[position].as_entity();
  auto& list = by_entity_[tuple.arguments[position].as_entity()->index];
  const std::uint32_t place = tuple.places[position];
  StoredTuple& moved = *(list[place] = list.back());
  list.pop_back();
  for (std::size_t i = 0; i < moved.arguments.size(); ++i) {
    if (is_record_of(moved.arguments[i], entity) && moved.places[i] == list.size()) moved.places[i] = place;
  }
  if (list.empty()) list.shrink_to_fit();
}

void Tuples::settle() {
  // Newest first, so that after an undo each entity's list is as it was.
  for (; !to_settle_.empty(); to_settle_.pop_back()) {
    StoredTuple& tuple = *to_settle_.back();
    tuple.awaits_settling = false;
    if (tuple.value.is_set()) continue;
    for (std::size_t i = tuple.arguments.size(); i-- > 0;) {
      if (names_entity(tuple.arguments[i])) unlist(tuple, i);
    }
    Dispatcher& dispatcher = *tuple.function->dispatchers[tuple.arguments.size()];
    dispatcher.alone = nullptr;
    dispatcher.tuples->erase(tuple);
  }
}

}  // namespace ilk
