#include "functions/vm/system_run.hpp"

#include <set>

#include "functions/vm/batch.hpp"

namespace ilk {

namespace {

// So many entities are passed over for about a thousand steps, between two chances to halt.
constexpr std::size_t most_passed_at_once = 2048;
constexpr std::size_t steps_a_selection = 10;

bool has(const SystemRun::Definitions& definitions, const Definition* definition) {
  return std::ranges::find(definitions, definition) != definitions.end();
}

// The entities that a term names: one, and its copies.
class Named {
 public:
  explicit Named(Table& table) : table_(table) {}

  void each(const Term& term, const auto& visit) {
    if (term.value().is_entity()) visit(*term.value().as_entity());
    if (term.position != 1 || !table_.has_copies()) return;
    if (!copies_) gather_copies();
    for (auto [copy, end] = copies_->equal_range(term.number); copy != end; ++copy) visit(*copy->second);
  }

 private:
  void gather_copies() {
    copies_.emplace();
    for (const Shape* shape : table_.shapes().descending_from(*table_.shapes().entity_root())) {
      if (table_.original_function().for_shape(shape->id).column == nullptr) continue;
      table_.budget().spend(shape->members.size());
      for (Entity* member : shape->members) {
        if (const Value* original = table_.original_of(member)) copies_->emplace(original->number(), member);
      }
    }
  }

  Table& table_;
  std::optional<std::multimap<std::uint64_t, Entity*>> copies_;  // by their originals' numbers
};

// Visits each shape with members that fit a position, and gives each entity too if the position names one.
template <class Visit>
void each_match(Shapes& shapes, Budget& budget, Named& entities, const Definition& definition,
                std::uint64_t position, Visit visit) {
  const auto terms = std::ranges::equal_range(definition.terms, position, {},
                                              [](const Term& term) { return term.position; });
  const auto fits = [&](const Shape& shape) {
    return std::ranges::all_of(
        terms, [&](const Term& term) { return term.is_entity() || shape.ancestry->contains(term.atom()); });
  };
  if (const auto named = std::ranges::find_if(terms, &Term::is_entity); named != terms.end()) {
    entities.each(*named, [&](Entity& entity) {
      if (fits(shapes[entity.shape])) visit(shapes[entity.shape], &entity);
    });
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
      : run_(run), shapes_(table.shapes()), dispatcher_(dispatcher), by_term_(table) {}

  void plan(const std::vector<const Definition*>& definitions) {
    for (const Definition* definition : definitions) {
      for (const Term& term : definition->terms) {
        if (!term.is_entity()) continue;
        by_term_.each(term, [&](Entity& entity) {
          if (named_.insert(&entity).second) named_by_shape_[entity.shape].push_back(&entity);
        });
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
    each_match(shapes_, run_.budget_, by_term_, definition, position, [&](const Shape& shape, Entity* only) {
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
  Named by_term_;
  std::set<Entity*> named_;
  std::map<ShapeId, std::vector<Entity*>> named_by_shape_;
  std::map<Source, Group> groups_;
  std::set<std::vector<Source>> planned_;
};

SystemRun::SystemRun(Table& table, Resolver& resolver, const Entities& entities, Atom& function, Calls calls,
                     Selection selection)
    : isolates_calls(calls == Calls::isolated),
      first_new_number_(entities.next_number()),
      batch_size_(Batch::most_lanes),
      all_entities_(entities),
      table_(table),
      resolver_(resolver),
      budget_(table.budget()),
      selection_(std::move(selection)),
      planned_(table.reachable(function)) {
  std::erase_if(planned_, [this](const Definition* definition) {
    return (selection_.only != nullptr && selection_.only != definition) ||
           has(selection_.left_out, definition);
  });
  std::map<std::size_t, Definitions> by_arity;
  for (const Definition* definition : planned_) by_arity[definition->arity].push_back(definition);
  for (const auto& [arity, definitions] : by_arity) {
    if (arity == 1) {
      dispatcher_ = &table.dispatcher(function, 1);
      plan_singles(table.shapes(), definitions);
    } else {
      Planner(*this, table, table.dispatcher(function, arity)).plan(definitions);
    }
  }
  singles_.resize(singles_.size() + lookahead, &nobody);
  single_ = singles_.data();
}

void SystemRun::plan_singles(Shapes& shapes, const std::vector<const Definition*>& definitions) {
  std::vector<bool> is_taken(shapes.id_limit());
  std::vector<const Shape*> taken;
  std::vector<Entity*> named;
  std::size_t count = 0;
  Named by_term(table_);
  for (const Definition* definition : definitions) {
    each_match(shapes, budget_, by_term, *definition, 1, [&](const Shape& shape, Entity* only) {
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

double SystemRun::calls_left() const {
  auto count = static_cast<double>(singles_.data() + singles_.size() - lookahead - single_);
  for (const Product& product : std::span(products_).subspan(product_)) {
    double tuples = 1;
    for (const Group& group : product.groups) tuples *= static_cast<double>(group.size);
    count += tuples;
  }
  return count;
}

std::unique_ptr<SystemRun> SystemRun::copy_of_the_rest() const {
  std::unique_ptr<SystemRun> copy(new SystemRun(*this));
  copy->single_ = copy->singles_.data() + (single_ - singles_.data());
  return copy;
}

void SystemRun::stop_planning_for(const Definition& definition) {
  std::erase(planned_, &definition);
  is_finished_ = is_finished_ || planned_.empty();
}

std::unique_ptr<SystemRun> SystemRun::split_off_calls(const Definition& definition) {
  assert(selection_.needed == nullptr && "a run needs one definition at most");
  std::unique_ptr<SystemRun> part = copy_of_the_rest();
  part->selection_.needed = &definition;
  selection_.shunned.push_back(&definition);
  stop_planning_for(definition);
  return part;
}

std::unique_ptr<SystemRun> SystemRun::split_off(const Definition& definition) {
  std::unique_ptr<SystemRun> part = copy_of_the_rest();
  part->selection_.only = &definition;
  part->planned_ = {&definition};
  leave_out(definition);
  return part;
}

void SystemRun::leave_out(const Definition& definition) {
  selection_.left_out.push_back(&definition);
  stop_planning_for(definition);
}

Chain SystemRun::select(Dispatcher& dispatcher, Args arguments) {
  budget_.note_steps(steps_a_selection);
  if (!room_) room_ = std::make_shared<RankedDefinitions>();
  selected_.clear();
  for (Chain chain = resolver_.rank(dispatcher, arguments, *room_); !is_end(chain); ++chain)
    selected_.push_back(*chain);

  const auto is_in_call = [&](const Definition* definition) {
    return dispatcher.is_hook ? has(selected_, definition)
                              : !selected_.empty() && selected_.front() == definition;
  };
  const auto is_unwanted = [&](const Definition* definition) {
    return (selection_.only != nullptr && selection_.only != definition) ||
           has(selection_.left_out, definition);
  };
  const bool is_call_wanted = (selection_.needed == nullptr || is_in_call(selection_.needed)) &&
                              std::ranges::none_of(selection_.shunned, is_in_call) &&
                              (dispatcher.is_hook || selected_.empty() || !is_unwanted(selected_.front()));
  if (!is_call_wanted) selected_.clear();
  if (dispatcher.is_hook) std::erase_if(selected_, is_unwanted);
  selected_.push_back(table_.end_of_chain());
  return selected_.data();
}

void SystemRun::pass_like(ShapeId shape) {
  std::size_t count = 0;
  for (; count < most_passed_at_once && *single_ != &nobody && (*single_)->shape == shape; ++count) pass();
  budget_.note_steps(count / 2);
}

void SystemRun::begin_streak(ShapeId shape) {
  const Dispatcher::ForShape& known = dispatcher_->for_shape(shape);
  // Once the function has been assigned, any of them may have a value of its own.
  if (known.best == nullptr || dispatcher_->function.stores[1]) return;
  const Chain chain = selected_.empty() ? known.chain : selected_.data();
  if (is_end(chain)) pass_like(shape);
  if ((*chain)->body.kind == Body::Kind::code) streak_ = {shape, dispatcher_->generation, chain};
}

bool SystemRun::selects_all() const {
  return selection_.needed == nullptr && selection_.only == nullptr && selection_.shunned.empty() &&
         selection_.left_out.empty();
}

Dispatcher* SystemRun::next(Value* arguments) {
  end_streak();
  selected_.clear();
  while (*single_ != &nobody) {
    const Entity& entity = **single_;
    pass();
    if (!is_gathered(entity)) continue;
    arguments[0] = &entity;
    if (!selects_all()) select(*dispatcher_, {arguments, 1});
    begin_streak(entity.shape);
    return dispatcher_;
  }
  Dispatcher* dispatcher = next_tuple(arguments);
  if (dispatcher != nullptr && !selects_all()) select(*dispatcher, {arguments, dispatcher->arity});
  return dispatcher;
}

// No further than the end of the last group.
void SystemRun::turn_odometer(std::size_t turns) {
  const std::vector<Group>& groups = products_[product_].groups;
  std::size_t turning = groups.size();
  while (turning > 0 && (odometer_[turning - 1] += std::exchange(turns, 1)) == groups[turning - 1].size)
    odometer_[--turning] = 0;
  if (turning == 0) ++product_;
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
    turn_odometer(1);
    if (is_whole) return dispatcher;
    budget_.spend(1);
  }
  is_finished_ = true;
  return nullptr;
}

}  // namespace ilk
