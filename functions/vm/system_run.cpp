#include "functions/vm/system_run.hpp"

#include <set>

namespace ilk {

namespace {

// Visits each shape with members that fit a position, and gives the one entity too if the position names one.
template <class Visit>
void each_match(Shapes& shapes, Budget& budget, const Definition& definition, std::uint64_t position,
                Visit visit) {
  const auto terms = std::ranges::equal_range(definition.terms, position, {},
                                              [](const Term& term) { return term.position; });
  const auto fits = [&](const Shape& shape) {
    return std::ranges::all_of(
        terms, [&](const Term& term) { return term.is_entity() || shape.ancestry->contains(term.atom()); });
  };
  if (const auto named = std::ranges::find_if(terms, &Term::is_entity); named != terms.end()) {
    if (fits(shapes[named->to->shape])) visit(shapes[named->to->shape], named->value().as_entity());
    return;
  }
  const Term rarest = std::ranges::min(
      terms, {}, [&](const Term& term) { return shapes.descending_from(*term.atom()).size(); });
  budget.spend(shapes.descending_from(*rarest.atom()).size());
  for (const Shape* shape : shapes.descending_from(*rarest.atom())) {
    if (!shape->members.empty() && (terms.size() == 1 || fits(*shape))) visit(*shape, nullptr);
  }
}

}  // namespace

// Plans the calls with one number of arguments, other than one.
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
    std::vector<Source> sources;
    each_match(shapes_, run_.budget_, definition, position, [&](const Shape& shape, Entity* only) {
      sources.emplace_back(shape.id, only);
      if (const auto named = named_by_shape_.find(shape.id);
          only == nullptr && named != named_by_shape_.end()) {
        for (Entity* member : named->second) sources.emplace_back(shape.id, member);
      }
    });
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
    if (arity == 1) {
      dispatcher_ = &table.dispatcher(function, 1);
      plan_singles(table.shapes(), definitions);
    } else {
      Planner(*this, table, table.dispatcher(function, arity)).plan(definitions);
    }
  }
  singles_.resize(singles_.size() + lookahead, &nobody_);
  single_ = singles_.data();
}

void SystemRun::plan_singles(Shapes& shapes, const std::vector<const Definition*>& definitions) {
  std::vector<bool> is_taken(shapes.id_limit());
  std::vector<const Shape*> taken;
  std::vector<Entity*> named;
  std::size_t count = 0;
  for (const Definition* definition : definitions) {
    each_match(shapes, budget_, *definition, 1, [&](const Shape& shape, Entity* only) {
      if (only != nullptr) return named.push_back(only);
      if (is_taken[shape.id]) return;
      is_taken[shape.id] = true;
      taken.push_back(&shape);
      count += shape.members.size();
    });
  }
  std::ranges::sort(named, {}, &Entity::number);
  singles_.reserve(count + named.size() + lookahead);
  prefer_huge_pages(static_cast<void*>(singles_.data()), count * sizeof(void*));
  for (const Shape* shape : taken)
    singles_.insert(singles_.end(), shape->members.begin(), shape->members.end());
  for (Entity* entity : named) {
    if (!is_taken[entity->shape] && (singles_.empty() || singles_.back() != entity))
      singles_.push_back(entity);
  }
}

void SystemRun::begin_streak(ShapeId shape) {
  const Dispatcher::ForShape& known = dispatcher_->for_shape(shape);
  if (known.best == nullptr || known.best->body.kind != Body::Kind::code) return;
  if (dispatcher_->function.stores[1]) return;  // any of them may have a value of its own
  streak_ = {shape, dispatcher_->generation, known.chain};
}

Dispatcher* SystemRun::next(Value* arguments) {
  while (*single_ != &nobody_) {
    const Entity& entity = **single_;
    pass();
    if (!is_gathered(entity)) continue;
    begin_streak(entity.shape);
    arguments[0] = &entity;
    return dispatcher_;
  }
  return next_tuple(arguments);
}

Dispatcher* SystemRun::next_tuple(Value* arguments) {
  while (product_ < products_.size()) {
    const auto& [dispatcher, groups] = products_[product_];
    bool is_whole = true;
    for (std::size_t i = 0; i < groups.size(); ++i) {
      const Entity* entity = entities_[groups[i].first + odometer_[i]];
      is_whole = is_whole && is_gathered(*entity);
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
