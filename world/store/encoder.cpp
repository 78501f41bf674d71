#include <algorithm>

#include "world/store/codec.hpp"

namespace ilk {

Heading Encoder::heading(std::span<Atom* const> kinds, std::span<Atom* const> aspects) {
  kinds_.clear();
  for (const Atom* kind : kinds) put_number(kinds_, symbols_.of(*kind));
  sorted_.clear();
  for (const Atom* aspect : aspects) sorted_.push_back(symbols_.of(*aspect));
  std::ranges::sort(sorted_);
  aspects_.clear();
  for (const std::uint64_t symbol : sorted_) put_number(aspects_, symbol);
  return {.kinds = kinds_, .aspects = aspects_};
}

std::string Encoder::tuple_key(const Atom& function, Args arguments) {
  std::string key;
  put_number(key, symbols_.of(function));
  for (const Value& argument : arguments) {
    // Whether an atom is declared may change, and its key must not.
    argument.is_atom() ? put_number(key += static_cast<char>(Mark::name), symbols_.of(*argument.as_atom()))
                       : put_value(key, argument);
  }
  return key;
}

void Encoder::put_tuple(Rows& rows, const Atom& function, Args arguments, const Value* value) {
  if (value == nullptr) return rows.erase(tuple_key(function, arguments));
  row_.clear();
  put_stored(row_, function, arguments, *value, false);
  rows.put(tuple_key(function, arguments), row_);
}

std::string_view Encoder::timer_row(WorldTime due, const Atom& function, Args arguments) {
  row_.clear();
  put_number(row_, due);
  put_number(row_, symbols_.of(function));
  put_number(row_, arguments.size());
  for (const Value& argument : arguments) put_value(row_, argument);
  return row_;
}

void Encoder::put_head(std::string& out, const Atom& function, Args arguments, bool is_in_own_row) {
  put_number(out, symbols_.of(function));
  put_number(out, arguments.size() << arity_shift);
  if (is_in_own_row && arguments.size() == 1) return;
  for (const Value& argument : arguments) put_value(out, argument);
}

void Encoder::put_stored(std::string& out, const Atom& function, Args arguments, const Value& value,
                         bool is_in_own_row) {
  put_head(out, function, arguments, is_in_own_row);
  put_value(out, value);
}

void Encoder::put_value(std::string& out, const Value& value) {
  const auto mark = [&out](Mark first) -> std::string& { return out += static_cast<char>(first); };
  switch (value.tag()) {
    case Tag::unset:
    case Tag::nil: mark(Mark::nil); return;
    case Tag::no: mark(Mark::no); return;
    case Tag::yes: mark(Mark::yes); return;
    case Tag::integer: {
      // The sign goes last, so that small negative numbers are short too.
      const auto bits = static_cast<std::uint64_t>(value.as_int());
      return put_number(mark(Mark::integer), value.as_int() < 0 ? ~(bits << 1U) : bits << 1U);
    }
    case Tag::real: return put_word(mark(Mark::real), std::bit_cast<std::uint64_t>(value.as_real()));
    case Tag::text: return put_text(mark(Mark::text), value.as_string());
    case Tag::entity: return put_number(mark(Mark::entity), value.number());
    case Tag::atom:
      return put_number(mark(value.as_atom()->is_declared() ? Mark::declared : Mark::name),
                        symbols_.of(*value.as_atom()));
    case Tag::list:
      put_number(mark(Mark::list), value.as_list().size());
      for (const Value& item : value.as_list()) put_value(out, item);
      return;
    case Tag::function:
      put_number(mark(Mark::closure), code_.number_of(value.as_closure().piece()));
      put_number(out, value.as_closure().piece().part);
      put_number(out, value.as_closure().values().size());
      for (const Value& item : value.as_closure().values()) put_value(out, item);
      return;
    case Tag::map:
      put_number(mark(Mark::map), value.as_map().size());
      for (const auto& [key, item] : value.as_map()) {
        put_value(out, key);
        put_value(out, item);
      }
      return;
  }
}

}  // namespace ilk
