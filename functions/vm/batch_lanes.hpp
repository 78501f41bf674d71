// What all of a batch's instructions are made of: going over a path's lanes, and parting them.
#pragma once

#include <cstring>
#include <numeric>

#include "atoms/error.hpp"
#include "functions/vm/batch.hpp"

namespace ilk {

inline Batch::Held Batch::Held::of(const Value& value) {
  if (value.is_counted()) return {std::bit_cast<Word>(&value), value.tag()};
  if (value.kind() < Tag::integer) return {value.tag() == Tag::entity ? Word{1} : 0, value.kind()};
  return {static_cast<Word>(value.as_int()), value.tag()};
}

[[gnu::always_inline]] inline Value Batch::value_in(const Held& held, std::size_t lane) const {
  const Word word = reader<Word>(held)[lane];
  if (held.is_counted()) return *std::bit_cast<const Value*>(word);
  if (held.tag != Tag::entity) return Value::from_bits(held.tag, held.tag == Tag::nil ? 0 : word);
  const auto* entity = std::bit_cast<const Entity*>(word);
  return Value::entity(entity, entity->number);
}

inline void Batch::Path::keep_below(std::size_t lane) {
  if (size > 0 && lanes[size - 1] >= lane)
    size = std::lower_bound(lanes.data(), lanes.data() + size, lane) - lanes.data();
}

// A path that has lost no lane is gone over in a loop that the compiler can turn into vector instructions.
[[gnu::always_inline]] inline void Batch::Path::each_lane(const auto& visit) const {
  const std::size_t count = size;
  if (count > 0 && lanes[count - 1] == count - 1) {
#pragma GCC unroll 4
    for (std::size_t lane = 0; lane < count; ++lane) visit(lane);
  } else {
#pragma GCC unroll 2
    for (std::size_t i = 0; i < count; ++i) visit(lanes[i]);
  }
}

inline void Batch::stop_at(std::size_t lane) {
  kept_ = std::min(kept_, lane);
  path_->keep_below(kept_);
}

inline void Batch::stop() {
  if (path_->size > 0) stop_at(path_->lanes[0]);
}

// Ends an instruction that has a result. One that is unset could not be worked out.
inline void Batch::give(Held result) {
  if (result.tag == Tag::unset) return stop();
  reg(path_->frame().pc++->a) = result;
}

inline std::uint8_t Batch::take_array() {
  const int array = std::countr_one(path_->used_arrays);
  if (array >= no_array) __builtin_unreachable();
  path_->used_arrays |= std::uint64_t{1} << static_cast<unsigned>(array);
  return array;
}

// Gives the paths of the lanes that pass and that fail, each still at this instruction; either may be null.
// The current path keeps its first lane.
std::pair<Batch::Path*, Batch::Path*> Batch::split(const auto& test) {
  Path& path = *path_;
  Outcomes passes;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  std::size_t passed = 0;
  path.each_lane([&passes, &passed, test](std::size_t lane) __attribute__((always_inline)) {
    passes[lane] = test(lane) ? 1 : 0;
    passed += passes[lane];
  });
  const bool first_passes = path.size == 0 || passes[path.lanes[0]] != 0;
  Path* parted = passed > 0 && passed < path.size ? part(passes) : nullptr;
  return first_passes ? std::pair(&path, parted) : std::pair(parted, &path);
}

// The first lane must pass. Those that fail will begin this instruction again.
void Batch::keep_only(const auto& test) { split(test); }

// Makes a register of a Value for each lane. Lanes with another kind of value than the first, or with none,
// will begin this instruction again.
Batch::Held Batch::gather(const auto& value_in) {
  const Value* first = value_in(path_->lanes[0]);
  if (first == nullptr) return {};
  Held result = Held::of(*first);
  if (result.tag >= Tag::integer) result.array = take_array();
  keep_only([&, tag = first->tag(), out = arrays_[result.array].data()](std::size_t lane) {
    const Value* value = value_in(lane);
    if (value == nullptr || value->tag() != tag) return false;
    out[lane] = value->is_counted() ? std::bit_cast<Word>(value) : value->as_int();
    return tag != Tag::entity || value->kind() == result.tag;
  });
  return result;
}

}  // namespace ilk
