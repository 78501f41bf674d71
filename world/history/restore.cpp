// Putting things back as they were. The very entities are copied from the past's draft to the present's, so
// none can be doubled.
#include "world/counterparts.hpp"
#include "world/history/rewriting.hpp"
#include "world/load/plan.hpp"

namespace ilk::history {
namespace {

// The number itself, or those of a map, each by its place: "" or "[gold]".
void add_numbers(std::map<std::string, std::string_view>& numbers, std::string_view value,
                 const Legend& legend, const std::string& place = {}) {
  ByteReader in(value);
  const SavedToken token = in.has_more() ? SavedToken::read(in) : SavedToken();
  if (token.is_number()) numbers[place] = value;
  while (token.mark == Mark::map && in.has_more()) {
    const std::string inner = fmt::format("{}[{}]", place, legend.value(take_values(in)));
    add_numbers(numbers, take_values(in), legend, inner);
  }
}

long double amount_of(std::string_view number) {
  ByteReader in(number);
  const SavedToken token = in.has_more() ? SavedToken::read(in) : SavedToken{Mark::integer};
  if (token.mark == Mark::real) return std::bit_cast<double>(token.number);
  return static_cast<std::int64_t>(token.number);
}

class Restoring {
 public:
  Restoring(Draft& present, Past& past, const Legend& legend)
      : present_(present), past_(past.draft), then_(past.last.now), legend_(legend) {}

  Restoral run(std::span<const std::uint64_t> roots);

 private:
  [[nodiscard]] bool is_character(std::uint64_t entity) { return !legend_.world.host.role(entity).empty(); }
  void choose(std::span<const std::uint64_t> roots);
  void leave_others_things(std::span<const std::uint64_t> roots);
  [[nodiscard]] Place place_for(std::uint64_t entity);
  [[nodiscard]] bool outlasts(std::uint64_t symbol);
  void keep_what_outlasts(Thing& then, const Thing& now);
  void put_back(std::uint64_t entity);
  void put_back_tuples();
  void put_back_timers();
  void compare(std::uint64_t owner, std::string_view head, std::string now, std::string then);
  [[nodiscard]] std::string inherited(std::uint64_t owner, const StoredHead& head);
  [[nodiscard]] bool is_about_chosen(std::string_view arguments) const;

  Draft& present_;
  Draft& past_;
  std::uint64_t then_;
  const Legend& legend_;
  std::set<std::uint64_t> chosen_;
  std::map<std::uint64_t, bool> outlasting_;  // by symbol
  Plan told_;
};

void Restoring::choose(std::span<const std::uint64_t> roots) {
  const std::multimap<std::uint64_t, std::uint64_t> contents = past_.contents();
  chosen_.insert(roots.begin(), roots.end());
  for (std::vector<std::uint64_t> holders(roots.begin(), roots.end()); !holders.empty();) {
    auto [inside, end] = contents.equal_range(holders.back());
    for (holders.pop_back(); inside != end; ++inside) {
      const std::uint64_t entity = inside->second;
      if (is_character(entity) || past_.thing(entity).is_connected) {
        told_.note("leaves these characters, and what they held, as they are", legend_.entity(entity));
      } else if (chosen_.insert(entity).second) {
        holders.push_back(entity);
      }
    }
  }
}

// A bag that comes back from someone else does not bring what they have put in it.
void Restoring::leave_others_things(std::span<const std::uint64_t> roots) {
  const std::set<std::uint64_t> staying(roots.begin(), roots.end());
  for (const auto& [holder, entity] : present_.contents()) {
    if (!chosen_.contains(holder) || chosen_.contains(entity) || is_character(entity)) continue;
    std::uint64_t outside = 0;
    std::uint64_t at = holder;
    for (; at != 0 && !staying.contains(at); at = present_.thing(at).place.holder) {
      if (outside == 0 && !chosen_.contains(at)) outside = at;
    }
    if (at != 0 || outside == 0) continue;
    present_.thing(entity).place.holder = outside;
    told_.note("takes out of what moves back, and leaves",
               fmt::format("{} in {}", legend_.entity(entity), legend_.entity(outside)));
  }
}

// If what held it is gone, it goes where that was.
Place Restoring::place_for(std::uint64_t entity) {
  const Thing& now = present_.thing(entity);
  if (is_character(entity) && now.exists()) return now.place;
  Place place = past_.thing(entity).place;
  if (place.holder == 0) return place;
  while (place.holder != 0 && !chosen_.contains(place.holder) && !present_.thing(place.holder).exists())
    place.holder = past_.thing(place.holder).place.holder;
  if (place.holder != 0 || now.exists()) return place.holder != 0 ? place : now.place;
  refuse("{} was in {}, which has been destroyed; restore that instead", legend_.entity(entity),
         legend_.entity(past_.thing(entity).place.holder));
}

bool Restoring::outlasts(std::uint64_t symbol) {
  const auto [known, is_new] = outlasting_.try_emplace(symbol);
  if (!is_new) return known->second;
  Runtime& runtime = legend_.world.runtime;
  runtime.transact({}, [&, &does = known->second] {
    const Value name = Value::reference(&legend_.symbols.atom(symbol), 0);
    does = runtime.vm.call_or_nil(runtime.function("outlasts_restore", 1), {&name, 1}).is_true();
    return false;
  });
  return known->second;
}

void Restoring::keep_what_outlasts(Thing& then, const Thing& now) {
  const auto does = [this](const auto& value) {
    return outlasts(StoredHead::of(value.second.head, true).function);
  };
  std::erase_if(then.values, does);
  std::ranges::copy_if(now.values, std::inserter(then.values, then.values.end()), does);

  std::set<std::uint64_t> aspects;
  for (const Thing* thing : {&std::as_const(then), &now}) {
    ByteReader shape(thing->shape);
    static_cast<void>(shape.text());
    for (ByteReader in(shape.text()); in.has_more();) {
      if (const std::uint64_t aspect = in.number(); outlasts(aspect) == (thing == &now))
        aspects.insert(aspect);
    }
  }
  std::string bytes;
  for (const std::uint64_t aspect : aspects) put_number(bytes, aspect);
  const std::string before = std::exchange(then.shape, {});
  Heading{.kinds = ByteReader(before).text(), .aspects = bytes}.write_shape(then.shape);
}

void Restoring::put_back(std::uint64_t entity) {
  Thing then = past_.thing(entity);
  then.place = place_for(entity);
  Thing& now = present_.thing(entity);
  then.is_connected = now.is_connected;
  if (now.exists()) keep_what_outlasts(then, now);
  const std::string name = legend_.entity(entity);
  if (!now.exists()) {
    told_.note("brings back", fmt::format("{} ({})", name, legend_.shape(then.shape)));
  } else {
    if (now.place.holder != then.place.holder) {
      told_.note("moves back", fmt::format("{} from {} to {}", name, legend_.entity(now.place.holder),
                                           legend_.entity(then.place.holder)));
    }
    if (now.shape != then.shape) told_.note("gives its old kinds and aspects to", name);
  }
  for (auto& [key, held] : then.values) now.values.try_emplace(key, held.head, "");
  for (auto& [key, held] : now.values) compare(entity, held.head, held.bytes(), then.values[key].bytes());
  now = std::move(then);
}

// What a field of the live entity would be with no value of its own.
std::string Restoring::inherited(std::uint64_t owner, const StoredHead& head) {
  Runtime& runtime = legend_.world.runtime;
  const Value entity = owner != 0 && head.arity == 1 ? runtime.entities.find(owner) : nullptr;
  std::string bytes;
  if (entity.is_nil()) return bytes;
  runtime.transact({}, [&] {
    Dispatcher& field = runtime.table.dispatcher(legend_.symbols.atom(head.function), 1);
    runtime.state.unset(field, {&entity, 1});
    if (const Value value = runtime.vm.call_or_nil(field, {&entity, 1}); value.is_number())
      legend_.encoder.put_value(bytes, value);
    return false;
  });
  return bytes;
}

void Restoring::compare(std::uint64_t owner, std::string_view head_bytes, std::string now, std::string then) {
  if (now == then) return;
  const StoredHead head = StoredHead::of(head_bytes, owner != 0);
  const std::string tuple = legend_.tuple(owner, head);
  if (owner == 0 || present_.thing(owner).exists()) told_.note("sets back", tuple);
  if (now.empty() || then.empty()) (now.empty() ? now : then) = inherited(owner, head);
  std::map<std::string, std::string_view> before;
  std::map<std::string, std::string_view> after;
  add_numbers(before, now, legend_);
  add_numbers(after, then, legend_);
  for (const auto& [place, number] : after) {
    if (amount_of(number) > amount_of(before[place]))
      told_.note(fmt::format("raises {}{} from {} to {}", tuple, place, legend_.value(before[place]),
                             legend_.value(number)));
  }
}

bool Restoring::is_about_chosen(std::string_view arguments) const {
  const std::vector<std::uint64_t> entities = entities_among(arguments);
  return !entities.empty() && chosen_.contains(entities.front());
}

void Restoring::put_back_tuples() {
  std::set<std::string> heads;
  for (Draft* draft : {&past_, &present_}) {
    draft->each_tuple([&](const StoredHead& head, std::string_view /*value*/) {
      if (is_about_chosen(head.arguments)) heads.emplace(head.bytes);
    });
  }
  for (const std::string& head : heads) {
    compare(0, head, present_.value(0, head).bytes(), past_.value(0, head).bytes());
    present_.value(0, head) = {head, past_.value(0, head).bytes()};
  }
}

void Restoring::put_back_timers() {
  const auto timers_of = [this](Draft& draft) {
    std::map<std::uint64_t, std::string> timers;
    draft.timers.each([&](const Row& row) {
      // What a player is being asked just now stands, and an old question is not put again.
      if (!has_no_time(*row.value) && is_about_chosen(TimerRow::read(*row.value).arguments))
        timers.emplace(row.number, *row.value);
    });
    return timers;
  };
  const std::map<std::uint64_t, std::string> now = timers_of(present_);
  const std::map<std::uint64_t, std::string> then = timers_of(past_);
  if (now == then) return;
  for (const auto& [id, row] : now) present_.timers.set({id});
  TimerReviver reviver(present_);
  for (const auto& [id, row] : then) reviver.revive(row, then_);
  told_.note(fmt::format("ends {} of their timers, and sets {} as they were", now.size(), then.size()));
}

Restoral Restoring::run(std::span<const std::uint64_t> roots) {
  choose(roots);
  leave_others_things(roots);
  for (const std::uint64_t entity : chosen_) put_back(entity);
  for (const std::uint64_t root : roots) check_place(present_, root, legend_);
  put_back_tuples();
  put_back_timers();
  Restoral done{told_.steps()};
  for (const std::uint64_t entity : chosen_) done.gains[entity];
  for (const auto& [holder, entity] : present_.contents()) {
    if (chosen_.contains(holder) && !chosen_.contains(entity)) done.gains[holder].push_back(entity);
  }
  return done;
}

}  // namespace

void Restoral::settle(World& world) const {
  Runtime& runtime = world.runtime;
  Counterparts counterparts(runtime);
  for (const auto& [entity, gained] : gains) {
    counterparts.want_entity(entity);
    for (const std::uint64_t one : gained) counterparts.want_entity(one);
  }
  std::vector<std::array<Value, 2>> calls;
  for (const auto& [entity, gained] : gains) {
    std::vector<Value> things;
    for (const std::uint64_t one : gained) things.emplace_back(counterparts.entity(one));
    calls.push_back({counterparts.entity(entity), std::move(things)});
  }
  Dispatcher& hook = runtime.function("after_restore", 2);
  for (const auto& arguments : calls) {
    world.players.act({}, [&] {
      runtime.cause.add(hook.function.name);
      runtime.vm.actor = arguments[0];
      return runtime.vm.try_call(hook, arguments).has_value();
    });
  }
}

Restoral restore_things(Draft& present, Past& past, std::span<const std::uint64_t> entities,
                        const Legend& legend) {
  refuse_across_migration(present, past.last.number);
  Subjects names;
  for (const std::uint64_t entity : entities) {
    if (!past.draft.thing(entity).exists())
      refuse("{} did not exist after {}", legend.entity(entity), past.moment());
    names.add(legend.entity(entity));
  }
  Restoral done = Restoring(present, past, legend).run(entities);
  done.told += fmt::format("Restored {} to {}.", names.text(), past.moment());
  return done;
}

}  // namespace ilk::history
