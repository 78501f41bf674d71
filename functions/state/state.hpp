// All the state that there is: `f(x, y) = v`, checked against f's field, and journaled.
#pragma once

#include "functions/state/changes.hpp"
#include "functions/state/columns.hpp"
#include "functions/state/journal.hpp"
#include "functions/state/mode.hpp"
#include "functions/state/quota.hpp"
#include "functions/state/tuples.hpp"
#include "functions/value/operators.hpp"

namespace ilk {

class State {
 public:
  // It keeps `mode`, which is always that of the open transaction.
  State(Table& table, Journal& journal, Budget& budget, Changes& changes, Atom& word, const Mode& mode,
        std::function<bool()> is_in_system);

  // The value stored for exactly this tuple, if there is one.
  [[nodiscard]] const Value* find(const Dispatcher& dispatcher, Args arguments) const {
    if (is_column(arguments)) {
      const Value* cell = Columns::find(dispatcher, *arguments[0].as_entity());
      return cell != nullptr && cell->is_set() ? cell : nullptr;
    }
    const StoredTuple* tuple = Tuples::find(dispatcher.function, arguments);
    return tuple != nullptr ? &tuple->value : nullptr;
  }

  // Many places can share one heavy value, but the store writes it for each. Past this weight, each pays.
  static constexpr std::uint64_t most_to_save_freely = 1024;

  void assign(Dispatcher& dispatcher, Args arguments, Value value, Judged judged = Judged::now);
  void unset(Dispatcher& dispatcher, Args arguments);

  // f(arguments)[path…] OP= operand, without a copy, and journaling only the part that changes.
  // Gives false, having done nothing, if no value is stored.
  bool update(Dispatcher& dispatcher, Args arguments, Args path, Operator op, const Value& operand);

  // The whole cost of assigning to an entity's field, once the checks are known to pass.
  [[gnu::always_inline]] static void overwrite(Journal& journal, std::uint32_t label, void* subject,
                                               Value& slot, Value value) {
    assert((slot.is_reference() || slot.number() <= journal.stamp().header >> 8U) &&
           "no stamp is from the future");
    value.set_stamp(journal.stamp());
    if (!slot.has_stamp(journal.stamp())) journal.record(label, subject, slot);
    slot = std::move(value);
  }

  // The same for a tuple that has a value, which says that the checks on it have passed.
  [[nodiscard, gnu::always_inline]] bool try_overwrite(const Dispatcher& dispatcher, StoredTuple& tuple,
                                                       const Value& value) {
    if (value.is_counted() || !dispatcher.accepts(value.tag())) return false;
    overwrite(journal_, Journal::label(replaced_, 0), &tuple, tuple.value, value);
    return true;
  }

  // For a stretch, since `mark`, that can now be undone only as part of a longer one, which began with the
  // stamp `outer`. Of the changes to a plain value, the longer one needs only its first.
  void merge_into(Stamp outer, Journal::Mark mark);

  // Takes away the values that an entity could not be given if it had that ancestry; with none, all of them.
  void shed(Entity& entity, const Ancestry* ancestry, ShapeId shape);

  // Refuses a tuple that cannot be assigned, saying why.
  void check_assignable(Dispatcher& dispatcher, Args arguments);

  // For each value stored on an entity, or in a tuple that it anchors: (function, arguments, value).
  using Visitor = std::function<void(const Function&, Args, const Value&)>;
  void each_value(const Entity& entity, const Visitor& visit) const;
  void each_value(const Visitor& visit) const;  // in the whole world, in no order

  // For a value that play once assigned, on its way back. Refuses one that does not fit as saved. Only in a
  // transaction whose failure throws the world away, since it may journal nothing.
  void put_back(Dispatcher& dispatcher, Args arguments, Value value);

  // What a change in the journal overwrote, if it was a stored value. `old` is the whole of it; or `index` is
  // its size; or they are an element and its place.
  struct Overwritten {
    enum class Part : std::uint8_t { none, whole, size, element };

    Part part = Part::none;
    const Function* function = nullptr;
    const StoredTuple* tuple = nullptr;  // null for `f(e)`, where e is the change's entity
    const Value* now = nullptr;          // null if it is unset
  };
  [[nodiscard]] Overwritten overwritten_by(const Change& change) const;
  static void undo(Overwritten::Part part, const Change& change, Value old, Value& slot);

  Columns columns;
  Tuples tuples;
  Quota quota;

 private:
  // For a tuple, `subject` is the StoredTuple and `function` is zero, which is `any`'s id.
  struct Slot {
    Value* value;
    void* subject;
    std::uint32_t function;
  };

  [[nodiscard]] static bool is_column(Args arguments) {
    return arguments.size() == 1 && arguments[0].is_entity();
  }

  void require_assignable(Dispatcher& dispatcher, Args arguments);
  Slot make_slot(Dispatcher& dispatcher, Args arguments);
  Value& slot_of(const Change& change);
  void clear(Slot slot);
  void record_element(Slot slot, std::size_t place);
  void record_growth(Slot slot, const Value& more);
  void note_committed(std::span<Change> changes);

  Table& table_;
  Journal& journal_;
  Budget& budget_;
  Changes& changes_;
  Atom& word_;
  const Mode& mode_;
  Journal::Kind cell_replaced_;  // of a column that is saved
  Journal::Kind replaced_;
  Journal::Kind extended_;          // index: the size before
  Journal::Kind element_replaced_;  // index: which
};

}  // namespace ilk
