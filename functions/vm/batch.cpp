// A batch's paths, and the instructions that work on registers alone.
#include "functions/vm/batch_lanes.hpp"

namespace ilk {
namespace {

// A longer call is made alone, so that a whole batch is never felt.
constexpr std::int64_t most_steps_a_lane = 500;

// Arrays past these are taken only when these are all in use, so that the ones in use stay in the cache.
constexpr std::uint64_t near_arrays = (1U << 10U) - 1;

constexpr std::array<Instruction, 2> system_call{{{.op = Op::call, .flag = CallFlags::optional}, {}}};

// For each byte, the places of the bits that it has set.
struct SetBits {
  std::array<std::array<std::uint16_t, 8>, 256> places{};
  std::array<std::uint8_t, 256> counts{};
};
constexpr SetBits set_bits = [] {
  SetBits bits;
  for (unsigned byte = 0; byte < bits.counts.size(); ++byte) {
    for (unsigned rest = byte; rest != 0; rest &= rest - 1)
      bits.places[byte][bits.counts[byte]++] = std::countr_zero(rest);
  }
  return bits;
}();

// The lowest bit of each of a word's bytes, side by side.
constexpr std::size_t low_bits_of(std::uint64_t bytes) {
  return (bytes & 0x0101'0101'0101'0101) * 0x0102'0408'1020'4080 >> 56U;
}

template <Formula F, class Number>
constexpr bool has_vector_form =
    F != Formula::sin && F != Formula::cos &&
    (std::is_integral_v<Number> || (F != Formula::modulo && F < Formula::truncate));

// Vectors can neither divide ints nor see a product overflow, so for those three this does just what fits 32
// bits, and notes all else as a fault.
template <Formula F, class Number>
[[gnu::always_inline]] inline auto work_out_widely(Faults& faults, Number a, Number b, Number c) {
  if constexpr (std::is_integral_v<Number> && F >= Formula::multiply && F <= Formula::modulo) {
    constexpr std::uint64_t half = std::uint64_t{1} << 31U;
    const auto x = static_cast<std::uint64_t>(a);
    const auto y = static_cast<std::uint64_t>(b);
    if constexpr (F == Formula::multiply) {
      faults.note_if_negative(-(((x + half) | (y + half)) >> 32U));
      return static_cast<std::int64_t>(x * y);
    } else {
      faults.note_if_negative(-(x >> 31U | (y - 1) >> 30U));
      const auto dividend = static_cast<std::int32_t>(x % half);
      const auto divisor = static_cast<std::int32_t>((y - 1) % (half / 2) + 1);
      const auto quotient = static_cast<std::int32_t>(static_cast<double>(dividend) / divisor);
      return std::int64_t{F == Formula::divide ? quotient : dividend - quotient * divisor};
    }
  } else {
    return work_out<F>(faults, a, b, c);
  }
}

}  // namespace

Batch::Result Batch::run(const Calls& calls, std::int64_t most_steps) {
  own_ = calls.lasts;
  selected_ = calls.selected;
  first_inner_ = 0;
  Path& path = begin(own_.size(), {system_call.data(), nullptr, calls.dispatcher, 0, calls.dispatcher->arity},
                     &system_call.back());
  path.steps = 1;
  std::ranges::transform(calls.first_arguments, path.registers.begin(), Held::of);
  path.registers[calls.first_arguments.size()] = {0, Tag::entity, own_array};
  const Result result = follow_all(Effort::of_a_call_alone, most_steps);
  if (result.calls > 0) write(calls.since);
  return result;
}

Batch::Path& Batch::begin(std::size_t lanes, const Frame& frame, const Instruction* end) {
  static constexpr auto all_lanes = [] {
    decltype(Path::lanes) all{};
    std::iota(all.begin(), all.end(), Lane{0});
    return all;
  }();
  kept_ = lanes_ = lanes;
  end_ = end;
  effort_ = instructions_ = lane_instructions_ = used_registers_ = deferred_registers_ = 0;
  fields_.clear();
  paths_.clear();
  paths_.reserve(most_paths);
  Path& path = paths_.emplace_back();
  path.size = lanes;
  path.lanes = all_lanes;
  path.frame() = frame;
  path.used_arrays = 1U << own_array;
  if (!own_.empty())
    std::memcpy(arrays_[own_array].data(), static_cast<const void*>(own_.data()), own_.size_bytes());
  return path;
}

// It writes nothing, and leaves the paths with just the lanes that are kept.
Batch::Result Batch::follow_all(std::size_t effort_alone, std::int64_t most_steps) {
  const Limits before = budget_.left();
  try {
    for (std::size_t followed = 0; followed < paths_.size();) follow(paths_[followed++]);  // which adds more
  } catch (const Error&) {  // what the resolver spent for all the lanes was more than one call may
    budget_.restore(before);
    return {};
  }
  tuple_ = {};
  if (has_hazard()) return {};
  for (std::size_t field = 0; field < fields_.size();) field = add_up(field) ? field + 1 : 0;

  Result result{kept_};
  result.has_totals = std::ranges::any_of(fields_, [](const Field& field) { return field.total.is_set(); });
  for (Path& path : paths_) {
    path.keep_below(kept_);
    for (std::uint32_t rest = path.assigned; rest != 0; rest &= rest - 1)
      result.wrote_only_numbers &= path.own_values[std::countr_zero(rest)].is_number();
    result.steps += path.steps * static_cast<std::int64_t>(path.size);
  }
  if (result.steps > most_steps) return {};
  result.was_quicker = kept_ * (effort_alone + Effort::alone * lane_instructions_ / lanes_) >
                       effort_ + lane_instructions_ + paths_.size() * Effort::of_a_path +
                           instructions_ * Effort::of_an_instruction;
  return result;
}

void Batch::follow(Path& path) {
  path_ = &path;
  is_mask_current_ = false;
  path.keep_below(kept_);
  if (path.awaits_element && path.size > 0) take_element();
  while (path.size > 0 && (path.depth > 0 || path.frame().pc < end_)) {
    if ((path.used_arrays & near_arrays) == near_arrays) free_arrays();
    if (std::popcount(path.used_arrays) >= no_array - most_arrays_an_instruction) return stop();
    lane_instructions_ += path.size;
    ++instructions_;
    step(*path.frame().pc);
  }
  if (path.frame().pc != end_) stop();  // by `break`
}

void Batch::step(const Instruction& at) {
  const auto small = [&] { return Held::of(at.numbers.small); };
  const auto op = static_cast<Operator>(at.flag);
  const auto operate = [&](std::uint16_t left, Held right) {
    if (left == at.a && is_outer(left) && op != Operator::modulo) return defer(at, op, right);
    give(compute(formula_of(op), reg(left), right, right));
  };
  switch (at.op) {
    case Op::move:
    case Op::take: return give(reg(at.b));
    case Op::load: return give(Held::of(*at.constant));
    case Op::load_actor: return give(Held::of(actor_));
    case Op::add:
    case Op::subtract:
    case Op::multiply:
    case Op::divide:
    case Op::modulo: return operate(at.b, reg(at.c));
    case Op::add_int:
      return operate(at.b, Held::of(op == Operator::add ? at.numbers.small : -at.numbers.small));
    case Op::multiply_int:
    case Op::divide_int:
    case Op::modulo_int: return operate(at.b, small());
    case Op::update:
      return at.c == 0 ? operate(at.a, reg(at.b)) : defer(at, op, (&reg(at.b))[at.c], {&reg(at.b), at.c});
    case Op::push: return defer(at, Operator::add, reg(at.b));
    case Op::negate: return give(compute(Formula::negate, reg(at.b), reg(at.b), reg(at.b)));
    case Op::index: return give(element(reg(at.b), reg(at.c)));

    case Op::jump: path_->frame().pc += at.numbers.distance; return;
    case Op::jump_if: return jump_if_all(reg(at.a).tag > Tag::no);
    case Op::jump_if_nil: return jump_if_all(reg(at.a).tag == Tag::nil);
    case Op::jump_if_map: return jump_if_all(reg(at.a).tag == Tag::map);
    case Op::jump_if_is: return jump_if_is(reg(at.a), reg(at.b));
    case Op::jump_if_equal: return jump_if_equal(reg(at.a), reg(at.b));
    case Op::jump_if_equal_int: return jump_if_equal(reg(at.a), small());
    case Op::jump_if_less: return jump_if_related(reg(at.a), reg(at.b), std::less());
    case Op::jump_if_less_int: return jump_if_related(reg(at.a), small(), std::less());
    case Op::jump_if_at_most: return jump_if_related(reg(at.a), reg(at.b), std::less_equal());
    case Op::jump_if_at_most_int: return jump_if_related(reg(at.a), small(), std::less_equal());
    case Op::loop: return go_round(at);
    case Op::range_start:
    case Op::range_next: return count(at);
    case Op::each_start:
    case Op::each_next: return go_over_list(at);

    case Op::dot:
      if (reg(at.b).tag == Tag::map) return stop();
      [[fallthrough]];
    case Op::read:
    case Op::length:
    case Op::to_text:
    case Op::formula:
    case Op::read0:
    case Op::call1: return call(*at.dispatcher, &reg(at.b), at.c);
    case Op::call2:
    case Op::call: return &at == system_call.data() ? call_system() : call(*at.dispatcher, &reg(at.b), at.b);
    case Op::next: return call_next(at);
    case Op::return_value: return leave(reg(at.a));
    case Op::return_nil: return leave(Held::of({}));
    case Op::assign1: return assign(*at.dispatcher, reg(at.b), reg(at.a));
    case Op::bump_int:
      return change(at, at.a == 0 ? op : Operator::add, Held::of(static_cast<std::int16_t>(at.a)));
    case Op::bump: return change(at, op, reg(at.a));
    case Op::update_stored: return at.a == 0 ? change(at, op, (&reg(at.b))[at.dispatcher->arity]) : stop();
    default: return stop();
  }
}

void Batch::free_arrays() {
  Path& path = *path_;
  std::uint64_t used = 1U << own_array;
  for (const auto& group :
       {std::span(path.registers.data(), path.frame().end), std::span(path.own_values.data(), fields_.size()),
        std::span(path.amounts.data(), fields_.size())}) {
    for (const Held& held : group) used |= std::uint64_t{1} << held.array;
  }
  for (const Deferred& change : std::span(path.deferred).first(path.deferred_count)) {
    for (const Held& held : change.operands) used |= std::uint64_t{1} << held.array;
  }
  path.used_arrays = used;
}

// Takes the lanes whose outcome is not the first one's to a new path. Null if that is one too many, and they
// have stopped instead.
Batch::Path* Batch::part(const Outcomes& outcomes) {
  Path& path = *path_;
  const std::span lanes(path.lanes.data(), path.size);
  const Outcome first = outcomes[lanes.front()];
  if (paths_.size() == most_paths) {
    stop_at(*std::ranges::find_if(lanes, [&](Lane lane) { return outcomes[lane] != first; }));
    return nullptr;
  }
  Path& parted = paths_.emplace_back(path);
  const auto list_lanes = [&outcomes, start = lanes.front() / 8 * 8, last = lanes.back()](Path& of,
                                                                                          Outcome outcome) {
    static_assert(std::endian::native == std::endian::little);
    std::size_t size = 0;
    for (Lane lane = start; lane <= last; lane += 8) {
      Word eight = 0;
      std::memcpy(&eight, &outcomes[lane], sizeof eight);
      const std::size_t bits = low_bits_of(eight >> (outcome - fails));
      auto places = std::bit_cast<std::array<Word, 2>>(set_bits.places[bits]);
      for (Word& four : places) four += lane * Word{0x0001'0001'0001'0001};
      std::memcpy(&of.lanes[size], &places, sizeof places);
      size += set_bits.counts[bits];
    }
    of.size = size;
  };
  list_lanes(parted, first == passes ? fails : passes);
  list_lanes(path, first);
  is_mask_current_ = false;
  return &parted;
}

// Sends each side of a split its own way.
template <Batch::Work W>
void Batch::jump_if(const auto& test) {
  const Instruction& at = *path_->frame().pc;
  const auto [passed, failed] = split<W>(test);
  if (passed != nullptr) passed->frame().pc += at.flag != 0 ? at.numbers.distance : 1;
  if (failed != nullptr) failed->frame().pc += at.flag != 0 ? 1 : at.numbers.distance;
}

void Batch::jump_if_all(bool outcome) {
  const Instruction*& pc = path_->frame().pc;
  pc += outcome == (pc->flag != 0) ? pc->numbers.distance : 1;
}

void Batch::jump_if_related(Held left, Held right, auto relation) {
  if (!left.is_number() || !right.is_number()) return stop();
  const auto compare_as = [&]<class Number>(Reader<Number> a, Reader<Number> b) {
    if (left.is_alike() && right.is_alike()) return jump_if_all(relation(a[0], b[0]));
    jump_if<Work::cheap>([=](std::size_t lane) { return relation(a[lane], b[lane]); });
  };
  if (left.tag == Tag::integer && right.tag == Tag::integer)
    return compare_as(reader<std::int64_t>(left), reader<std::int64_t>(right));
  left = as_real(left);
  right = as_real(right);
  if (left.tag == Tag::unset || right.tag == Tag::unset) return stop();
  compare_as(reader<double>(left), reader<double>(right));
}

void Batch::jump_if_equal(Held left, Held right) {
  if (left.tag != right.tag && !(left.is_number() && right.is_number())) return jump_if_all(false);
  if (left.tag < Tag::integer) return jump_if_all(true);
  if (left.is_counted()) {
    return jump_if([&, a = reader<const Value*>(left), b = reader<const Value*>(right)](std::size_t lane) {
      return equal(budget_, *a[lane], *b[lane]);
    });
  }
  if (left.is_reference()) left.tag = right.tag = Tag::integer;
  jump_if_related(left, right, std::equal_to());
}

void Batch::jump_if_is(Held value, Held kind) {
  if (!kind.is_reference() || !kind.is_alike()) return stop();
  const auto test = [&, asked = value_in(kind, 0)](std::size_t lane) {
    return is_a(shapes_, value_in(value, lane), asked);
  };
  const bool is_settled =
      value.is_alike() || !value.is_reference() || (value.is_own() && kind.tag == Tag::atom);
  is_settled ? jump_if_all(test(path_->lanes[0])) : jump_if(test);
}

void Batch::go_round(const Instruction& at) {
  path_->frame().pc += at.numbers.distance;
  spend(at.numbers.small);
}

void Batch::count(const Instruction& at) {
  Held& counter = reg(at.a);
  const Held last = (&counter)[1];
  if (counter.tag != Tag::integer || last.tag != Tag::integer) return stop();
  const bool is_start = at.op == Op::range_start;
  const auto has_more = [is_start, now = reader<std::int64_t>(counter),
                         end = reader<std::int64_t>(last)](std::size_t lane) {
    return is_start ? now[lane] <= end[lane] : now[lane] < end[lane];
  };
  const bool goes_on = has_more(path_->lanes[0]);
  if (!counter.is_alike() || !last.is_alike())
    keep_only([=](std::size_t lane) { return has_more(lane) == goes_on; });
  if (goes_on && !is_start) counter = compute(Formula::add, counter, Held::of(1), Held::of(1));
  if (goes_on) reg(at.b) = counter;
  if (goes_on && !is_start) return go_round(at);
  path_->frame().pc += is_start && !goes_on ? at.numbers.distance : 1;
}

void Batch::go_over_list(const Instruction& at) {
  const Held list = reg(at.a);
  Held& place = (&reg(at.a))[1];
  if (list.tag != Tag::list) return stop();
  if (at.op == Op::each_start) {
    place = Held::of(0);
    path_->frame().pc += at.numbers.distance;
    return;
  }
  const auto has_more = [lists = reader<const Value*>(list), next = place.word](std::size_t lane) {
    return next < lists[lane]->as_list().size();
  };
  const bool goes_on = has_more(path_->lanes[0]);
  if (!list.is_alike()) keep_only([=](std::size_t lane) { return has_more(lane) == goes_on; });
  if (!goes_on) return void(++path_->frame().pc);
  reg(at.b) = element(list, place);
  ++place.word;
  go_round(at);
}

void Batch::spend(std::int64_t steps) {
  path_->steps += steps;
  if (path_->steps > std::min(most_steps_a_lane, budget_.left().steps)) stop();
}

template <Formula F, class Number>
Batch::Held Batch::compute(Held a, Held b, Held c) {
  const auto numbers_in = [x = reader<Number>(a), y = reader<Number>(b),
                           z = reader<Number>(c)](std::size_t lane) __attribute__((always_inline)) {
    return std::array<Number, 3>{x[lane], arity_of(F) > 1 ? y[lane] : 0, arity_of(F) > 2 ? z[lane] : 0};
  };
  Faults faults;
  Held result{.tag = std::is_integral_v<decltype(work_out<F>(faults, Number()))> ? Tag::integer : Tag::real};
  const auto work_out_in = [&](std::size_t lane) {
    const auto [x, y, z] = numbers_in(lane);
    Faults its;
    const auto word = std::bit_cast<Word>(work_out<F>(its, x, y, z));
    if (its.any()) stop_at(lane);
    return word;
  };
  if (a.is_alike() && b.is_alike() && c.is_alike()) {
    result.word = work_out_in(path_->lanes[0]);
    return result;
  }
  result.array = take_array();
  Word* out = arrays_[result.array].data();
  constexpr Work work = has_vector_form<F, Number> ? Work::cheap : Work::dear;
  each_lane<work>([&faults, numbers_in, out](std::size_t lane, Word mask) __attribute__((always_inline)) {
    const auto [x, y, z] = numbers_in(lane);
    Faults its;
    put_masked(out[lane], std::bit_cast<Word>(work_out_widely<F>(its, x, y, z)), mask);
    faults.note_if_negative(std::bit_cast<Word>(its) & mask);
  });
  for (std::size_t i = 0; faults.any() && i < path_->size; ++i)
    out[path_->lanes[i]] = work_out_in(path_->lanes[i]);
  return result;
}

Batch::Held Batch::compute(Formula formula, Held a, Held b, Held c) {
  if (!a.is_number() || !b.is_number() || !c.is_number()) return {};
  const bool is_mixed = a.tag != b.tag || a.tag != c.tag;
  if (is_mixed && picks(formula)) {  // each lane's result may be of either kind
    Value picked;
    return gather([&](std::size_t lane) {
      const std::array numbers{value_in(a, lane), value_in(b, lane), value_in(c, lane)};
      return try_formula(formula, picked, numbers.data()) ? &picked : nullptr;
    });
  }
  if (is_mixed) {
    a = as_real(a);
    b = c = as_real(b);
    if (a.tag == Tag::unset || b.tag == Tag::unset) return {};
  }
  if (formula == Formula::modulo && a.tag == Tag::real) path_->steps += steps_a_real_remainder;
  return with_formula(formula, [&]<Formula F>() {
    return a.tag == Tag::real ? compute<F, double>(a, b, c) : compute<F, std::int64_t>(a, b, c);
  });
}

Batch::Held Batch::as_real(Held number) {
  if (number.tag == Tag::real) return number;
  const auto integers = reader<std::int64_t>(number);
  Word inexact = is_exactly_real(integers[path_->lanes[0]]) ? 0 : 1;
  if (!number.is_alike())
    path_->each_lane([&](std::size_t lane) { inexact |= is_exactly_real(integers[lane]) ? 0 : 1; });
  return inexact == 0 ? compute<Formula::real, std::int64_t>(number, number, number) : Held{};
}

Batch::Held Batch::element(Held container, Held key) {
  const bool is_list = container.tag == Tag::list && key.tag == Tag::integer;
  if (!is_list && (container.tag != Tag::map || key.is_destroyed())) return {};
  static const Value nil;
  const auto element_in = [&,
                           containers = reader<const Value*>(container)](std::size_t lane) -> const Value* {
    if (is_list) {
      const List& list = containers[lane]->as_list();
      const std::size_t place = reader<Word>(key)[lane];
      return place < list.size() ? &list[place] : nullptr;
    }
    const Map& map = containers[lane]->as_map();
    if (key.is_counted()) budget_.scan(reader<const Value*>(key)[lane]->weight());
    const Value* found =
        key.is_counted() ? map.find(*reader<const Value*>(key)[lane]) : map.find(value_in(key, lane));
    return found != nullptr ? found : &nil;
  };
  if (!container.is_alike() || !key.is_alike()) return gather(element_in);
  const Value* for_all = element_in(0);
  return for_all != nullptr ? Held::of(*for_all) : Held{};
}

}  // namespace ilk
