#include "world/places.hpp"

#include "functions/value/show.hpp"

namespace ilk {
namespace {

// Fewer contents than this are quicker to list again than to keep track of.
constexpr std::size_t least_to_keep = 100;
constexpr std::size_t least_to_keep_sifted = 12;
constexpr std::size_t most_kinds_kept = 12;

}  // namespace

Places::Places(Runtime& runtime) : runtime_(runtime), moved_(runtime.function("moved", 3)) {
  placed_ = runtime.journal.enrol({[this](Change& change) {
                                     relink(change.entity(), left_holders_.back(), change.index,
                                            change.old.as_int());
                                     left_holders_.pop_back();
                                   },
                                   [this](std::span<Change> changes) {
                                     for (const Change& change : changes)
                                       runtime_.changes.note(change.entity());
                                     left_holders_.clear();
                                   }});
  runtime.lifecycle.on_destroy.emplace_back([this](Entity& entity) {
    while (Entity* inside = first_in(entity)) move(*inside, location(entity));
  });
  runtime.lifecycle.on_discard.emplace_back([this](Entity& entity) {
    while (Entity* inside = first_in(entity)) place(*inside, location(entity));
    if (location(entity) != nullptr) place(entity, nullptr);
  });
  add_builtins();
}

void Places::relink(Entity& entity, Place to, Place before, std::uint64_t arrival) {
  const Place self = place_of(&entity);
  links_.at(std::max(self, to));  // grown once, so the references below hold
  const auto of = [this](Place place) -> Links& { return links_.at(place - 1); };
  Links& links = of(self);
  if (listed_holder_ != 0 && links.holder == listed_holder_) {
    links.next == 0 && !listed_.is_shared() ? listed_.own_list().truncate(listed_.as_list().size() - 1)
                                            : forget_list();
  }
  if (listed_holder_ != 0 && to == listed_holder_) {
    before == 0 && !listed_.is_shared() ? listed_.own_list().push(&entity) : forget_list();
  }
  forget_sifted(links.holder, entity);
  forget_sifted(to, entity);
  if (links.holder != 0) {
    (links.previous != 0 ? of(links.previous).next : of(links.holder).first) = links.next;
    (links.next != 0 ? of(links.next).previous : of(links.holder).last) = links.previous;
  }
  links = {to, links.first, links.last, 0, before, arrival};
  if (to == 0) return;
  links.previous = std::exchange(before != 0 ? of(before).previous : of(to).last, self);
  (links.previous != 0 ? of(links.previous).next : of(to).first) = self;
}

void Places::place(Entity& entity, Entity* to, std::uint64_t arrival) {
  const bool could_hold_it = first_in(entity) != nullptr || to == &entity;
  for (const Entity* outer = to; could_hold_it && outer != nullptr; outer = location(*outer)) {
    runtime_.budget.spend(1);
    if (outer != &entity) continue;
    refuse("cannot move {} into {}: that would make a cycle, with it inside itself", brief(&entity),
           brief(to));
  }
  const Links was = links_.get(entity.index);
  runtime_.journal.record(placed_, &entity, was.arrival, was.next);
  left_holders_.push_back(was.holder);
  last_arrival_ = std::max(last_arrival_ + (arrival == 0 ? 1 : 0), arrival);
  relink(entity, place_of(to), 0, to == nullptr ? 0 : arrival == 0 ? last_arrival_ : arrival);
}

void Places::move(Entity& entity, Entity* to) {
  constexpr std::size_t steps_a_move = 6;
  runtime_.budget.spend(steps_a_move);
  const std::array<Value, 3> arguments{&entity, location(entity), to};
  place(entity, to);
  runtime_.vm.call(moved_, arguments);
}

void Places::forget_list() {
  listed_holder_ = 0;
  listed_ = {};
}

void Places::forget_sifted(Place holder, const Entity& moved) {
  if (Sifted& sifted = sifted_[holder % sifted_.size()]; sifted.holder == holder)
    std::erase_if(sifted.lists,
                  [&](const auto& one) { return runtime_.shapes.has(moved.shape, *one.first); });
}

Value Places::contents(const Entity& holder) {
  if (first_in(holder) == nullptr) return nothing_;
  if (place_of(&holder) == listed_holder_) return listed_;
  std::vector<Value> found;
  constexpr std::size_t usual_count = 8;
  found.reserve(usual_count);
  each_in(holder, [&](const Entity& inside) { found.emplace_back(&inside); });
  runtime_.budget.allocate(found.size() * sizeof(Value));

  if (found.size() < least_to_keep || runtime_.table.is_plain()) return found;
  listed_holder_ = place_of(&holder);
  return listed_ = std::move(found);
}

Value Places::contents(const Entity& holder, Atom& kind) {
  if (first_in(holder) == nullptr) return nothing_;
  // Neither ever falls, so the sum changes whenever either does.
  const std::uint64_t version = runtime_.table.version() + runtime_.state.columns.move_count();
  Sifted& sifted = sifted_[place_of(&holder) % sifted_.size()];
  const bool is_current = sifted.holder == place_of(&holder) && sifted.version == version;
  if (is_current) {
    for (const auto& [known, list] : sifted.lists) {
      if (known == &kind) return list;
    }
  }
  std::vector<Value> found;
  std::size_t count = 0;
  std::pair<ShapeId, bool> last_seen;  // like things tend to lie together
  each_in(holder, [&](const Entity& inside) {
    ++count;
    if (inside.shape != last_seen.first) last_seen = {inside.shape, runtime_.shapes.has(inside.shape, kind)};
    if (last_seen.second) found.emplace_back(&inside);
  });
  runtime_.budget.spend(count / 3);
  runtime_.budget.allocate(found.size() * sizeof(Value));
  Value list = found.empty() ? nothing_ : Value(std::move(found));
  if (count < least_to_keep_sifted || runtime_.table.is_plain()) return list;
  if (!is_current || sifted.lists.size() == most_kinds_kept) sifted = {place_of(&holder), version};
  sifted.lists.emplace_back(&kind, list);
  return list;
}

Value Places::with_everything_in(Entity& holder) {
  std::vector<Value> found{&holder};
  for (const Entity* at = first_in(holder); at != nullptr;) {
    found.emplace_back(at);
    if (const Entity* inside = first_in(*at)) {
      at = inside;
      continue;
    }
    while (at != &holder && next_after(*at) == nullptr) at = location(*at);
    at = at == &holder ? nullptr : next_after(*at);
  }
  runtime_.budget.allocate(found.size() * sizeof(Value));
  return found;
}

void Places::add_builtins() {
  Library& library = runtime_.library;
  library.topic("Places");
  const auto move_to = [this](Args a) {
    move(*a[0].as_entity(), a[1].is_nil() ? nullptr : a[1].as_entity());
    return Value();
  };
  library.add("move(x, to)", "Puts x last in `to`, which may be nil, and runs `moved`.")
      .on("entity entity", move_to)
      .on("entity nothing", move_to);
  library.add("location(x)", "What x is in, or nil.")
      .on("entity", [this](Args a) { return location(*a[0].as_entity()); })
      .rules() = {"use move(x, to)", [this](Entity& entity, const Value& to) {
                    if (!to.is_entity() && !to.is_nil())
                      refuse("a `location` is an entity, and {} is not one", describe(to));
                    place(entity, to.is_nil() ? nullptr : to.as_entity());
                  }};
  library
      .add("contents(x), contents(x, kind)",
           "What is in x, oldest arrival first; or just what is of that kind or aspect.")
      .on("entity any",
          [this](Args a) {
            return contents(*a[0].as_entity(), atom_argument(a[1], "contents", "a kind or an aspect"));
          })
      .on("entity", [this](Args a) { return contents(*a[0].as_entity()); })
      .rules() = {"use move(x, to)"};
  library.add("moved(x, from, to)", "A hook, run after each move.");
  library
      .add("scope(actor, verb)",
           "What a command may name. By default, the actor's place and everything within it.")
      .on("entity any", [this](Args a) {
        Entity* place = location(*a[0].as_entity());
        return with_everything_in(place != nullptr ? *place : *a[0].as_entity());
      });
}

}  // namespace ilk
