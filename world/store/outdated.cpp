#include "world/store/outdated.hpp"

#include <charconv>

namespace ilk {

std::set<std::uint64_t> destroyed_numbers_in(std::string_view code, Entities& entities) {
  std::set<std::uint64_t> numbers;
  for (std::size_t at = code.find('#'); at != std::string_view::npos; at = code.find('#', at + 1)) {
    std::uint64_t number = 0;
    std::from_chars(code.data() + at + 1, code.data() + code.size(), number);
    if (number != 0 && number < entities.next_number() && entities.find(number) == nullptr)
      numbers.insert(number);
  }
  return numbers;
}

bool fits_field(Runtime& runtime, std::span<const Term> pattern) {
  const Field* field = runtime.table.field(*pattern.front().atom());
  return field == nullptr || field->arity() != pattern.back().position ||
         std::ranges::all_of(pattern, [&](const Term& term) {
           const Value value = term.value();
           return !term.is_entity() ||
                  (value.is_entity() && field->is_owner(ancestry_of(runtime.shapes, value), term.position));
         });
}

}  // namespace ilk
