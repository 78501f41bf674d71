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

inline const Batch::Word* Batch::mask() {
  if (!std::exchange(is_mask_current_, true)) {
    mask_ = {};
    path_->each_lane([this](std::size_t lane) { mask_[lane] = ~Word{0}; });
  }
  return mask_.data();
}

// Calls `visit(lane, mask)` for the lanes of the current path with all ones, and maybe for others with zero.
template <Batch::Work W>
[[gnu::always_inline]] inline void Batch::each_lane(const auto& visit) {
  const std::size_t size = path_->size;
  if (const std::size_t end = size == 0 ? 0 : path_->lanes[size - 1] + 1;
      W == Work::cheap && size < end && size > 32 + end / 4) {
    const Word* masks = mask();
    for (std::size_t lane = 0; lane < end; ++lane) visit(lane, masks[lane]);
  } else {
    path_->each_lane([&](std::size_t lane) __attribute__((always_inline)) { visit(lane, ~Word{0}); });
  }
}

[[gnu::always_inline]] inline void put_masked(std::uint64_t& place, std::uint64_t word, std::uint64_t mask) {
  place = (word & mask) | (place & ~mask);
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
  const std::uint16_t destination = path_->frame().pc++->a;
  if (is_outer(destination)) return keep_unchanged(reg(destination), result);
  reg(destination) = result;
}

inline std::uint8_t Batch::take_array() {
  const int array = std::countr_one(path_->used_arrays);
  if (array >= no_array) __builtin_unreachable();
  path_->used_arrays |= std::uint64_t{1} << static_cast<unsigned>(array);
  return array;
}

// Gives the paths of the lanes that pass and that fail, each still at this instruction; either may be null.
// The current path keeps its first lane.
template <Batch::Work W>
std::pair<Batch::Path*, Batch::Path*> Batch::split(const auto& test) {
  Path& path = *path_;
  Outcomes outcomes{};
  std::uint8_t seen = 0;
  each_lane<W>([&outcomes, &seen, test](std::size_t lane, Word mask) __attribute__((always_inline)) {
    outcomes[lane] = static_cast<Outcome>((test(lane) ? passes : fails) & mask);
    seen |= outcomes[lane];
  });
  const bool first_passes = path.size == 0 || outcomes[path.lanes[0]] == passes;
  Path* parted = seen == (passes | fails) ? part(outcomes) : nullptr;
  return first_passes ? std::pair(&path, parted) : std::pair(parted, &path);
}

// The first lane must pass. Those that fail will begin this instruction again.
void Batch::keep_only(const auto& test) { split(test); }

// Makes a register of a Value for each lane. Lanes with another kind of value than the first, or with none,
// will begin this instruction again.
Batch::Held Batch::gather(const auto& value_in) {
  const Value* first = value_in(path_->lanes[0]);
  if (first == nullptr) return {};
  effort_ += path_->size * Effort::of_gathering;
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
