#include "functions/state/state.hpp"

#include "atoms/error.hpp"
#include "functions/table/names.hpp"
#include "functions/table/watcher.hpp"
#include "functions/value/show.hpp"

namespace ilk {
namespace {

constexpr std::size_t bytes_a_tuple = 200;
constexpr std::size_t steps_a_tuple = 80;

std::size_t size_of(const Value& container) {
  if (container.is_text()) return container.as_string().size();
  return container.is_list() ? container.as_list().size() : container.as_map().size();
}

void truncate(Value& container, std::size_t size) {
  if (container.is_text()) return container.own_text().truncate(size);
  if (container.is_list()) return container.own_list().truncate(size);
  container.own_map().truncate(size);
}

std::string owner_text(const Field& field, std::size_t position) {
  std::string text;
  for (const Term& term : field.declaration->terms) {
    if (term.position == position) text += (text.empty() ? "" : "&") + term.atom()->name;
  }
  return text;
}

}  // namespace

State::State(Table& table, Journal& journal, Budget& budget, Changes& changes, Atom& word, const Mode& mode,
             std::function<bool()> is_in_system)
    : columns(table.shapes(), std::move(is_in_system)),
      quota(mode, budget),
      table_(table),
      journal_(journal),
      budget_(budget),
      changes_(changes),
      word_(word),
      mode_(mode) {
  using enum Overwritten::Part;
  const auto undo_of = [this](Overwritten::Part part) {
    return [this, part](Change& change) { undo(part, change, std::move(change.old), slot_of(change)); };
  };
  const auto commit = [this](std::span<Change> changes) { note_committed(changes); };
  cell_replaced_ = journal.enrol_for_entities(undo_of(whole));
  replaced_ = journal.enrol({undo_of(whole), commit});
  extended_ = journal.enrol({undo_of(size), commit});
  element_replaced_ = journal.enrol({undo_of(element), commit});
}

void State::undo(Overwritten::Part part, const Change& change, Value old, Value& slot) {
  if (part == Overwritten::Part::size) return truncate(slot, change.index);
  if (part == Overwritten::Part::whole) return void(slot = std::move(old));
  slot.is_list() ? slot.own_list().exchange(change.index, std::move(old))
                 : slot.own_map().exchange(change.index, std::move(old));
}

State::Overwritten State::overwritten_by(const Change& change) const {
  using enum Overwritten::Part;
  const Journal::Kind kind = Journal::kind_of(change);
  Overwritten found{kind == cell_replaced_ || kind == replaced_ ? whole
                    : kind == extended_                         ? size
                    : kind == element_replaced_                 ? element
                                                                : none};
  if (found.part == none) return found;
  if (change.detail() == 0) {
    found.tuple = static_cast<const StoredTuple*>(change.subject);
    found.function = found.tuple->function;
    found.now = &found.tuple->value;
  } else {
    found.function = &table_.by_id(change.detail());
    if (change.entity().is_alive())
      found.now = Columns::find(*found.function->dispatchers[1], change.entity());
  }
  if (found.now != nullptr && !found.now->is_set()) found.now = nullptr;
  return found;
}

Value& State::slot_of(const Change& change) {
  if (change.detail() == 0) return static_cast<StoredTuple*>(change.subject)->value;
  return columns.make(*table_.by_id(change.detail()).dispatchers[1], change.entity());
}

void State::note_committed(std::span<Change> changes) {
  for (const Change& change : changes) {
    const auto* tuple = change.detail() == 0 ? static_cast<StoredTuple*>(change.subject) : nullptr;
    const Function& function = tuple != nullptr ? *tuple->function : table_.by_id(change.detail());
    if (function.field && function.field->is_transient) continue;
    if (tuple == nullptr) {
      changes_.note(change.entity());
    } else if (const Value* anchor = tuple->anchor()) {
      changes_.note(*anchor->as_entity());
    } else {
      changes_.note_tuple(function.name, tuple->arguments);
    }
  }
}

void State::check_assignable(Dispatcher& dispatcher, Args arguments) {
  const Function& function = dispatcher.function;
  const auto cannot = [&](const std::string& why) {
    refuse("cannot assign {}: {}", call_text(function.name, arguments), why);
  };
  dispatcher.prepare();
  if (!function.rules.instead_of_assigning.empty()) cannot(function.rules.instead_of_assigning);
  if (dispatcher.is_hook || function.name.id == 0) cannot("it is run, and holds no value");
  for (const Value& argument : arguments) {
    if (!argument.is_atom() && !argument.is_entity() && !is_plain_key(argument))
      cannot(describe(argument) + " is not an entity, an atom, an int or a text");
    // `who.name = …` on a text is a slip, and no table.
    if (is_plain_key(argument) && !function.shared.empty() &&
        function.shared.front()->package == Names::built_in)
      cannot(describe(argument) + " is not an entity or an atom");
  }
  if (const auto& field = function.field) {
    if (field->arity() != arguments.size()) cannot("the field is " + field->declaration->pattern_text());
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (field->is_owner(ancestry_of(table_.shapes(), arguments[i]), i + 1)) continue;
      const std::string owner = owner_text(*field, i + 1);
      cannot(fmt::format("the field `{}` {} {}, which {} is not", function.name.name,
                         i == 0 ? "belongs to" : "takes", owner, brief(arguments[i])));
    }
  }
  if (mode_ < Mode::console && !arguments.empty() && arguments[0].is_atom() &&
      !is_a(table_.shapes(), arguments[0], &word_)) {
    cannot(brief(arguments[0]) + " is a kind, not an entity, and only the console may change a kind");
  }
}

State::Slot State::make_slot(Dispatcher& dispatcher, Args arguments) {
  if (is_column(arguments)) {
    Entity& entity = *arguments[0].as_entity();
    return {&columns.make(dispatcher, entity), &entity, dispatcher.function.name.id};
  }
  for (const Value& argument : arguments) budget_.scan(argument.is_text() ? argument.weight() : 0);
  StoredTuple& tuple = tuples.make(dispatcher, arguments);
  if (!tuple.value.is_set()) {
    budget_.allocate(bytes_a_tuple);
    budget_.spend(steps_a_tuple);
    quota.keep(bytes_a_tuple);
  }
  return {&tuple.value, &tuple, 0};
}

// A column's being there says that the checks on the entity have passed.
[[gnu::always_inline]] inline void State::require_assignable(Dispatcher& dispatcher, Args arguments) {
  if (!is_column(arguments) || Columns::find(dispatcher, *arguments[0].as_entity()) == nullptr ||
      table_.is_plain())
    return check_assignable(dispatcher, arguments);
  dispatcher.prepare();
}

void State::assign(Dispatcher& dispatcher, Args arguments, Value value, Judged judged) {
  require_assignable(dispatcher, arguments);
  budget_.spend(2);
  if (const auto& field = dispatcher.function.field) {
    if (!field->type.brackets.empty()) budget_.scan(value.weight());
    field->admit(table_.shapes(), value, judged);
  }
  if (dispatcher.function.rules.check_value) dispatcher.function.rules.check_value(value);
  table_.note_stored(dispatcher.function, arguments);
  if (table_.is_plain()) {
    journal_.begin();  // so that every assignment is recorded
    if (table_.watcher != nullptr) table_.watcher->assigned(dispatcher.function.name, arguments, value);
  }
  const Slot slot = make_slot(dispatcher, arguments);
  if (value.is_counted() && value.weight() > slot.value->weight()) quota.keep(value.weight());
  const bool is_transient = dispatcher.function.field && dispatcher.function.field->is_transient;
  if (!is_transient && value.weight() > most_to_save_freely && !slot.value->has_stamp(journal_.stamp())) {
    budget_.scan(value.weight());
  }
  const std::uint32_t label =
      Journal::label(slot.function == 0 || is_transient ? replaced_ : cell_replaced_, slot.function);
  if (slot.function != 0) dispatcher.cell_label = label;
  overwrite(journal_, label, slot.subject, *slot.value, std::move(value));
}

void State::clear(Slot slot) {
  if (!slot.value->is_set()) return;
  journal_.record(replaced_, slot.subject, std::move(*slot.value), 0, slot.function);
  *slot.value = Value::unset();
  if (slot.function == 0) tuples.erase_later_if_unset(*static_cast<StoredTuple*>(slot.subject));
}

void State::unset(Dispatcher& dispatcher, Args arguments) {
  if (find(dispatcher, arguments) == nullptr) return;
  check_assignable(dispatcher, arguments);
  clear(make_slot(dispatcher, arguments));
}

void State::record_element(Slot slot, std::size_t place) {
  const Value& element = *element_of(*slot.value, place);
  if (!element.has_stamp(journal_.stamp()))
    journal_.record(element_replaced_, slot.subject, element, place, slot.function);
}

// `more` is what is to be joined on, if anything, and may replace a map's entries.
void State::record_growth(Slot slot, const Value& more) {
  const Value& container = *slot.value;
  journal_.record(extended_, slot.subject, {}, size_of(container), slot.function);
  if (!container.is_map() || !more.is_map()) return;
  for (const auto& entry : more.as_map()) {
    if (const auto place = container.as_map().position_of(entry.key)) record_element(slot, *place);
  }
}

bool State::update(Dispatcher& dispatcher, Args arguments, Args path, Operator op, const Value& operand) {
  const Value* stored = find(dispatcher, arguments);
  require_assignable(dispatcher, arguments);
  if (stored == nullptr || !stored->has_elements() || table_.is_plain()) return false;

  // Only what is put in needs its type checked.
  Value admitted = operand;
  if (const auto& field = dispatcher.function.field; field && !field->type.brackets.empty()) {
    budget_.scan(operand.weight());
    if (!field->type.admit_at(table_.shapes(), path, admitted)) return false;
  }
  const Slot slot = make_slot(dispatcher, arguments);
  if (admitted.is_counted() || (op == Operator::none && stored->is_map())) quota.keep(admitted.weight());
  Value& container = *slot.value;
  const bool is_recorded = container.has_stamp(journal_.stamp());
  if (const auto place = path.empty() ? std::nullopt : place_in(budget_, container, path.front())) {
    if (!is_recorded) record_element(slot, *place);
    update_at(budget_, container, *place, path.subspan(1), op, admitted);
    own_element(container, *place).set_stamp(journal_.stamp());
  } else {
    if (!is_recorded) record_growth(slot, path.empty() ? admitted : Value());
    ilk::update(budget_, container, path, op, admitted);
  }
  return true;
}

void State::merge_into(Stamp outer, Journal::Mark mark) {
  if (table_.is_plain()) return;
  journal_.drop_if(mark, [&](const Change& change) {
    const auto kind = static_cast<Journal::Kind>(change.kind());
    // The undo of a change in place needs its text, list or map put back first.
    return (kind == cell_replaced_ || kind == replaced_) && !change.old.is_counted() &&
           !change.old.is_reference() && change.old.number() >= outer.header >> 8U;
  });
}

void State::shed(Entity& entity, const Ancestry* ancestry, ShapeId shape) {
  for (const Columns::Column& column : columns.of(entity.shape)) {
    if (!column.cells[entity.row].is_set()) continue;
    const Function& function = column.dispatcher->function;
    if (ancestry != nullptr) {
      const bool is_known_owner = !table_.is_plain() && column.dispatcher->for_shape(shape).column != nullptr;
      if (is_known_owner || !function.field || function.field->is_owner(*ancestry)) continue;
    }
    clear({column.cells + entity.row, &entity, function.name.id});
  }
  const auto naming = tuples.naming(entity);
  budget_.spend(naming.size() * 4);
  for (StoredTuple* tuple : naming) {
    bool stays = ancestry != nullptr;
    for (std::size_t i = 0; stays && tuple->function->field && i < tuple->arguments.size(); ++i) {
      stays =
          !is_record_of(tuple->arguments[i], entity) || tuple->function->field->is_owner(*ancestry, i + 1);
    }
    if (!stays) clear({&tuple->value, tuple, 0});
  }
}

void State::put_back(Dispatcher& dispatcher, Args arguments, Value value) {
  if (const auto& field = dispatcher.function.field) field->admit(table_.shapes(), value, Judged::as_saved);
  // A column is there only if its shape may hold the field. Otherwise assigning nil, which fits every type,
  // checks the tuple and makes its place.
  if (!is_column(arguments) || Columns::find(dispatcher, *arguments[0].as_entity()) == nullptr)
    assign(dispatcher, arguments, {});
  *make_slot(dispatcher, arguments).value = std::move(value);
}

void State::each_value(const Visitor& visit) const {
  for (const StoredTuple* tuple : tuples.all()) {
    if (tuple->anchor() == nullptr) visit(*tuple->function, tuple->arguments, tuple->value);
  }
  const Shapes& shapes = table_.shapes();
  for (const Shape* shape : shapes.descending_from(*shapes.entity_root())) {
    for (const Entity* member : shape->members) each_value(*member, visit);
  }
}

void State::each_value(const Entity& entity, const Visitor& visit) const {
  const Value self = &entity;
  for (const Columns::Column& column : columns.of(entity.shape)) {
    const Value& value = column.cells[entity.row];
    if (value.is_set()) visit(column.dispatcher->function, {&self, 1}, value);
  }
  const auto naming = tuples.naming(entity);
  for (std::size_t place = 0; place < naming.size(); ++place) {
    const StoredTuple& tuple = *naming[place];
    const bool is_anchored_here = tuple.anchor() != nullptr && tuple.anchor()->as_referent() == &entity &&
                                  tuple.places[tuple.anchor() - tuple.arguments.data()] == place;
    if (is_anchored_here && tuple.value.is_set()) visit(*tuple.function, tuple.arguments, tuple.value);
  }
}

}  // namespace ilk
