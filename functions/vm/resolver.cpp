#include "functions/vm/resolver.hpp"

namespace ilk {

bool Resolver::has_personal(const Dispatcher& dispatcher, Args arguments) const {
  return dispatcher.has_personal_definitions && std::ranges::any_of(arguments, [&](const Value& argument) {
           return argument.is_entity() && !table_.personal(*argument.as_entity()).empty();
         });
}

// Whether a value that was stored for some other tuple might answer the call.
bool Resolver::may_inherit_value(const Dispatcher& dispatcher, Args arguments) const {
  if (dispatcher.inherits_values) return true;
  return dispatcher.function.stores_by_atom.test(arguments.size()) &&
         std::ranges::any_of(arguments, [&](const Value& argument) {
           const std::span ancestors = ancestry_of(table_.shapes(), argument).order();
           return std::ranges::any_of(ancestors.subspan(argument.is_atom() ? 1 : 0),
                                      [&](const Atom* atom) { return state_.tuples.is_key(*atom); });
         });
}

Resolver::Answer Resolver::resolve(Dispatcher& dispatcher, Args arguments, RankedDefinitions& room) {
  if (const Value* exact = state_.find(dispatcher, arguments)) {
    budget_.spend(2);
    return {exact};
  }
  const Chain shared = dispatcher.chain(arguments);
  budget_.spend(2 + std::exchange(table_.unpaid_steps, 0));
  const bool is_personal = has_personal(dispatcher, arguments);
  const bool may_inherit = may_inherit_value(dispatcher, arguments);
  if (!is_personal && !may_inherit) return {nullptr, shared};

  const Ranking ranking(table_.shapes(), dispatcher.function.name, arguments);
  room.chain.clear();
  room.stand_ins.clear();
  if (is_personal) add_personal(ranking, arguments, room);
  if (may_inherit) add_stored(ranking, arguments, room);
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
  if (!dispatcher.is_irregular && !dispatcher.function.stores.test(arguments.size())) return shared;
  const Ranking ranking(table_.shapes(), dispatcher.function.name, arguments);
  room.chain.clear();
  room.stand_ins.clear();
  add_personal(ranking, arguments, room);
  add_stored(ranking, arguments, room);
  return room.chain.empty() ? shared : merge(ranking, shared, room);
}

bool Resolver::applies(Dispatcher& dispatcher, Args arguments) {
  if (!is_end(dispatcher.chain(arguments))) return true;
  RankedDefinitions room;
  const Answer answer = resolve(dispatcher, arguments, room);
  return answer.value != nullptr || !is_end(answer.chain);
}

void Resolver::add_personal(const Ranking& ranking, Args arguments, RankedDefinitions& room) {
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (!arguments[i].is_entity()) continue;
    const auto personal = table_.personal(*arguments[i].as_entity());
    budget_.spend(personal.size() / 2);
    for (const auto& [function, definition] : personal) {
      if (ranking.ancestry(0).contains(function) && definition->anchor()->position == i + 1 &&
          ranking.applies(*definition)) {
        room.chain.push_back(definition);
      }
    }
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
    if (argument.is_entity()) add_stored_from(function, ranking, key, position + 1, room);
    for (const Atom* ancestor : ranking.ancestry(position + 1).order()) {
      if (!state_.tuples.is_key(*ancestor)) continue;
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
  stand_in.terms.push_back({&function.name});
  for (std::size_t i = 0; i < key.size(); ++i) stand_in.terms.push_back(Term::of(key[i], i + 1));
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
