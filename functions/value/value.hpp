// A Value is sixteen bytes: a tag with a number, and a payload.
//
//   header:  number:56  tag:8     an entity's number; or, in a stored slot, the Journal's stamp
//   payload: an int, a real, an atom, an entity, or a counted pointer to a text, list, map or closure
//
// Values are immutable to ilk code. A text, list or map that nothing else holds may be changed in place,
// since no one can tell. A reference to a destroyed entity keeps its tag, but its kind() is nil.
#pragma once

#include <bit>
#include <cassert>
#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "atoms/atom.hpp"

namespace ilk {

// A plain value's tag is also the id of its shape. `unset` marks an empty slot, and code never sees it.
enum class Tag : std::uint8_t { unset, nil, no, yes, integer, real, atom, entity, text, list, map, function };

struct Counted {
  Counted() = default;
  Counted(const Counted& /*other*/) {}
  Counted& operator=(const Counted&) = delete;

  std::uint32_t holders = 1;
};

// Marks the slots that the Journal has recorded since some moment. It is kept as the header of an int that
// bears it, so that a counter is stamped by one store.
struct Stamp {
  void renew() { header += 1U << 8U; }

  std::uint64_t header = 1U << 8U | static_cast<unsigned>(Tag::integer);
};

class Text;
class List;
class Map;
class Closure;
struct Piece;

class Value {
 public:
  // Those that an int's tag and a real's have in common.
  static constexpr std::uint64_t number_bits = 0xFE;

  constexpr Value() = default;
  Value(std::same_as<bool> auto truth) : Value(truth ? Tag::yes : Tag::no, 0) {}
  template <std::integral Integer>
    requires(!std::same_as<Integer, bool>)
  Value(Integer integer) : Value(Tag::integer, static_cast<std::uint64_t>(integer)) {}
  Value(double real) : Value(Tag::real, std::bit_cast<std::uint64_t>(real)) {}
  Value(const Entity* entity) {
    if (entity != nullptr && entity->is_alive()) *this = reference(entity, entity->number);
  }
  // The name of an entity gives that entity.
  Value(const Atom* atom) {
    if (atom == nullptr) return;
    *this =
        atom->role == Atom::Role::entity ? reference(atom->entity, atom->entity_number) : reference(atom, 0);
  }
  Value(std::string&& text);
  Value(std::string_view text);
  Value(const std::string& text) : Value(std::string_view(text)) {}
  Value(const char* text) : Value(std::string_view(text)) {}
  Value(std::vector<Value> items);
  Value(Map map);
  Value(const Piece& piece, std::span<Value> values);  // which are taken

  static Value unset() { return {Tag::unset, 0}; }
  static Value reference(const Referent* to, std::uint64_t number) {
    return number == 0 ? Value(Tag::atom, std::bit_cast<std::uint64_t>(to)) : entity(to, number);
  }
  static Value entity(const Referent* to, std::uint64_t number) {
    Value value(Tag::entity, std::bit_cast<std::uint64_t>(to));
    value.header_ |= number << 8U;
    return value;
  }

  // For anything but an entity or a counted value.
  static Value from_bits(Tag tag, std::uint64_t payload) { return {tag, payload}; }

  // A reference to an entity that has been destroyed, for one that was saved.
  static Value destroyed(std::uint64_t number);

  Value(const Value& other) : header_(other.header_), payload_(other.payload_) { retain(); }
  Value(Value&& other) noexcept : header_(other.header_), payload_(other.payload_) {
    other.header_ = nil_header;
  }
  Value& operator=(const Value& other) {  // NOLINT(bugprone-unhandled-self-assignment): it retains first
    other.retain();
    replace(other.header_, other.payload_);
    return *this;
  }
  Value& operator=(Value&& other) noexcept {
    const std::uint64_t header = other.header_;
    other.header_ = nil_header;
    replace(header, other.payload_);
    return *this;
  }
  [[gnu::always_inline]] ~Value() { release(header_, payload_); }

  [[nodiscard]] Tag tag() const { return static_cast<Tag>(header_); }
  [[nodiscard]] std::uint64_t header() const { return header_; }
  [[nodiscard]] Tag kind() const { return tag() == Tag::entity && !is_current() ? Tag::nil : tag(); }

  [[nodiscard]] bool is_set() const { return tag() != Tag::unset; }
  [[nodiscard]] bool is_nil() const { return kind() == Tag::nil; }
  [[nodiscard]] bool is_true() const { return kind() > Tag::no; }
  [[nodiscard]] bool is_int() const { return tag() == Tag::integer; }
  [[nodiscard]] bool is_real() const { return tag() == Tag::real; }
  [[nodiscard]] bool is_number() const {
    return (header_ & number_bits) == static_cast<unsigned>(Tag::integer);
  }
  [[nodiscard]] bool is_atom() const { return tag() == Tag::atom; }
  [[nodiscard]] bool is_entity() const { return tag() == Tag::entity && is_current(); }
  [[nodiscard]] bool is_text() const { return tag() == Tag::text; }
  [[nodiscard]] bool is_list() const { return tag() == Tag::list; }
  [[nodiscard]] bool is_map() const { return tag() == Tag::map; }
  [[nodiscard]] bool is_function() const { return tag() == Tag::function; }
  [[nodiscard]] bool has_elements() const { return is_counted() && !is_function(); }
  [[nodiscard]] bool is_reference() const { return (header_ & 0xFEU) == static_cast<unsigned>(Tag::atom); }
  [[nodiscard]] bool is_counted() const { return (header_ & static_cast<unsigned>(Tag::text)) != 0; }
  [[nodiscard]] bool is_shared() const { return is_counted() && pointer<Counted>()->holders > 1; }

  [[nodiscard]] std::int64_t as_int() const { return static_cast<std::int64_t>(payload_); }
  [[nodiscard]] double as_real() const {
    return is_int() ? static_cast<double>(as_int()) : std::bit_cast<double>(payload_);
  }
  [[nodiscard]] Referent* as_referent() const { return pointer<Referent>(); }
  [[nodiscard]] Atom* as_atom() const { return static_cast<Atom*>(as_referent()); }
  [[nodiscard]] Entity* as_entity() const { return static_cast<Entity*>(as_referent()); }
  [[nodiscard]] const std::string& as_string() const;
  [[nodiscard]] const Text& as_text() const { return *pointer<Text>(); }
  [[nodiscard]] const List& as_list() const { return *pointer<List>(); }
  [[nodiscard]] const Map& as_map() const { return *pointer<Map>(); }
  [[nodiscard]] const Closure& as_closure() const { return *pointer<Closure>(); }

  // Each first makes a copy if anything else holds this one.
  Text& own_text() { return *own<Text>(); }
  List& own_list() { return *own<List>(); }
  Map& own_map() { return *own<Map>(); }

  // The entity's number, even after it is destroyed; zero for an atom.
  [[nodiscard]] std::uint64_t number() const { return header_ >> 8U; }

  // For a reference: whether the other names the same atom or entity, destroyed or not.
  [[nodiscard]] bool is_identical(const Value& other) const {
    return payload_ == other.payload_ && header_ == other.header_;
  }

  // Zero for an atom that has not been given its shape yet.
  [[nodiscard]] ShapeId shape() const {
    if (!is_reference()) return static_cast<ShapeId>(tag());
    if (!is_current()) [[unlikely]] {
      return static_cast<ShapeId>(Tag::nil);
    }
    return as_referent()->shape;
  }

  // The same, laid out for a call with several arguments, which are mostly atoms and entities.
  [[nodiscard, gnu::always_inline]] ShapeId shape_of_likely_reference() const {
    if (is_reference() && is_current()) [[likely]] {
      return as_referent()->shape;
    }
    return static_cast<ShapeId>(is_reference() ? Tag::nil : tag());
  }

  // References have no room for a stamp.
  [[nodiscard]] bool has_stamp(Stamp stamp) const {
    return (header_ ^ stamp.header) >> 8U == 0 && !is_reference();
  }
  [[nodiscard]] bool is_int_with(Stamp stamp) const { return header_ == stamp.header; }
  [[nodiscard]] bool is_number_since(Stamp stamp) const { return is_number() && header_ >= stamp.header; }
  void set_stamp(Stamp stamp) {
    if (!is_reference()) header_ = (stamp.header & ~std::uint64_t{0xFF}) | static_cast<unsigned>(tag());
  }

  // For a slot that holds nothing counted.
  void set_stamped(Tag tag, std::uint64_t payload, Stamp stamp) {
    header_ = (stamp.header & ~std::uint64_t{0xFF}) | static_cast<unsigned>(tag);
    payload_ = payload;
  }

  // Copies another if neither is counted, which is the VM's usual case and costs one test.
  [[nodiscard, gnu::always_inline]] bool try_copy(const Value& other) {
    if (((header_ | other.header_) & static_cast<unsigned>(Tag::text)) != 0) [[unlikely]] {
      return false;
    }
    header_ = other.header_;
    payload_ = other.payload_;
    return true;
  }

  // As assigning does, but the compiler makes no temporary.
  [[gnu::always_inline]] void set_number(std::int64_t integer) { set_plain(Tag::integer, integer); }
  [[gnu::always_inline]] void set_number(double real) {
    set_plain(Tag::real, std::bit_cast<std::uint64_t>(real));
  }
  [[gnu::always_inline]] void set_nil() { set_plain(Tag::nil, 0); }

  // For what is an int already.
  std::int64_t increment() { return static_cast<std::int64_t>(++payload_); }

  // Puts a stamped int in a slot that holds nothing counted, and gives what was there.
  Value exchange_int(std::int64_t integer, Stamp stamp) {
    Value old;
    old.header_ = std::exchange(header_, stamp.header);
    old.payload_ = std::exchange(payload_, integer);
    if (old.is_counted()) __builtin_unreachable();
    return old;
  }

  // Roughly the bytes that it would take to write out, with shared parts counted each time.
  [[nodiscard]] inline std::uint64_t weight() const;
  [[nodiscard]] inline std::uint32_t depth() const;
  [[nodiscard]] std::size_t hash() const;

  friend bool operator==(const Value& a, const Value& b);

 private:
  static constexpr auto nil_header = static_cast<std::uint64_t>(Tag::nil);

  Value(Tag tag, std::uint64_t payload) : header_(static_cast<std::uint64_t>(tag)), payload_(payload) {}

  template <class Target>
  [[nodiscard]] Target* pointer() const {
    return std::bit_cast<Target*>(payload_);
  }
  template <class Target>
  Target* own() {
    if (is_shared()) [[unlikely]] {
      unshare();
    }
    return pointer<Target>();
  }
  void unshare();

  [[nodiscard]] bool is_current() const { return as_referent()->number == number(); }

  [[gnu::always_inline]] void retain() const {
    if (is_counted()) [[unlikely]] {
      ++pointer<Counted>()->holders;
    }
  }
  [[gnu::always_inline]] void set_plain(Tag tag, std::uint64_t payload) {
    if (is_counted()) [[unlikely]] {
      let_go();
    }
    header_ = static_cast<std::uint64_t>(tag);
    payload_ = payload;
  }
  void let_go() const noexcept;
  [[gnu::always_inline]] void replace(std::uint64_t header, std::uint64_t payload) {
    const std::uint64_t old_header = header_;
    const std::uint64_t old_payload = payload_;
    header_ = header;
    payload_ = payload;
    release(old_header, old_payload);
  }
  [[gnu::always_inline]] static void release(std::uint64_t header, std::uint64_t payload) noexcept {
    if ((header & static_cast<unsigned>(Tag::text)) != 0) [[unlikely]] {
      if (--std::bit_cast<Counted*>(payload)->holders == 0) destroy(header, payload);
    }
  }
  static void destroy(std::uint64_t header, std::uint64_t payload) noexcept;

  std::uint64_t header_ = nil_header;
  std::uint64_t payload_ = 0;
};

static_assert(sizeof(Value) == 16, "the VM copies values on every instruction");

using Args = std::span<const Value>;

struct ValueHash {
  std::size_t operator()(const Value& value) const { return value.hash(); }
};

// Every bit reaches the low ones, which pick a map's bucket.
[[nodiscard]] inline std::size_t mix_hash(std::size_t seed, std::size_t next) {
  const auto stir = [](std::size_t bits) { return (bits ^ bits >> 32U) * 0x9E3779B97F4A7C15U; };
  const std::size_t mixed = stir(stir(seed ^ next));
  return mixed ^ mixed >> 32U;
}

}  // namespace ilk
