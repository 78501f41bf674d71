#include "world/store/codec.hpp"

namespace ilk {

void Decoder::sort_entities() {
  const auto later = std::ranges::is_sorted_until(entities_);
  std::sort(later, entities_.end());
  std::ranges::inplace_merge(entities_, later);
}

Entity* Decoder::entity(std::uint64_t number) const {
  const auto found =
      std::ranges::lower_bound(entities_, number, {}, &std::pair<std::uint64_t, Entity*>::first);
  return found != entities_.end() && found->second->number == number ? found->second : nullptr;
}

void Decoder::forget_mentions() {
  mentions.atoms.clear();
  mentions.unknown_entities.clear();
}

Decoder::Stored& Decoder::stored(ByteReader& in, const Value* owner) {
  forget_mentions();
  stored_.function = &symbols_.atom(in.number());
  const std::uint64_t flags = in.number();
  const std::uint64_t arity = flags >> arity_shift;
  if (arity > max_arity) throw Damage("a value has too many arguments");
  stored_.arguments.resize(arity);
  for (Value& argument : stored_.arguments) argument = owner != nullptr && arity == 1 ? *owner : value(in);
  stored_.covers = (flags & covers_flag) != 0 ? in.word() : 0;
  stored_.value = value(in);
  return stored_;
}

Decoder::Stored& Decoder::tuple_key(std::string_view key) {
  forget_mentions();
  ByteReader in(key);
  stored_ = {&symbols_.atom(in.number())};
  while (in.has_more()) stored_.arguments.push_back(value(in));
  return stored_;
}

Decoder::SavedTimer& Decoder::timer(std::string_view row) {
  forget_mentions();
  ByteReader in(row);
  timer_.due = static_cast<WorldTime>(in.number());
  timer_.function = &symbols_.atom(in.number());
  timer_.arguments.clear();
  for (std::uint64_t left = in.number(); left > 0; --left) timer_.arguments.push_back(value(in));
  return timer_;
}

Value Decoder::atom(std::uint64_t symbol, bool was_declared) {
  Atom& atom = symbols_.atom(symbol);
  mentions.atoms.push_back({&atom, was_declared});
  // A mere name must stay known, as a key of maps does.
  if (!was_declared) atom.role = std::max(atom.role, Atom::Role::key);
  return &atom;
}

Value Decoder::value(ByteReader& in, std::uint32_t depth) {
  if (depth > 2 * max_value_depth) throw Damage("a value is nested too deeply");
  const SavedToken token = SavedToken::read(in);
  switch (token.mark) {
    case Mark::nil: break;
    case Mark::no: return false;
    case Mark::yes: return true;
    case Mark::integer: return token.number;
    case Mark::real: return std::bit_cast<double>(token.number);
    case Mark::text: return token.text;
    case Mark::entity:
      if (const Entity* found = entity(token.number)) return found;
      mentions.unknown_entities.push_back(token.number);
      return Value::destroyed(token.number);
    case Mark::declared:
    case Mark::name: return atom(token.number, token.mark == Mark::declared);
    case Mark::list: return values(in, token.held, depth + 1);
    case Mark::closure: {
      const Piece& piece = code_.piece(token.number, token.part);
      std::vector<Value> held = values(in, token.held, depth + 1);
      return {piece, held};
    }
    case Mark::map: return map(in, token.held / 2, depth + 1);
  }
  return {};
}

std::vector<Value> Decoder::values(ByteReader& in, std::uint64_t count, std::uint32_t depth) {
  std::vector<Value> items;
  for (; count > 0; --count) items.push_back(value(in, depth));
  return items;
}

Value Decoder::map(ByteReader& in, std::uint64_t size, std::uint32_t depth) {
  Map map;
  for (; size > 0; --size) {
    const Value key = value(in, depth);
    // A bare key needs no declaration, so one that code still uses has lost nothing with it.
    if (key.is_atom() && key.as_atom()->role == Atom::Role::key) mentions.atoms.back().was_declared = false;
    map.set(key, value(in, depth));
  }
  return map;
}

}  // namespace ilk
