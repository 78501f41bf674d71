#include "functions/vm/system_run.hpp"

#include <set>

namespace ilk {

// Plans the calls with one number of arguments.
class SystemRun::Planner {
 public:
  Planner(SystemRun& run, Table& table, Dispatcher& dispatcher)
      : run_(run), shapes_(table.shapes()), dispatcher_(dispatcher) {}

  void plan(const std::vector<const Definition*>& definitions) {
    for (const Definition* definition : definitions) {
      for (const Term& term : definition->terms) {
        if (term.is_entity() && named_.insert(term.value().as_entity()).second) {
          named_by_shape_[term.to->shape].push_back(term.value().as_entity());
        }
      }
    }
    for (const Definition* definition : definitions) {
      std::vector<std::vector<Source>> choices;
      for (std::size_t position = 1; position <= dispatcher_.arity; ++position) {
        choices.push_back(matching(*definition, position));
      }
      std::vector<Source> chosen;
      add_products(choices, chosen);
    }
  }

 private:
  // A shape's members, less those that a definition names; or one of those.
  using Source = std::pair<ShapeId, Entity*>;

  std::vector<Source> matching(const Definition& definition, std::size_t position) {
    std::vector<const Atom*> atoms;
    Entity* entity = nullptr;
    for (const Term& term : definition.terms) {
      if (term.position != position) continue;
      if (term.is_entity()) {
        entity = term.value().as_entity();
      } else {
        atoms.push_back(term.atom());
      }
    }
    const auto fits = [&](const Shape& shape) {
      return std::ranges::all_of(atoms, [&](const Atom* atom) { return shape.ancestry->contains(atom); });
    };
    std::vector<Source> sources;
    if (entity != nullptr) {
      if (fits(shapes_[entity->shape])) sources.emplace_back(entity->shape, entity);
      return sources;
    }
    const Atom* rarest =
        std::ranges::min(atoms, {}, [&](const Atom* atom) { return shapes_.descending_from(*atom).size(); });
    for (const Shape* shape : shapes_.descending_from(*rarest)) {
      run_.budget_.spend(1);
      if (shape->members.empty() || !fits(*shape)) continue;
      sources.emplace_back(shape->id, nullptr);
      if (const auto named = named_by_shape_.find(shape->id); named != named_by_shape_.end()) {
        for (Entity* member : named->second) sources.emplace_back(shape->id, member);
      }
    }
    return sources;
  }

  void add_products(const std::vector<std::vector<Source>>& choices, std::vector<Source>& chosen) {
    if (chosen.size() < choices.size()) {
      for (const Source& source : choices[chosen.size()]) {
        chosen.push_back(source);
        add_products(choices, chosen);
        chosen.pop_back();
      }
      return;
    }
    run_.budget_.spend(chosen.size() * 4);
    if (!planned_.insert(chosen).second) return;
    run_.budget_.allocate(sizeof(Product) + chosen.size() * 2 * sizeof(Group));
    Product product{&dispatcher_};
    for (const Source& source : chosen) {
      product.groups.push_back(group_of(source));
      if (product.groups.back().size == 0) return;
    }
    run_.products_.push_back(std::move(product));
  }

  Group group_of(const Source& source) {
    const auto [entry, is_new] = groups_.try_emplace(source);
    if (!is_new) return entry->second;
    auto& entities = run_.entities_;
    const std::size_t first = entities.size();
    const auto& members = shapes_[source.first].members;
    if (source.second != nullptr) {
      entities.push_back(source.second);
    } else if (named_by_shape_.contains(source.first)) {
      std::ranges::copy_if(members, std::back_inserter(entities),
                           [&](Entity* e) { return !named_.contains(e); });
    } else {
      entities.insert(entities.end(), members.begin(), members.end());
    }
    return entry->second = {first, entities.size() - first};
  }

  SystemRun& run_;
  Shapes& shapes_;
  Dispatcher& dispatcher_;
  std::set<Entity*> named_;
  std::map<ShapeId, std::vector<Entity*>> named_by_shape_;
  std::map<Source, Group> groups_;
  std::set<std::vector<Source>> planned_;
};

SystemRun::SystemRun(Table& table, const Entities& entities, Budget& budget, Atom& function)
    : first_new_number_(entities.next_number()), function_(function), budget_(budget) {
  std::map<std::size_t, std::vector<const Definition*>> by_arity;
  for (const Definition* definition : table.reachable(function))
    by_arity[definition->arity].push_back(definition);
  for (const auto& [arity, definitions] : by_arity) {
    Planner(*this, table, table.dispatcher(function, arity)).plan(definitions);
  }
  entities_.resize(entities_.size() + lookahead);
}

Dispatcher* SystemRun::next_tuple(Value* arguments) {
  while (product_ < products_.size()) {
    const auto& [dispatcher, groups] = products_[product_];
    dispatcher_ = dispatcher;
    if (groups.size() == 1) {
      single_ = entities_.data() + groups[0].first;
      singles_end_ = single_ + groups[0].size;
      ++product_;
      while (single_ != singles_end_ && (*single_)->number >= first_new_number_) ++single_;
      if (single_ == singles_end_) continue;
      arguments[0] = *single_++;
      return dispatcher;
    }
    bool is_whole = true;
    for (std::size_t i = 0; i < groups.size(); ++i) {
      const Entity* entity = entities_[groups[i].first + odometer_[i]];
      is_whole = is_whole && entity->number < first_new_number_;
      arguments[i] = entity;
    }
    std::size_t turning = groups.size();
    while (turning > 0 && ++odometer_[turning - 1] == groups[turning - 1].size) odometer_[--turning] = 0;
    if (turning == 0) ++product_;
    if (is_whole) return dispatcher;
    budget_.spend(1);
  }
  is_finished_ = true;
  return nullptr;
}

}  // namespace ilk
