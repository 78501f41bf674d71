#include "functions/state/tuples.hpp"

#include <utility>

namespace ilk {
namespace {

bool names_entity(const Value& argument) { return argument.tag() == Tag::entity; }

bool is_same_plain_key(const Value& stored, const Value& asked) {
  return is_plain_key(stored) && stored.tag() == asked.tag() && stored == asked;
}

// From the end, since the tuples that are compared tend to start alike.
[[gnu::always_inline]] inline bool are_same_keys(Args stored, Args asked) {
  if (stored.size() != asked.size()) return false;
  for (std::size_t i = stored.size(); i-- > 0;) {
    if (!stored[i].is_identical(asked[i]) &&
        (stored[i].is_reference() || !is_same_plain_key(stored[i], asked[i])))
      return false;
  }
  return true;
}

}  // namespace

const Value* StoredTuple::anchor() const {
  if (std::ranges::any_of(arguments, is_plain_key)) return nullptr;
  const auto found = std::ranges::find_if(arguments, names_entity);
  return found == arguments.end() ? nullptr : &*found;
}

std::size_t Tuples::KeyTraits::operator()(const Key& key) const {
  std::size_t hash = key.function->name.id;
  for (const Value& argument : key.arguments) {
    hash = mix_hash(hash << 20U | hash >> 44U, argument.is_atom() ? ~std::uint64_t{argument.as_atom()->id}
                                               : names_entity(argument) ? argument.number()
                                               : argument.is_int()      ? argument.as_int()
                                                                        : argument.hash());
  }
  return hash;
}

bool Tuples::KeyTraits::operator()(const Key& a, const Key& b) const {
  return a.function == b.function && are_same_keys(a.arguments, b.arguments);
}

StoredTuple* Tuples::find_by_hash(const Function& function, Args arguments) const {
  const auto may_be_key = [](const Value& argument) {
    return argument.is_reference() || is_plain_key(argument);
  };
  if (!std::ranges::all_of(arguments, may_be_key)) return nullptr;
  const auto found = tuples_.find(Key(function, arguments));
  return found == tuples_.end() ? nullptr : found->get();
}

StoredTuple& Tuples::make(Function& function, Args arguments) {
  if (StoredTuple* found = find_nearby(function, arguments.data(), arguments.size()).tuple) return *found;
  if (StoredTuple* found = find_by_hash(function, arguments)) return *found;
  auto made = std::make_unique<StoredTuple>(StoredTuple{&function, {arguments.begin(), arguments.end()}});
  StoredTuple& tuple = **tuples_.insert(std::move(made)).first;
  if (std::ranges::any_of(arguments, names_entity)) tuple.places.resize(arguments.size());
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (names_entity(arguments[i])) {
      const std::uint32_t index = arguments[i].as_entity()->index;
      if (index >= by_entity_.size()) by_entity_.resize(index + 1);
      tuple.places[i] = by_entity_[index].size();
      by_entity_[index].push_back(
          {&tuple, i == 0 && arguments.size() == 2 ? pair_key(function, arguments.data()) : 0});
    } else if (arguments[i].is_atom()) {
      const std::uint32_t id = arguments[i].as_atom()->id;
      if (id >= is_key_.size()) is_key_.resize(id + 1);
      key_count_ += is_key_[id] ? 0 : 1;
      is_key_[id] = true;
    }
  }
  if (arguments.empty()) alone_.at(function.name.id) = &tuple;
  erase_later_if_unset(tuple);
  return tuple;
}

std::vector<StoredTuple*> Tuples::all() const {
  std::vector<StoredTuple*> found;
  for (const auto& tuple : tuples_) {
    if (tuple->value.is_set()) found.push_back(tuple.get());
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
  StoredTuple& moved = *(list[place] = list.back()).tuple;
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
    if (tuple.arguments.empty()) alone_.at(tuple.function->name.id) = nullptr;
    tuples_.erase(tuples_.find(Key(*tuple.function, tuple.arguments)));
  }
}

}  // namespace ilk
