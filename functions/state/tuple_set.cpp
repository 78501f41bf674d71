#include "functions/state/tuple_set.hpp"

namespace ilk {
namespace {

bool is_same_argument(const Value& stored, const Value& asked) {
  if (stored.is_reference()) return stored.is_identical(asked);
  if (stored.tag() != asked.tag()) return false;
  return stored.is_int() ? stored.as_int() == asked.as_int() : stored.as_string() == asked.as_string();
}

}  // namespace

const Value* StoredTuple::anchor() const {
  if (std::ranges::any_of(arguments, is_plain_key)) return nullptr;
  const auto found = std::ranges::find(arguments, Tag::entity, &Value::tag);
  return found == arguments.end() ? nullptr : &*found;
}

// What can be no argument hashes as nothing, and then matches nothing.
std::uint64_t TupleSet::key_of(Args arguments) {
  if (arguments.size() == 1 || arguments.size() == 2) {
    if (const std::uint64_t key = exact_key(arguments.front(), arguments.back()); key != inexact) return key;
  }
  std::size_t hash = 0;
  for (const Value& argument : arguments) {
    hash = mix_hash(std::rotl(hash, 20), argument.is_int()               ? argument.as_int()
                                         : argument.tag() == Tag::entity ? argument.number()
                                         : argument.is_atom() ? ~std::uint64_t{argument.as_atom()->id}
                                         : argument.is_text() ? argument.hash()
                                                              : 0);
  }
  return hash | inexact;
}

StoredTuple* TupleSet::find(Args arguments) const {
  const std::uint64_t key = key_of(arguments);
  for (std::size_t at = home_of(key); slots_[at].tuple; at = wrap(at + 1)) {
    if (slots_[at].key == key && std::ranges::equal(slots_[at].tuple->arguments, arguments, is_same_argument))
      return slots_[at].tuple.get();
  }
  return nullptr;
}

StoredTuple& TupleSet::insert(std::unique_ptr<StoredTuple> tuple) {
  if (size_ == slots_.size() / 2) grow();
  ++size_;
  const std::uint64_t key = key_of(tuple->arguments);
  return place({key, std::move(tuple)});
}

void TupleSet::erase(const StoredTuple& tuple) {
  std::size_t gap = home_of(key_of(tuple.arguments));
  while (slots_[gap].tuple.get() != &tuple) gap = wrap(gap + 1);
  slots_[gap].tuple.reset();
  --size_;
  // A search stops at a gap, so those that were pushed past this one move back.
  for (std::size_t at = wrap(gap + 1); slots_[at].tuple; at = wrap(at + 1)) {
    if (wrap(at - home_of(slots_[at].key)) < wrap(at - gap)) continue;
    slots_[gap] = std::move(slots_[at]);
    gap = at;
  }
}

StoredTuple& TupleSet::place(Slot slot) {
  std::size_t at = home_of(slot.key);
  while (slots_[at].tuple) at = wrap(at + 1);
  return *(slots_[at] = std::move(slot)).tuple;
}

void TupleSet::grow() {
  std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(slots_.size() * 2));
  last_ = slots_.size() - 1;
  --shift_;
  for (Slot& slot : old) {
    if (slot.tuple) place(std::move(slot));
  }
}

}  // namespace ilk
