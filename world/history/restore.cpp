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

constexpr const char* files_lack = "leaves out these, which the files no longer have";

class Restoring {
 public:
  Restoring(Draft& present, Past& past, const Legend& legend)
      : present_(present), past_(past.draft), then_(past.last.now), legend_(legend) {}

  Restoral run(std::span<const std::uint64_t> roots);
  [[nodiscard]] bool is_let_go(std::uint64_t entity);

 private:
  [[nodiscard]] bool is_character(std::uint64_t entity) { return !legend_.world.host.role(entity).empty(); }
  void choose(std::span<const std::uint64_t> roots);
  void leave_others_things(std::span<const std::uint64_t> roots);
  [[nodiscard]] Place place_for(std::uint64_t entity);
  [[nodiscard]] bool is_let_go(std::uint64_t symbol, Atom::Role least_role) const;
  void leave_what_is_let_go(Thing& then, const Thing& now);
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
  std::multimap<std::uint64_t, std::uint64_t> gains_;  // by holder, what is in one of those and is not one
  Counterparts live_{legend_.world.runtime};
  Outlasting outlasts_{legend_};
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
      } else if (is_let_go(entity)) {
        const std::optional<std::string_view> row = past_.declared.get(entity);
        told_.note(files_lack,
                   row ? legend_.symbols[Declared::read(*row).symbol].name
                       : fmt::format("#{} ({})", entity, legend_.shape(past_.thing(entity).shape)));
        holders.push_back(entity);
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
    if (!chosen_.contains(holder) || chosen_.contains(entity)) continue;
    std::uint64_t outside = 0;
    std::uint64_t at = holder;
    for (; at != 0 && !staying.contains(at); at = present_.thing(at).place.holder) {
      if (outside == 0 && !chosen_.contains(at)) outside = at;
    }
    if (at != 0 || outside == 0 || is_character(entity)) {
      gains_.emplace(holder, entity);
      continue;
    }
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

bool Restoring::is_let_go(std::uint64_t symbol, Atom::Role least_role) const {
  return legend_.symbols.atom(symbol).role < least_role;
}

// Whether the files have lost its declaration, or all its kinds, since it went.
bool Restoring::is_let_go(std::uint64_t entity) {
  if (present_.thing(entity).exists()) return false;
  const auto is_declared = [entity](Draft& draft) {
    const std::optional<std::string_view> row = draft.declared.get(entity);
    return row && !Declared::read(*row).is_absent;
  };
  if (is_declared(present_) || is_declared(past_)) return !is_declared(present_);
  const std::vector<std::uint64_t> kinds = Makeup::of(past_.thing(entity).shape).kinds;
  return !kinds.empty() &&
         std::ranges::all_of(kinds, [this](std::uint64_t kind) { return is_let_go(kind, Atom::Role::kind); });
}

void Restoring::leave_what_is_let_go(Thing& then, const Thing& now) {
  const auto leaves = [this](std::uint64_t symbol, Atom::Role least_role) {
    if (!is_let_go(symbol, least_role)) return false;
    told_.note(files_lack, legend_.symbols[symbol].name);
    return true;
  };
  std::erase_if(then.values, [&](auto& value) {
    return !value.second.head.empty() &&
           leaves(StoredHead::of(value.second.head, true).function, Atom::Role::function);
  });
  Makeup makeup = Makeup::of(then.shape);
  std::erase_if(makeup.aspects, [&](std::uint64_t aspect) { return leaves(aspect, Atom::Role::kind); });
  if (std::erase_if(makeup.kinds, [&](std::uint64_t kind) { return leaves(kind, Atom::Role::kind); }) > 0 &&
      makeup.kinds.empty())
    makeup.kinds = Makeup::of(now.shape).kinds;
  then.shape = makeup.shape();
}

void Restoring::keep_what_outlasts(Thing& then, const Thing& now) {
  const auto does = [this](const auto& value) {
    return outlasts_(StoredHead::of(value.second.head, true).function);
  };
  std::erase_if(then.values, does);
  std::ranges::copy_if(now.values, std::inserter(then.values, then.values.end()), does);

  Makeup makeup = Makeup::of(then.shape);
  std::erase_if(makeup.aspects, std::ref(outlasts_));
  std::ranges::copy_if(Makeup::of(now.shape).aspects, std::back_inserter(makeup.aspects),
                       std::ref(outlasts_));
  then.shape = makeup.shape();
}

void Restoring::put_back(std::uint64_t entity) {
  Thing then = past_.thing(entity);
  then.place = place_for(entity);
  Thing& now = present_.thing(entity);
  then.is_connected = now.is_connected;
  leave_what_is_let_go(then, now);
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
  const Value entity = owner != 0 && head.arity == 1 ? live_.entity(owner) : nullptr;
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
      if (is_about_chosen(head.arguments) && !is_let_go(head.function, Atom::Role::function))
        heads.emplace(head.bytes);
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
      const TimerRow timer = TimerRow::read(*row.value);
      if (!has_no_time(*row.value) && is_about_chosen(timer.arguments) &&
          !is_let_go(timer.function, Atom::Role::key))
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
  for (const std::uint64_t entity : chosen_) live_.want_entity(entity);
  leave_others_things(roots);
  for (const std::uint64_t entity : chosen_) put_back(entity);
  for (const std::uint64_t root : roots) check_place(present_, root, legend_);
  put_back_tuples();
  put_back_timers();
  Restoral done{told_.steps()};
  for (const std::uint64_t entity : chosen_) done.gains[entity];
  for (const auto& [holder, entity] : gains_) done.gains[holder].push_back(entity);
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
  Restoring restoring(present, past, legend);
  Subjects names;
  for (const std::uint64_t entity : entities) {
    if (!past.draft.thing(entity).exists())
      refuse("{} did not exist after {}", legend.entity(entity), past.moment());
    if (restoring.is_let_go(entity))
      refuse("the files no longer have {} or its kind; restore what it held instead", legend.entity(entity));
    if (past.has_lost_its_player(entity) && !present.thing(entity).exists()) {
      refuse(
          "{} was the character of a guest or of a deleted account, and no one could play it; restore what "
          "it held instead",
          legend.entity(entity));
    }
    names.add(legend.entity(entity));
  }
  Restoral done = restoring.run(entities);
  done.told += fmt::format("Restored {} to {}.", names.text(), past.moment());
  return done;
}

}  // namespace ilk::history
