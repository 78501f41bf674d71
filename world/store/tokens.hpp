// Saved values as mere bytes, for whoever has no world to decode them in. A value is a token followed by the
// values that it holds, so passing over one needs no recursion.
#pragma once

#include "world/store/bytes.hpp"

namespace ilk {

// The first byte of a value. A `declared` atom must still be declared when it is read; a `name` need not.
enum class Mark : std::uint8_t {
  nil,
  no,
  yes,
  integer,
  real,
  text,
  list,
  map,
  entity,
  declared,
  name,
  closure
};

// Only formats 1 and 2 have this flag, and after the arguments the fingerprint of what the value covered.
constexpr std::uint64_t covers_flag = 2;
constexpr unsigned arity_shift = 2;

struct SavedToken {
  Mark mark = Mark::nil;
  std::uint64_t number = 0;  // the bits of an int or a real; an entity's number; a symbol; a closure's code
  std::uint64_t part = 0;    // of a closure
  std::uint64_t held = 0;    // how many values follow as its own; a map has two for each entry
  std::string_view text;

  [[nodiscard]] static SavedToken read(ByteReader& in);

  [[nodiscard]] bool is_atom() const { return mark == Mark::declared || mark == Mark::name; }
  [[nodiscard]] bool is_number() const { return mark == Mark::integer || mark == Mark::real; }
};

// The bytes of the next values.
std::string_view take_values(ByteReader& in, std::uint64_t count = 1);

// The first token of each of the values in these bytes.
template <class Visit>
void each_outer_token(std::string_view values, Visit visit) {
  for (ByteReader in(values); in.has_more();) {
    const SavedToken token = SavedToken::read(in);
    take_values(in, token.held);
    visit(token);
  }
}

// All of a `stored` (see rows.hpp) that comes before its value.
struct StoredHead {
  std::uint64_t function = 0;
  std::uint64_t arity = 0;
  std::string_view arguments;  // none for `f(e)` in e's own row
  std::string_view bytes;

  [[nodiscard]] static StoredHead read(ByteReader& in, bool is_in_own_row);
  [[nodiscard]] static StoredHead of(std::string_view bytes, bool is_in_own_row);
};

struct TimerRow {
  std::uint64_t due = 0;
  std::uint64_t function = 0;
  std::uint64_t arity = 0;
  std::string_view arguments;

  [[nodiscard]] static TimerRow read(std::string_view row);
  [[nodiscard]] std::string row() const;
};

}  // namespace ilk
