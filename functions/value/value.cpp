#include "functions/value/value.hpp"

#include "functions/value/closure.hpp"

namespace ilk {

Value::Value(std::string&& text)
    : Value(Tag::text, std::bit_cast<std::uint64_t>(new Text(std::move(text)))) {}
Value::Value(std::string_view text) : Value(Tag::text, std::bit_cast<std::uint64_t>(new Text(text))) {}
Value::Value(std::vector<Value> items)
    : Value(Tag::list, std::bit_cast<std::uint64_t>(new List(std::move(items)))) {}
Value::Value(Map map) : Value(Tag::map, std::bit_cast<std::uint64_t>(new Map(std::move(map)))) {}
Value::Value(const Piece& piece, std::span<Value> values)
    : Value(Tag::function, std::bit_cast<std::uint64_t>(Closure::make(piece, values))) {}

Value Value::destroyed(std::uint64_t number) {
  static constexpr Entity nobody{{Entity::no_number}};
  return entity(&nobody, number);
}

void Value::destroy(std::uint64_t header, std::uint64_t payload) noexcept {
  switch (static_cast<Tag>(header)) {
    case Tag::text: delete std::bit_cast<Text*>(payload); break;
    case Tag::list: delete std::bit_cast<List*>(payload); break;
    case Tag::function: Closure::destroy(std::bit_cast<Closure*>(payload)); break;
    default: delete std::bit_cast<Map*>(payload); break;
  }
}

void Value::let_go() const noexcept { release(header_, payload_); }

void Value::unshare() {
  replace(header_, is_text()   ? std::bit_cast<std::uint64_t>(new Text(as_text()))
                   : is_list() ? std::bit_cast<std::uint64_t>(new List(as_list()))
                               : std::bit_cast<std::uint64_t>(new Map(as_map())));
}

std::size_t Value::hash() const {
  std::size_t hash = 0;
  switch (tag()) {
    case Tag::integer: return mix_hash(0, payload_);
    case Tag::real: {
      // 1.0 equals 1, so they must hash alike.
      const bool fits = as_real() >= -0x1p63 && as_real() < 0x1p63;
      const auto whole = fits ? static_cast<std::int64_t>(as_real()) : 0;
      return mix_hash(0, static_cast<double>(whole) == as_real() ? whole : payload_);
    }
    case Tag::atom: return mix_hash(1, as_atom()->id);
    case Tag::entity: return mix_hash(2, number() << 2U);
    case Tag::text: return std::hash<std::string>()(as_string());
    case Tag::list:
      for (const Value& item : as_list()) hash = mix_hash(hash + 3, item.hash());
      return hash;
    case Tag::map:
      for (const auto& [key, value] : as_map()) hash += mix_hash(key.hash() + 4, value.hash());
      return hash;
    case Tag::function:
      for (const Value& item : as_closure().values()) hash = mix_hash(hash + 5, item.hash());
      return mix_hash(hash, as_closure().piece().hash);
    default: return static_cast<std::size_t>(tag());
  }
}

bool operator==(const Value& a, const Value& b) {
  const Tag kind = a.kind();
  if (kind != b.kind()) {
    if (!a.is_number() || !b.is_number()) return false;
    // A long double holds every int and every real exactly.
    return static_cast<long double>((a.is_int() ? a : b).as_int()) == (a.is_int() ? b : a).as_real();
  }
  if (kind == Tag::real) return a.as_real() == b.as_real();
  if (kind < Tag::integer || a.payload_ == b.payload_) return true;
  switch (kind) {
    case Tag::text: return a.as_string() == b.as_string();
    case Tag::list: return a.as_list().items() == b.as_list().items();
    case Tag::map:
      return a.as_map().size() == b.as_map().size() &&
             std::ranges::all_of(a.as_map(), [&](const auto& entry) {
               const Value* other = b.as_map().find(entry.key);
               return other != nullptr && *other == entry.value;
             });
    case Tag::function:
      return a.as_closure().piece() == b.as_closure().piece() &&
             std::ranges::equal(a.as_closure().values(), b.as_closure().values());
    default: return false;
  }
}

}  // namespace ilk
