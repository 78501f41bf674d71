#include "world/store/tokens.hpp"

namespace ilk {

SavedToken SavedToken::read(ByteReader& in) {
  const auto mark = static_cast<Mark>(in.number());
  switch (mark) {
    case Mark::nil:
    case Mark::no:
    case Mark::yes: return {mark};
    case Mark::integer: {
      const std::uint64_t bits = in.number();
      return {mark, (bits & 1U) != 0 ? ~(bits >> 1U) : bits >> 1U};
    }
    case Mark::real: return {mark, in.word()};
    case Mark::text: return {.mark = mark, .text = in.text()};
    case Mark::entity:
    case Mark::declared:
    case Mark::name: return {mark, in.number()};
    case Mark::list: return {.mark = mark, .held = in.number()};
    case Mark::map: return {.mark = mark, .held = in.number() * 2};
    case Mark::closure: return {mark, in.number(), in.number(), in.number()};
  }
  throw Damage("a value is of no known kind");
}

std::string_view take_values(ByteReader& in, std::uint64_t count) {
  const std::string_view start = in.rest();
  for (; count > 0; --count) count += SavedToken::read(in).held;
  return in.since(start);
}

StoredHead StoredHead::read(ByteReader& in, bool is_in_own_row) {
  const std::string_view start = in.rest();
  StoredHead head{in.number(), in.number() >> arity_shift};
  head.arguments = take_values(in, is_in_own_row && head.arity == 1 ? 0 : head.arity);
  head.bytes = in.since(start);
  return head;
}

StoredHead StoredHead::of(std::string_view bytes, bool is_in_own_row) {
  ByteReader in(bytes);
  return read(in, is_in_own_row);
}

TimerRow TimerRow::read(std::string_view row) {
  ByteReader in(row);
  return {in.number(), in.number(), in.number(), in.rest()};
}

std::string TimerRow::row() const {
  std::string out;
  for (const std::uint64_t number : {due, function, arity}) put_number(out, number);
  return out.append(arguments);
}

}  // namespace ilk
