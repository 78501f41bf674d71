#include "world/load/retirement.hpp"

#include "functions/value/show.hpp"

namespace ilk {
namespace {

class Retirement {
 public:
  Retirement(Restoration& load, const SavedEntities& entities) : load_(load), entities_(entities) {}

  void run() {
    for (const SavedEntities::Restart& restart : entities_.restarts) {
      if (restart.entity.is_entity()) reset(*restart.entity.as_entity(), restart.standing);
    }
    clear_values();
    for (const Timer* timer : load_.world.clock.timers.all()) {
      if (is_retired(timer->function) || std::ranges::any_of(timer->arguments, [this](const Value& one) {
            return is_gone(one) || (one.is_function() && without_the_gone(one));
          }))
        load_.world.clock.timers.remove(*timer);
    }
    std::vector<Value> leaving = entities_.leaving;
    reshape_entities(leaving);
    for (const Value& one : leaving) {
      if (one.is_entity()) remove(*one.as_entity(), leaving);
    }
  }

 private:
  [[nodiscard]] bool is_retired(const Atom* atom) const {
    return load_.evolver.retired(*atom) != nullptr && atom->role != Atom::Role::entity;
  }

  // A kind or aspect that is no more. Like a destroyed entity, it leaves nil wherever it was a value.
  [[nodiscard]] bool is_gone(const Value& value) const {
    const Evolver::Retired* retired = value.is_atom() ? load_.evolver.retired(*value.as_atom()) : nullptr;
    return retired != nullptr && !retired->is_declared && retired->role > Atom::Role::function;
  }

  // Nothing, if it names none.
  [[nodiscard]] std::optional<Value> without_the_gone(const Value& value) const {
    if (is_gone(value)) return Value();
    bool has_changed = false;
    const auto cleared = [&](const Value& part) {
      const std::optional<Value> rest = without_the_gone(part);
      has_changed |= rest.has_value();
      return rest.value_or(part);
    };
    Value rest;
    if (value.is_list()) {
      std::vector<Value> items;
      std::ranges::transform(value.as_list(), std::back_inserter(items), cleared);
      rest = std::move(items);
    } else if (value.is_function()) {
      std::vector<Value> held;
      std::ranges::transform(value.as_closure().values(), std::back_inserter(held), cleared);
      rest = Value(value.as_closure().piece(), held);
    } else if (value.is_map()) {
      Map map;
      for (const auto& [key, item] : value.as_map())
        without_the_gone(key) ? void(has_changed = true) : void(map.set(key, cleared(item)));
      rest = std::move(map);
    }
    return has_changed ? std::optional(rest) : std::nullopt;
  }

  void clear_values() {
    struct Cleared {
      Dispatcher* dispatcher;
      std::vector<Value> arguments;
      std::optional<Value> rest;
    };
    std::vector<Cleared> cleared;
    runtime_.state.each_value([&](const Function& function, Args arguments, const Value& value) {
      const bool goes = is_retired(&function.name) ||
                        std::ranges::any_of(arguments, [this](const Value& one) { return is_gone(one); });
      if (std::optional<Value> rest = goes ? std::nullopt : without_the_gone(value); goes || rest)
        cleared.push_back({function.dispatchers[arguments.size()].get(),
                           {arguments.begin(), arguments.end()},
                           std::move(rest)});
    });
    for (Cleared& one : cleared) {
      runtime_.state.unset(*one.dispatcher, one.arguments);
      if (one.rest) runtime_.state.put_back(*one.dispatcher, one.arguments, std::move(*one.rest));
    }
  }

  // One that is left with no kind goes, unless the files declare it.
  void reshape_entities(std::vector<Value>& leaving) {
    const auto is_retired = [this](const Atom* atom) { return this->is_retired(atom); };
    for (Entity* entity : entities_of(runtime_.shapes, *runtime_.hierarchy.entity())) {
      const Shape& shape = runtime_.shapes[entity->shape];
      if (std::ranges::none_of(shape.kinds, is_retired) && std::ranges::none_of(shape.attached, is_retired))
        continue;
      if (entities_.is_retired(*entity)) continue;
      std::vector<Atom*> kinds = shape.kinds;
      std::vector<Atom*> aspects = shape.attached;
      std::erase_if(aspects, is_retired);
      if (std::erase_if(kinds, is_retired) > 0) {
        if (std::vector<Atom*> declared = entities_.declared_kinds(*entity); !declared.empty())
          kinds = std::move(declared);
        if (kinds.empty()) {
          leaving.emplace_back(entity);
          continue;
        }
      }
      runtime_.lifecycle.reshape(*entity, runtime_.shapes.of_entity(std::move(kinds), std::move(aspects)));
    }
  }

  void remove(Entity& entity, const std::vector<Value>& leaving) {
    Places& places = load_.world.places;
    const Value self = &entity;
    if (places.location(entity) == nullptr) {
      for (const Value contents = places.contents(entity); const Value& inside : contents.as_list()) {
        if (std::ranges::count(leaving, inside) == 0)
          load_.plan.note("leaves nowhere, with what held them gone",
                          label_of(runtime_.shapes, *inside.as_entity()));
      }
    }
    while (self.is_entity() && places.first_in(entity) != nullptr)
      places.move(*places.first_in(entity), places.location(entity));
    if (self.is_entity()) runtime_.lifecycle.discard(entity);
  }

  void reset(Entity& entity, const SavedEntities::Standing& standing) {
    runtime_.state.shed(entity, nullptr, 0);
    for (const Timer* timer : load_.world.clock.timers.all()) {
      if (std::ranges::count(timer->arguments, Value(&entity)) > 0) load_.world.clock.timers.remove(*timer);
    }
    runtime_.lifecycle.reshape(entity, runtime_.shapes.of_entity(standing.kinds, standing.aspects));
    for (const auto& [function, definition] : runtime_.table.personal(entity)) definition->is_dropped = false;
    load_.saver.dropped_and_absent.erase(entity.number);
    load_.world.places.place(entity, runtime_.entities.find(standing.location));
  }

  Restoration& load_;
  Runtime& runtime_ = load_.runtime;
  const SavedEntities& entities_;
};

}  // namespace

void let_go_retired(Restoration& load, const SavedEntities& entities) { Retirement(load, entities).run(); }

}  // namespace ilk
