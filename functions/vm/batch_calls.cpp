// A batch's calls, and its reading and writing of fields.
#include "functions/vm/batch_lanes.hpp"

namespace ilk {

void Batch::call_system() {
  Dispatcher& system = *path_->frame().dispatcher;
  const Held* arguments = path_->registers.data();
  if (selected_ == nullptr) return call(system, arguments, 0);
  start(system, system.is_hook ? system.choose(selected_).chain : selected_, arguments, 0);
}

// Empty if the answer is one that lasts only as long as `room_` is left alone, or that may rest on a value
// which the batch has yet to write.
Dispatcher::Choice Batch::choose(Dispatcher& dispatcher, const Held* arguments, std::size_t lane) {
  const std::size_t arity = dispatcher.arity;
  effort_ += (1 + arity) * Effort::alone;
  for (std::size_t i = 0; i < arity; ++i) tuple_[i] = value_in(arguments[i], lane);
  Dispatcher::Choice choice = dispatcher.choose(tuple_.data(), arity);
  if (choice.value != nullptr || choice.best != nullptr) return choice;
  room_.stand_ins.clear();
  const Resolver::Answer answer = resolver_.resolve(dispatcher, {tuple_.data(), arity}, room_, choice.chain);
  choice = answer.value != nullptr ? Dispatcher::Choice{answer.value} : dispatcher.choose(answer.chain);
  const bool is_lasting = choice.value != nullptr ? !choice.value->is_counted() || room_.stand_ins.empty()
                                                  : answer.chain != room_.chain.data();
  return is_lasting && !dispatcher.inherits_values ? choice : Dispatcher::Choice{};
}

void Batch::call(Dispatcher& dispatcher, const Held* arguments, std::uint16_t window) {
  const std::span all(arguments, dispatcher.arity);
  const bool is_own = all.size() == 1 && all[0].is_own();
  Held* own_value = nullptr;
  if (all.size() <= 1 && dispatcher.function.stores[all.size()]) {
    const std::size_t field = field_for(dispatcher);
    if (field == most_fields) return stop();
    if (is_own) own_value = &path_->own_values[field];
    if (is_own && own_value->tag != Tag::unset) return give(*own_value);
    (is_own ? fields_[field].is_own_used : fields_[field].is_other_read) = true;
    if (!is_own && !all.empty()) note_other(fields_[field], all[0]);
  }

  const Dispatcher::Choice first = choose(dispatcher, arguments, path_->lanes[0]);
  const bool is_of_one_shape = std::ranges::all_of(
      all, [](const Held& held) { return held.is_alike() || held.is_own() || !held.is_reference(); });
  const bool may_differ = dispatcher.is_irregular || (is_own ? own_cells(dispatcher) != nullptr
                                                             : dispatcher.function.stores[all.size()]);
  const bool is_settled = (is_of_one_shape && !may_differ) || std::ranges::all_of(all, &Held::is_alike);
  if (first.value != nullptr) {
    const Held value = is_settled ? Held::of(*first.value) : read(dispatcher, arguments);
    if (own_value != nullptr) *own_value = value;
    return give(value);
  }
  if (first.best == nullptr) return stop();
  if (!is_settled)
    keep_only([&](std::size_t lane) { return choose(dispatcher, arguments, lane).chain == first.chain; });
  start(dispatcher, first.chain, arguments, window);
}

// The usual read, in which each lane's cell holds a number or an atom like the first's. Unset if one does
// not.
template <Batch::Work W>
Batch::Held Batch::read_alike(const Value* first, const auto& cell_in) {
  if (!first->is_number() && !first->is_atom()) return {};
  const Held alike{0, first->tag(), take_array()};
  Word differences = 0;
  each_lane<W>([&differences, cell_in, header = first->header(), out = arrays_[alike.array].data()](
                   std::size_t lane, Word mask) __attribute__((always_inline)) {
    const Value& cell = *cell_in(lane);
    differences |= (cell.header() ^ header) & mask;
    put_masked(out[lane], cell.as_int(), mask);
  });
  return static_cast<Tag>(differences) == Tag::unset ? alike : Held{};
}

Batch::Held Batch::read(Dispatcher& dispatcher, const Held* arguments) {
  if (dispatcher.arity != 1 || arguments->tag != Tag::entity)
    return gather([&](std::size_t lane) { return choose(dispatcher, arguments, lane).value; });
  const auto entities = reader<const Entity*>(*arguments);
  const Entity& first = *entities[path_->lanes[0]];
  const Value* cells = arguments->is_own() ? own_cells(dispatcher) : nullptr;
  if (const Value* cell = Columns::find(dispatcher, first)) {
    static const Value none = Value::unset();
    const auto own_cell = [cells](std::size_t lane) { return cells + lane; };
    const auto other_cell = [entities, shape = first.shape, column = cell - first.row](std::size_t lane) {
      return entities[lane]->shape == shape ? column + entities[lane]->row : &none;
    };
    const Held alike =
        cells != nullptr ? read_alike<Work::cheap>(cell, own_cell) : read_alike<Work::dear>(cell, other_cell);
    if (alike.tag != Tag::unset) return alike;
  }
  return gather([&](std::size_t lane) {
    if (cells != nullptr && cells[lane].is_set()) return cells + lane;
    const Value entity = Value::entity(entities[lane], entities[lane]->number);
    const Value* known = dispatcher.choose(&entity, 1).value;
    return known != nullptr ? known : choose(dispatcher, arguments, lane).value;
  });
}

void Batch::call_next(const Instruction& at) {
  const Frame& frame = path_->frame();
  if (at.c != 0 || frame.dispatcher->is_hook) return stop();
  if (is_end(frame.chain + 1)) return give(Held::of({}));
  start(*frame.dispatcher, frame.chain + 1, &reg(0), at.b);
}

void Batch::start(Dispatcher& dispatcher, Chain chain, const Held* arguments, std::uint16_t window) {
  Path& path = *path_;
  const Body& body = (*chain)->body;
  if (body.kind == Body::Kind::constant) return give(Held::of(body.constant));
  if (body.kind == Body::Kind::native) return give(call_native(body, arguments));
  if (body.kind == Body::Kind::none) {
    const bool is_optional = dispatcher.is_hook || (path.frame().pc->flag & CallFlags::optional) != 0;
    return is_optional ? give(Held::of({})) : stop();
  }
  const std::uint32_t base = path.frame().base + window / sizeof(Value);
  if (path.depth + 1 == most_frames || base + dispatcher.arity > most_registers) return stop();
  if (arguments != path.registers.data() + base)
    std::copy_n(arguments, dispatcher.arity, path.registers.data() + base);
  path.frames[++path.depth] = {nullptr, nullptr, &dispatcher, base};
  begin_body(chain);
}

void Batch::begin_body(Chain chain) {
  const Body& body = (*chain)->body;
  Frame& frame = path_->frame();
  frame = {body.entry, chain, frame.dispatcher, frame.base, frame.base + body.code()->register_count};
  frame.end < most_registers ? spend(body.cost) : stop();
}

void Batch::leave(Held result) {
  if (path_->depth == 0) return stop();  // a `return` within the loop
  const Frame& frame = path_->frame();
  if (frame.dispatcher->is_hook) {
    Chain next = frame.chain + 1;
    while (!is_end(next) && (*next)->body.kind != Body::Kind::code) ++next;
    if (!is_end(next)) return begin_body(next);
    result = Held::of({});
  }
  --path_->depth;
  give(result);
}

Batch::Held Batch::call_native(const Body& body, const Held* arguments) {
  const Native& native = *body.native();
  if (native.formula != Formula::none) {
    const std::size_t arity = arity_of(native.formula);
    const Held result = compute(native.formula, arguments[0], arguments[arity / 2], arguments[arity - 1]);
    path_->steps += body.cost;
    return result;
  }
  if (native.op == Op::to_text && arguments->tag == Tag::text) return *arguments;
  if (native.op != Op::length || !arguments->is_counted()) return {};
  Value length;
  return gather([&](std::size_t lane) { return &(length = length_of(value_in(*arguments, lane))); });
}

// Whether every lane may be given this text, list or map. One that differs by lane may be a cell that is
// about to be written.
bool Batch::can_share(const Held& counted) {
  if (!counted.is_alike()) return false;
  const std::uint64_t weight = reader<const Value*>(counted)[0]->weight();
  return weight <= State::most_to_save_freely && state_.quota.try_keep(weight * path_->size);
}

// As in the VM's loop, a column's being there says that the checks on the entities have passed.
void Batch::assign(Dispatcher& dispatcher, const Held& subject, Held value) {
  if (!subject.is_own() || own_cells(dispatcher) == nullptr || value.is_destroyed() ||
      dispatcher.function.rules.check_value || (value.is_counted() && !can_share(value)))
    return stop();
  const std::size_t field = field_for(dispatcher);
  if (value.tag == Tag::integer && !dispatcher.accepts(Tag::integer)) value = as_real(value);
  if (field == most_fields || value.tag == Tag::unset) return stop();
  if (!dispatcher.accepts(value.tag)) {
    if (!value.is_reference() || !dispatcher.function.field) return stop();
    for (std::size_t i = 0; i < (value.is_alike() ? 1 : path_->size); ++i) {
      Value reference = value_in(value, path_->lanes[i]);
      if (!dispatcher.function.field->type.admit(shapes_, reference)) stop_at(path_->lanes[i]);
    }
  }
  fields_[field].is_own_used = fields_[field].is_own_assigned = true;
  path_->own_values[field] = value;
  path_->assigned |= 1U << field;
  ++path_->frame().pc;
}

// `f(x) op= amount`. For the lanes' own entities, the instructions that follow do it.
void Batch::change(const Instruction& at, Operator op, Held amount) {
  Dispatcher& dispatcher = *at.dispatcher;
  const Held& subject = reg(at.b);
  if (dispatcher.arity == 1 && subject.is_own()) {
    ++path_->frame().pc;
    return;
  }
  const bool is_of_entity = dispatcher.arity == 1 && subject.is_alike() && subject.tag == Tag::entity;
  if ((!is_of_entity && dispatcher.arity != 0) || !amount.is_number() ||
      dispatcher.function.rules.check_value)
    return stop();
  const Value owner = is_of_entity ? value_in(subject, 0) : Value();
  const bool has_place = is_of_entity ? Columns::find(dispatcher, *owner.as_entity()) != nullptr
                                      : state_.find(dispatcher, {}) != nullptr;
  const std::size_t index = has_place ? field_for(dispatcher) : most_fields;
  if (index == most_fields || path_->amounts[index].tag != Tag::unset) return stop();
  Field& field = fields_[index];
  if (field.total_by == Operator::none) {
    const Value* before = choose(dispatcher, &subject, 0).value;
    if (before == nullptr || !before->is_number()) return stop();
    if (is_of_entity) note_other(field, subject);
    field.total_by = op;
    field.total_of = owner;
    field.total_before = *before;
  }
  if (field.total_by != op || field.total_of != owner) return stop();
  path_->amounts[index] = amount;
  path_->frame().pc += at.c;
}

// `most_fields` if there is no room for another.
std::size_t Batch::field_for(Dispatcher& dispatcher) {
  const std::size_t index = std::ranges::find(fields_, &dispatcher, &Field::dispatcher) - fields_.begin();
  if (index == fields_.size() && index < most_fields) fields_.push_back({&dispatcher});
  return index;
}

[[gnu::always_inline]] inline Value* Batch::own_cells(const Dispatcher& dispatcher) const {
  return Columns::find(dispatcher, *own_.front());
}

void Batch::note_other(Field& field, const Held& subject) {
  if (subject.tag != Tag::entity || own_.empty()) return;
  bool is_a_lane = false;
  const auto note = [&is_a_lane, entities = reader<const Entity*>(subject), shape = own_.front()->shape,
                     row = own_.front()->row, size = own_.size()](std::size_t lane) {
    is_a_lane |= entities[lane]->shape == shape && entities[lane]->row - row < size;
  };
  subject.is_alike() ? note(0) : path_->each_lane(note);
  field.is_other_a_lane |= is_a_lane;
}

// Whether any lane may have missed what an earlier one wrote.
bool Batch::has_hazard() const {
  if ((used_registers_ & deferred_registers_) != 0) return true;
  return std::ranges::any_of(fields_, [](const Field& field) {
    if (field.total_by == Operator::none) return field.is_own_assigned && field.is_other_a_lane;
    return field.is_other_read || (field.is_own_used && field.is_other_a_lane);
  });
}

// In the order of the lanes, since reals round and ints overflow. Gives false if that stopped one.
template <class Number>
bool Batch::add_up(std::size_t index) {
  Field& field = fields_[index];
  std::array<Number, most_lanes> amounts;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  std::array<bool, most_lanes> has_amount{};
  std::size_t first = kept_;
  for (const Path& path : paths_) {
    const Held& amount = path.amounts[index];
    if (amount.tag == Tag::unset || path.size == 0 || path.lanes[0] >= kept_) continue;
    first = std::min<std::size_t>(first, path.lanes[0]);
    if (!field.dispatcher->accepts(field.total_before.tag()) || amount.tag > field.total_before.tag()) {
      kept_ = path.lanes[0];
      return false;
    }
    const auto list = [&](auto numbers) {
      path.each_lane([&, numbers](std::size_t lane) {
        amounts[lane] = static_cast<Number>(numbers[lane]);
        has_amount[lane] = true;
      });
    };
    amount.tag == Tag::real ? list(reader<double>(amount)) : list(reader<std::int64_t>(amount));
  }
  field.total = Value::unset();
  if (first == kept_) return true;
  return with_formula(formula_of(field.total_by), [&]<Formula F>() {
    if constexpr (F <= Formula::modulo) {
      auto total = std::bit_cast<Number>(field.total_before.as_int());
      for (std::size_t lane = first; lane < kept_; ++lane) {
        Faults faults;
        if (has_amount[lane]) total = work_out<F>(faults, total, amounts[lane]);
        if (faults.any()) [[unlikely]] {
          kept_ = lane;
          return false;
        }
      }
      field.total = total;
    }
    return true;
  });
}

bool Batch::add_up(std::size_t index) {
  if (fields_[index].total_by == Operator::none) return true;
  return fields_[index].total_before.is_real() ? add_up<double>(index) : add_up<std::int64_t>(index);
}

void Batch::write(Stamp since) {
  for (const Path& path : paths_) {
    for (std::uint32_t rest = path.assigned; rest != 0; rest &= rest - 1) {
      const int field = std::countr_zero(rest);
      write(path, *fields_[field].dispatcher, path.own_values[field], since);
    }
  }
  for (const Field& field : fields_) {
    if (field.total.is_set())
      state_.assign(*field.dispatcher, {&field.total_of, field.dispatcher->arity}, field.total);
  }
}

// The journal mostly has all of a batch's cells or none, so they are written in a loop of their own.
template <class Words>
void Batch::write_numbers(const Path& path, const Dispatcher& field, Tag tag, Words words, Stamp since) {
  Value* cells = own_cells(field);
  Word unrecorded = 0;
  path.each_lane([&unrecorded, cells, since](std::size_t lane) __attribute__((always_inline)) {
    unrecorded |= (cells[lane].header() - since.header) |
                  -((cells[lane].header() & Value::number_bits) ^ static_cast<Word>(Tag::integer));
  });
  if (unrecorded >> 63U != 0) {
    path.each_lane([=, &journal = journal_, entities = own_.data(),
                    label = field.cell_label](std::size_t lane) __attribute__((always_inline)) {
      if (!cells[lane].is_number_since(since)) journal.record(label, entities[lane], cells[lane]);
    });
  }
  path.each_lane([=, stamp = journal_.stamp()](std::size_t lane)
                     __attribute__((always_inline)) { cells[lane].set_stamped(tag, words[lane], stamp); });
}

void Batch::write(const Path& path, const Dispatcher& field, Held value, Stamp since) {
  if (value.is_number()) return write_numbers(path, field, value.tag, reader<Word>(value), since);
  path.each_lane([&, cells = own_cells(field)](std::size_t lane) {
    State::overwrite(journal_, field.cell_label, own_[lane], cells[lane], value_in(value, lane));
  });
}

}  // namespace ilk
