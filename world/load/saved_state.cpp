#include "world/load/saved_state.hpp"

#include <cmath>
#include <unordered_set>

#include "functions/compiler/name_uses.hpp"
#include "world/load/json_forms.hpp"
#include "world/store/put_back.hpp"
#include "world/world.hpp"

namespace ilk {
namespace {

// Leaves room for all that could ever be made after it, in the 56 bits that a Value has.
constexpr std::int64_t max_saved_number = std::int64_t{1} << 52U;
constexpr double max_saved_seconds = 1e13;

class SavedStateReader : JsonForms {
 public:
  SavedStateReader(const SavedState& saved, Runtime& runtime, Module& scratch, Diagnostics& diagnostics)
      : JsonForms(*saved.source, runtime.sources, scratch, diagnostics),
        runtime_(runtime),
        uses_(runtime.names, runtime.table, diagnostics) {
    uses_.package = runtime.names.top();
    const auto into = [](const Json*& part) { return [&part](const Json& json) { part = &json; }; };
    by_key(saved.section,
           {{"clock", into(clock_)},
            {"next_number", [&](const Json& json) { runtime.entities.skip_numbers_below(number(json)); }},
            {"keys",
             [&](const Json& keys) { each_string(keys, [&](const Json& one) { key(name(one).text); }); }},
            {"entities", into(entities_)},
            {"values", into(values_)},
            {"timers", into(timers_)}});
  }

  std::unordered_map<std::string, std::uint64_t> numbers() {
    std::unordered_map<std::string, std::uint64_t> by_name;
    std::unordered_set<std::uint64_t> taken;
    each_entry(*entities_, [&](const Json& entity, const Json& facts) {
      each_entry(facts, [&](const Json& fact, const Json& json) {
        if (lower(fact) != "number") return;
        if (!taken.insert(number(json)).second) reject(json, "two entities have this number");
        by_name[lower(entity)] = number(json);
        runtime_.entities.skip_numbers_below(number(json) + 1);
      });
    });
    return by_name;
  }

  void resume(World& world, std::vector<Newborn>& newborns) {
    if (clock_ != nullptr) attempt(*clock_, [&] { world.clock.restore(time(*clock_)); });
    each_entry(*entities_, [&](const Json& entity, const Json& facts) { read_entity(entity, facts); });
    std::erase_if(newborns, [&](const Newborn& newborn) {
      const auto found = lives_.find(newborn.entity.as_entity());
      if (found == lives_.end()) return false;
      if (!found->second.location.is_set() && !newborn.initial.empty())
        found->second.location = newborn.initial.front().value;
      return true;
    });
    place_and_destroy(world);
    each_entry(*values_, [&](const Json& tuple, const Json& json) { assign(pattern(tuple), json); });
    if (timers_ == nullptr) return;
    if (!timers_->is_array()) return diagnostics_.error(timers_->at, "expected a list of timers");
    for (const Json& timer : timers_->items) attempt(timer, [&] { add_timer(world, timer); });
  }

 private:
  struct Life {
    const Json* facts = nullptr;
    Value location = Value::unset();
    std::uint64_t arrival = 0;
    bool is_over = false;
  };

  void attempt(const Json& where, const auto& step) { diagnostics_.attempt(where.at, step); }

  static std::uint64_t number(const Json& json) {
    if (!json.scalar.is_int() || json.scalar.as_int() < 1 || json.scalar.as_int() > max_saved_number) {
      reject(json, fmt::format("expected a whole number from 1 to {}", max_saved_number));
    }
    return json.scalar.as_int();
  }

  static WorldTime time(const Json& json) {
    if (!json.scalar.is_number() || json.scalar.as_real() < 0 || json.scalar.as_real() > max_saved_seconds) {
      reject(json, fmt::format("expected a number of seconds from 0 to {}", max_saved_seconds));
    }
    return std::llround(json.scalar.as_real() * time_a_second);
  }

  Value key(std::string_view text) {
    Atom* atom = runtime_.names.find(text, uses_.package);
    if (atom != nullptr) return atom;
    atom = &runtime_.hierarchy.intern(text);
    atom->role = Atom::Role::key;
    return atom;
  }

  Entity* entity(const Json& string) {
    const Value named = uses_.value(name(string)).value_or(Value());
    if (named.is_atom()) reject(string, fmt::format("`{}` is not an entity", lower(string)));
    return named.is_nil() ? nullptr : named.as_entity();
  }

  // What `to_source` writes. A text is only ever a literal here, so nothing in one runs.
  Value constant(const Expr& expression) {
    const std::vector<Expr>& items = expression.items;
    std::vector<Value> parts;
    parts.reserve(items.size());
    for (const Expr& item : items) parts.push_back(constant(item));
    switch (expression.kind) {
      case Expr::Kind::invalid:
      case Expr::Kind::literal: return expression.value;
      case Expr::Kind::name: return uses_.value({expression.name, expression.at}).value_or(Value());
      case Expr::Kind::key: return key(expression.name);
      case Expr::Kind::negate: return negate(parts.front());
      case Expr::Kind::list: return parts;
      case Expr::Kind::map: {
        Map map;
        for (std::size_t i = 0; i < parts.size(); i += 2) map.set(parts[i], parts[i + 1]);
        return map;
      }
      default:
        if (expression.kind == Expr::Kind::block && parts.size() == 1) return parts.front();
        TokenStream::reject(expression.at, "a saved value must be a constant");
    }
  }

  Value value(const Json& json) {
    Value made = constant(data(json));
    runtime_.budget.admit(made);
    return made;
  }

  void read_entity(const Json& key, const Json& facts) {
    Entity* self = entity(key);
    if (self == nullptr) return;
    Life& life = lives_[self] = {&facts};
    by_key(facts, {{"number", [](const Json&) {}},
                   {"arrival", [&](const Json& json) { life.arrival = number(json); }},
                   {"destroyed", [&](const Json& json) { life.is_over = truth(json); }},
                   {"is", [&](const Json& json) { reshape(*self, json); }},
                   {"location",
                    [&](const Json& json) { life.location = json.is_string() ? entity(json) : nullptr; }}});
  }

  void reshape(Entity& self, const Json& parents) {
    std::vector<Atom*> kinds;
    std::vector<Atom*> aspects;
    each_string(parents, [&](const Json& parent) {
      Atom* atom = uses_.declared(name(parent));
      if (atom == nullptr) return;
      if (atom->role == Atom::Role::entity || is_plain_kind(*atom))
        reject(parent, "expected a kind or an aspect");
      (atom->is_aspect() ? aspects : kinds).push_back(atom);
    });
    runtime_.lifecycle.reshape(self, runtime_.shapes.of_entity(std::move(kinds), std::move(aspects)));
  }

  void place_and_destroy(World& world) {
    std::vector<std::pair<Entity*, Life>> lives(lives_.begin(), lives_.end());
    // Those with no arrival come last.
    std::ranges::sort(lives, {},
                      [](const auto& one) { return std::pair(one.second.arrival - 1, one.first->number); });
    for (const auto& one : lives) {
      const Life& life = one.second;
      if (!life.location.is_entity()) continue;
      attempt(*life.facts, [&] { world.places.place(*one.first, life.location.as_entity(), life.arrival); });
    }
    for (const auto& [self, life] : lives) {
      if (life.is_over) runtime_.lifecycle.discard(*self);
    }
  }

  void assign(const Pattern& tuple, const Json& json) {
    if (tuple.terms.size() != tuple.arity() + 1) refuse("a saved value has one name at each position");
    Atom* function = uses_.function(tuple.function());
    std::vector<Value> arguments;
    for (const Pattern::Part& part : std::span(tuple.terms).subspan(1)) {
      const auto argument = uses_.value(part.name);
      if (!argument) return;
      arguments.push_back(*argument);
    }
    if (function != nullptr) put_back(runtime_, *function, arguments, value(json));
  }

  void add_timer(World& world, const Json& timer) {
    WorldTime due = 0;
    std::optional<Value> function;
    Value arguments = std::vector<Value>();
    by_key(timer, {{"due", [&](const Json& json) { due = time(json); }},
                   {"call",
                    [&](const Json& json) {
                      each_string(json, [&](const Json& one) { function = uses_.value(name(one)); });
                    }},
                   {"arguments", [&](const Json& json) { arguments = constant(data(json)); }}});
    if (!function || !arguments.is_list() || arguments.as_list().size() > max_arity) {
      refuse(R"(a timer needs "call", a function's name, and "arguments", a list of up to {})", max_arity);
    }
    world.clock.timers.add(due, Vm::callee(*function), arguments.as_list().items());
  }

  Runtime& runtime_;
  NameUses uses_;
  const Json nothing_{Json::Kind::object};
  const Json* clock_ = nullptr;
  const Json* entities_ = &nothing_;
  const Json* values_ = &nothing_;
  const Json* timers_ = nullptr;
  std::unordered_map<Entity*, Life> lives_;
};

}  // namespace

void SavedState::prepare(Runtime& runtime, Diagnostics& diagnostics) {
  Module scratch;
  numbers = SavedStateReader(*this, runtime, scratch, diagnostics).numbers();
}

std::uint64_t SavedState::number_of(std::string_view name) const {
  const auto found = numbers.find(std::string(name));
  return found == numbers.end() ? 0 : found->second;
}

void SavedState::resume(World& world, std::vector<Newborn>& newborns, Diagnostics& diagnostics) const {
  Runtime& runtime = world.runtime;
  Module scratch;
  const Outcome outcome =
      runtime.load([&] { SavedStateReader(*this, runtime, scratch, diagnostics).resume(world, newborns); });
  if (!outcome) diagnostics.add({section.at, outcome.message});
  runtime.sources.drop_kept();
}

}  // namespace ilk
