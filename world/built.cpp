#include "world/built.hpp"

#include <charconv>

#include "functions/value/show.hpp"

namespace ilk {
namespace {

constexpr std::string_view tag_prefix = "built_";

// A copy of an entity has the same record, which is not about it.
constexpr const char* subject_key = "of";
constexpr const char* origin_key = "made";

Value key_of(Atom& function, Args arguments) {
  std::vector<Value> key{Value::reference(&function, 0)};
  key.insert(key.end(), arguments.begin(), arguments.end());
  return key;
}

Value first_entity(Args arguments) {
  const auto found = std::ranges::find_if(arguments, &Value::is_entity);
  return found != arguments.end() ? *found : Value();
}

}  // namespace

Built::Built(Runtime& runtime, Places& places, Host& host) : runtime_(runtime), places_(places), host_(host) {
  add_builtins();
}

const Map* Built::record(const Entity& entity) const {
  const Value self = &entity;
  const Value* record = runtime_.state.find(*built_, {&self, 1});
  const Value* subject = record != nullptr && record->is_map() ? record->as_map().find(subject_key) : nullptr;
  return subject != nullptr && *subject == self ? &record->as_map() : nullptr;
}

std::optional<Built::Origin> Built::origin(const Entity& entity) const {
  const Map* all = record(entity);
  const Value* made = all != nullptr ? all->find(origin_key) : nullptr;
  if (made == nullptr || !made->is_list() || made->as_list().size() != 3) return std::nullopt;
  const List& facts = made->as_list();
  if (!facts[0].is_text() || !facts[1].is_list()) return std::nullopt;
  return Origin{facts[0].as_string(), facts[1], facts[2]};
}

const Value* Built::value(Atom& function, Args arguments) const {
  const Value entity = first_entity(arguments);
  const Map* all = entity.is_entity() ? record(*entity.as_entity()) : nullptr;
  return all != nullptr ? all->find(key_of(function, arguments)) : nullptr;
}

void Built::unmark(Atom& function, Args arguments) {
  if (value(function, arguments) != nullptr)
    mark(first_entity(arguments), key_of(function, arguments), nullptr);
}

std::string Built::start_of_tag(std::uint64_t number) { return fmt::format("{}{}_", tag_prefix, number); }

std::uint64_t Built::number_in_tag(std::string_view name) {
  std::uint64_t number = 0;
  if (name.starts_with(tag_prefix)) std::from_chars(name.begin() + tag_prefix.size(), name.end(), number);
  return number;
}

// With no value, the entry goes. Characters belong to their players, and are never built.
void Built::mark(const Value& entity, const Value& key, const Value* value) {
  if (!host_.role(entity.number()).empty()) return;
  Map marked;
  marked.set(subject_key, entity);
  if (const Map* before = record(*entity.as_entity())) {
    runtime_.budget.allocate(before->size() * sizeof(Map::Entry));
    for (const auto& entry : *before) {
      if (value != nullptr || !is_same_key(entry.key, key)) marked.set(entry.key, entry.value);
    }
  }
  if (value != nullptr) marked.set(key, *value);
  const Value whole = std::move(marked);
  runtime_.budget.admit(whole);
  runtime_.state.assign(*built_, {&entity, 1}, whole);
}

void Built::add_builtins() {
  Library& library = runtime_.library;
  library.topic("Building");
  library.add_yielding("built(e)", "What `mark_built` has noted of e, or nil.").on("any", Body{});
  built_ = &runtime_.function("built", 1);
  built_->function.rules.is_copied = false;
  library
      .add_yielding(
          "mark_built(e), mark_built(e, aspect), mark_built(f, arguments)",
          "Notes for `ilk export --built` that a builder has just made e, attached or detached the aspect, "
          "or assigned or unset the tuple.")
      .on("entity",
          [this](Args a) {
            const Entity& entity = *a[0].as_entity();
            if (entity.name != nullptr || origin(entity)) return Value();
            // Not the world's own random numbers, which repeat, and which a transcript counts on.
            const std::string tag =
                fmt::format("{}{:08x}", start_of_tag(entity.number), std::random_device()());
            const Value made = std::vector<Value>{tag, list_of(runtime_.shapes[entity.shape].kinds),
                                                  places_.location(entity)};
            mark(a[0], origin_key, &made);
            return Value();
          })
      .on("entity any",
          [this](Args a) {
            Atom& aspect = atom_argument(a[1], "mark_built", "an aspect");
            const Value is_attached = std::ranges::count(runtime_.shapes[a[0].shape()].attached, &aspect) > 0;
            mark(a[0], a[1], &is_attached);
            return Value();
          })
      .on("any list", [this](Args a) {
        Atom& function = Vm::callee(a[0]);
        const Args arguments = a[1].as_list().items();
        const Value entity = first_entity(arguments);
        if (entity.is_nil())
          refuse("`mark_built` takes a tuple with an entity in it, not {}", call_text(function, arguments));
        mark(entity, key_of(function, arguments),
             runtime_.state.find(runtime_.table.dispatcher(function, arguments.size()), arguments));
        return Value();
      });
  library
      .add_yielding(
          "build_kind(e, f, kind, value)",
          "Assigns f(kind), as otherwise only the console may, or with nil unsets it. It is noted as "
          "built, with the entity e.")
      .on("entity any any any", [this](Args a) {
        Atom& function = Vm::callee(a[1]);
        Dispatcher& dispatcher = runtime_.table.dispatcher(function, 1);
        const std::array<Value, 1> kind{&atom_argument(a[2], "build_kind", "a kind")};
        const Outcome outcome = runtime_.transact(Mode::console, {}, [&] {
          a[3].is_nil() ? runtime_.state.unset(dispatcher, kind)
                        : runtime_.state.assign(dispatcher, kind, a[3]);
          return true;
        });
        if (!outcome) refuse("{}", outcome.message);
        mark(a[0], key_of(function, kind), runtime_.state.find(dispatcher, kind));
        return Value();
      });
}

}  // namespace ilk
