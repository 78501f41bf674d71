#include "functions/vm/resolver.hpp"

#include "functions/table/watcher.hpp"

namespace ilk {

[[gnu::noinline]] bool Resolver::has_personal(const Dispatcher& dispatcher, Args arguments) const {
  for (const Value& argument : arguments) {
    if (!argument.is_entity()) continue;
    const auto personal = table_.personal(*argument.as_entity());
    budget_.spend(personal.size() / 4);
    for (const Table::Personal& own : personal) {
      if (dispatcher.draws_personal_from(*own.function)) return true;
    }
  }
  return table_.original_of(arguments[0]) != nullptr;
}

// Whether a tuple has ever named one of the argument's ancestors.
[[gnu::noinline]] bool Resolver::is_below_a_key(const Value& argument) {
  Descent& known = descents_.at(argument.shape());
  if (known == Descent::unknown) {
    const std::span ancestors = ancestry_of(table_.shapes(), argument).order();
    // A plain kind shares its shape with its values, whose ancestor it is.
    const bool leads_them = argument.is_atom() && !is_plain_kind(*argument.as_atom());
    const bool is_below = std::ranges::any_of(ancestors.subspan(leads_them ? 1 : 0),
                                              [&](const Atom* atom) { return state_.tuples.is_key(*atom); });
    known = is_below ? Descent::below_a_key : Descent::apart;
  }
  return known == Descent::below_a_key;
}

// Whether a value that was stored for some other tuple might answer the call.
[[gnu::always_inline]] inline bool Resolver::may_inherit_value(const Dispatcher& dispatcher, Args arguments) {
  if (dispatcher.inherits_values) return true;
  if (!dispatcher.function.stores_by_atom[arguments.size()]) return false;
  // Neither ever falls, so the sum changes whenever either does.
  const std::uint64_t version = table_.version() + state_.tuples.key_count();
  if (descents_version_ != version) [[unlikely]] {
    descents_version_ = version;
    descents_ = {};
  }
  for (const Value& argument : arguments) {
    if (descents_.get(argument.shape_of_likely_reference()) != Descent::apart && is_below_a_key(argument))
      return true;
  }
  return false;
}

[[gnu::noinline]] Chain Resolver::find_shared(Dispatcher& dispatcher, Args arguments) {
  return dispatcher.chain(arguments);
}

Resolver::Answer Resolver::resolve(Dispatcher& dispatcher, Args arguments, RankedDefinitions& room,
                                   Chain shared) {
  budget_.spend(2);
  if (dispatcher.function.stores_by_atom[arguments.size()]) {
    for (const Value& argument : arguments) budget_.scan(argument.is_text() ? argument.weight() : 0);
  }
  const Value* exact = state_.find(dispatcher, arguments);
  if (table_.is_plain()) {
    const Chain chain = exact == nullptr ? rank(dispatcher, arguments, room) : nullptr;
    if (table_.watcher != nullptr)
      table_.watcher->chose(dispatcher, arguments, exact == nullptr ? *chain : nullptr, exact);
    return {exact, chain};
  }
  if (exact != nullptr) return {exact};
  if (shared == nullptr) shared = find_shared(dispatcher, arguments);
  assert((dispatcher.is_irregular ||
          !(dispatcher.function.has_personal | dispatcher.function.stores_by_atom)[dispatcher.arity]) &&
         "each cause invalidates the tables");
  if (!dispatcher.is_irregular) return {nullptr, shared};
  const bool is_personal = dispatcher.has_personal_definitions() && has_personal(dispatcher, arguments);
  const bool may_inherit = may_inherit_value(dispatcher, arguments);
  if (!is_personal && !may_inherit) return {nullptr, shared};
  return resolve_with_extras(dispatcher, arguments, shared, room, {is_personal, may_inherit});
}

[[gnu::noinline]] Resolver::Answer Resolver::resolve_with_extras(Dispatcher& dispatcher, Args arguments,
                                                                 Chain shared, RankedDefinitions& room,
                                                                 Extras extras) {
  const Ranking ranking(table_, dispatcher.function.name, arguments);
  room.chain.clear();
  room.stand_ins.clear();
  if (extras.personal) add_personal(dispatcher, ranking, arguments, room);
  if (extras.stored) add_stored(ranking, arguments, room);
  if (room.chain.empty()) return {nullptr, shared};

  // The usual case, an entity's own `name` from a file, needs no chain at all.
  const Definition& extra = *room.chain.front();
  if (room.chain.size() == 1 && extra.body.kind == Body::Kind::constant && !dispatcher.is_hook &&
      (is_end(shared) || (*shared)->is_default || ranking.judge(extra, **shared).first_wins)) {
    return {&extra.body.constant};
  }
  return {nullptr, merge(ranking, shared, room)};
}

Chain Resolver::rank(Dispatcher& dispatcher, Args arguments, RankedDefinitions& room) {
  const Chain shared = dispatcher.chain(arguments);
  const bool has_extras = dispatcher.is_irregular || dispatcher.function.stores.test(arguments.size());
  if (!has_extras && !table_.is_plain()) return shared;
  const Ranking ranking(table_, dispatcher.function.name, arguments);
  room.chain.clear();
  room.stand_ins.clear();
  add_personal(dispatcher, ranking, arguments, room);
  add_stored(ranking, arguments, room);
  return room.chain.empty() ? shared : merge(ranking, shared, room);
}

bool Resolver::applies(Dispatcher& dispatcher, Args arguments) {
  if (!is_end(dispatcher.chain(arguments))) return true;
  RankedDefinitions room;
  const Answer answer = resolve(dispatcher, arguments, room);
  return answer.value != nullptr || !is_end(answer.chain);
}

void Resolver::add_personal(const Dispatcher& dispatcher, const Ranking& ranking, Args arguments,
                            RankedDefinitions& room) {
  if (!arguments.empty()) add_borrowed(ranking, arguments, room);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (!arguments[i].is_entity()) continue;
    const auto personal = table_.personal(*arguments[i].as_entity());
    budget_.spend(personal.size() / 4);
    for (const auto& [function, definition] : personal) {
      if ((table_.is_plain() || dispatcher.draws_personal_from(*function)) && ranking.applies(*definition) &&
          definition->anchor()->position == i + 1) {
        room.chain.push_back(definition);
      }
    }
  }
}

// What has become of the original's fields is nothing to the copy, which need only own them itself.
void Resolver::add_borrowed(const Ranking& ranking, Args arguments, RankedDefinitions& room) {
  const auto borrowed = table_.borrowed(arguments[0]);
  budget_.spend(borrowed.size() / 2);
  for (const auto& [function, definition] : borrowed) {
    if (!ranking.fits(*definition) || !table_.is_copy_for(*definition->anchor(), arguments[0])) continue;
    const Field* field = table_.field(*function);
    if (field == nullptr || field->arity() != arguments.size() || field->is_owner(ranking.ancestry(1)))
      room.chain.push_back(definition);
  }
}

void Resolver::add_stored(const Ranking& ranking, Args arguments, RankedDefinitions& room) {
  std::array<Value, max_arity> key;
  std::ranges::copy(arguments, key.begin());
  for (const Atom* ancestor : ranking.ancestry(0).order()) {
    const Function* function = table_.find(*ancestor);
    if (function != nullptr && function->stores.test(arguments.size())) {
      add_stored_from(*function, ranking, std::span(key).first(arguments.size()), 0, room);
    }
  }
}

// Tries, at each position from this one on, the argument itself and each ancestor that any tuple names.
void Resolver::add_stored_from(const Function& function, const Ranking& ranking, std::span<Value> key,
                               std::size_t position, RankedDefinitions& room) {
  if (position < key.size()) {
    Value argument = key[position];
    if (argument.is_entity() || is_plain_key(argument))
      add_stored_from(function, ranking, key, position + 1, room);
    for (const Atom* ancestor : ranking.ancestry(position + 1).order()) {
      if (!state_.tuples.is_key(*ancestor) && !table_.is_plain()) continue;
      key[position] = Value::reference(ancestor, 0);
      add_stored_from(function, ranking, key, position + 1, room);
    }
    key[position] = std::move(argument);
    return;
  }
  budget_.spend(2);
  const Value* value = state_.find(*function.dispatchers[key.size()], key);
  if (value == nullptr) return;
  Definition& stand_in = *room.stand_ins.emplace_back(std::make_unique<Definition>());
  stand_in.body.constant = *value;
  stand_in.arity = key.size();
  stand_in.is_stored = true;
  std::array<Term, max_arity + 1> terms{Term{&function.name}};
  for (std::size_t i = 0; i < key.size(); ++i) {
    terms[i + 1] = is_plain_key(key[i]) ? Term{table_.shapes()[key[i].shape()].atom, 0, i + 1, false, true}
                                        : Term::of(key[i], i + 1);
  }
  stand_in.terms = std::span<const Term>(terms).first(key.size() + 1);
  room.chain.push_back(&stand_in);
}

Chain Resolver::merge(const Ranking& ranking, Chain shared, RankedDefinitions& room) {
  for (; !is_end(shared); ++shared) room.chain.push_back(*shared);
  budget_.spend(room.chain.size() * 4);
  ranking.sort(room.chain);
  room.chain.push_back(*shared);
  return room.chain.data();
}

}  // namespace ilk
