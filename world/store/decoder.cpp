#include "world/store/codec.hpp"

namespace ilk {

void Decoder::sort_entities() {
  if (!std::ranges::is_sorted(entities_)) std::ranges::sort(entities_);
}

Entity* Decoder::entity(std::uint64_t number) const {
  const auto found =
      std::ranges::lower_bound(entities_, number, {}, &std::pair<std::uint64_t, Entity*>::first);
  return found != entities_.end() && found->second->number == number ? found->second : nullptr;
}

Decoder::Stored& Decoder::stored(ByteReader& in, const Entity* owner) {
  stored_.function = &symbols_.atom(in.number());
  const std::uint64_t flags = in.number();
  const std::uint64_t arity = flags >> arity_shift;
  if (arity > max_arity) throw Damage("a value has too many arguments");
  stored_.arguments.resize(arity);
  for (Value& argument : stored_.arguments) argument = owner != nullptr && arity == 1 ? owner : value(in);
  stored_.covers = (flags & covers_flag) != 0 ? in.word() : 0;
  stored_.is_transient = (flags & transient_flag) != 0;
  stored_.value = value(in);
  return stored_;
}

Value Decoder::value(ByteReader& in, std::uint32_t depth) {
  if (depth > 2 * max_value_depth) throw Damage("a value is nested too deeply");
  const auto mark = static_cast<Mark>(in.number());
  switch (mark) {
    case Mark::nil: return {};
    case Mark::no: return false;
    case Mark::yes: return true;
    case Mark::integer: {
      const std::uint64_t bits = in.number();
      return (bits & 1U) != 0 ? ~(bits >> 1U) : bits >> 1U;
    }
    case Mark::real: return std::bit_cast<double>(in.word());
    case Mark::text: return in.text();
    case Mark::entity: return entity(in.number());
    case Mark::declared:
    case Mark::name: {
      Atom& atom = symbols_.atom(in.number());
      if (mark == Mark::declared && !atom.is_declared()) undeclared.push_back(&atom);
      atom.role = std::max(atom.role, Atom::Role::key);
      return &atom;
    }
    case Mark::list: {
      std::vector<Value> items;
      for (std::uint64_t left = in.number(); left > 0; --left) items.push_back(value(in, depth + 1));
      return items;
    }
    case Mark::map: return map(in, depth + 1);
  }
  throw Damage("a value is of no known kind");
}

// Keys that have been destroyed all read as nil, yet each keeps its entry. So each is alive as it goes in.
Value Decoder::map(ByteReader& in, std::uint32_t depth) {
  Map map;
  for (std::uint64_t left = in.number(); left > 0; --left) {
    ByteReader ahead = in;
    const std::uint64_t number = static_cast<Mark>(ahead.number()) == Mark::entity ? ahead.number() : 0;
    const Value key = value(in, depth);
    Value item = value(in, depth);
    if (number == 0 || !key.is_nil()) {
      map.set(key, std::move(item));
      continue;
    }
    Entity& ghost = runtime_.entities.allocate(number);
    map.set(&ghost, std::move(item));
    runtime_.entities.release(ghost, number);
  }
  return map;
}

}  // namespace ilk
