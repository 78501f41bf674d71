#include "functions/table/definition.hpp"

#include <algorithm>

#include "functions/table/routine.hpp"
#include "functions/value/show.hpp"

namespace ilk {

const Term* Definition::anchor() const {
  const auto found = std::ranges::find_if(terms, &Term::is_entity);
  return found == terms.end() ? nullptr : &*found;
}

bool Definition::has_pattern(std::span<const Term> other) const {
  return std::ranges::count(terms, other.back()) > 0 &&
         std::is_permutation(terms.begin(), terms.end(), other.begin(), other.end());
}

std::string Definition::pattern_text(bool with_names) const {
  if (body.code() != nullptr && body.code()->routine != nullptr && this == &body.code()->routine->definition)
    return std::string(body.code()->routine->heading());
  std::string text = "<";
  const Term* previous = nullptr;
  for (const Term& term : terms) {
    if (term.is_guard) continue;
    if (previous != nullptr && previous->position == term.position) {
      text += '&';
    } else {
      if (previous != nullptr) text += ' ';
      const bool is_named =
          with_names && body.code() != nullptr && !body.code()->parameters[term.position].empty();
      if (is_named) text += body.code()->parameters[term.position] + ':';
    }
    text += term.is_entity() ? to_source(term.value()) : term.atom()->name;
    previous = &term;
  }
  return text + ">";
}

}  // namespace ilk
