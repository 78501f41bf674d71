#include "functions/table/ranking.hpp"

#include <algorithm>

#include "functions/table/table.hpp"

namespace ilk {

// One position's terms by ascending place, and after them `absent`, so that running out first loses.
struct Ranking::Places {
  struct Placed {
    std::uint32_t place;
    const Term* term;
  };
  std::array<Placed, max_conjunction + 1> sorted;
};

Ranking::Ranking(const Table& table, Atom& function, Args arguments) : table_(table), arguments_(arguments) {
  Shapes& shapes = table.shapes();
  assert(arguments.size() <= max_arity && "a dispatcher is refused for a longer call");
  ancestries_[0] = &shapes.hierarchy().ancestry(function);
  for (std::size_t i = 0; i < arguments.size(); ++i) ancestries_[i + 1] = &ancestry_of(shapes, arguments[i]);
}

[[gnu::always_inline]] inline std::uint32_t Ranking::place_of(const Term& term) const {
  if (term.is_argument) return 0;
  if (term.is_entity()) {
    const Value& argument = arguments_[term.position - 1];
    if (argument.is_entity() && argument.number() == term.number) return 0;
    return table_.is_copy_for(term, argument) ? 1 : Ancestry::absent;
  }
  const std::uint32_t place = ancestries_[term.position]->place_of(term.atom());
  return place == Ancestry::absent ? place : place + 2;
}

bool Ranking::applies(const Definition& definition) const {
  return !definition.is_dropped && fits(definition);
}

bool Ranking::fits(const Definition& definition) const {
  if (definition.arity != arguments_.size()) return false;
  // From the end, where a room's exits differ.
  const std::span<const Term> terms = definition.terms;
  for (std::size_t i = terms.size(); i-- > 0;) {
    if (place_of(terms[i]) == Ancestry::absent) return false;
  }
  return true;
}

Ranking::Places Ranking::take_places(std::span<const Term>& terms) const {
  Places places;
  std::size_t count = 0;
  for (const std::size_t position = terms.front().position;
       !terms.empty() && terms.front().position == position; terms = terms.subspan(1)) {
    if (terms.front().is_guard) continue;
    const Places::Placed placed{place_of(terms.front()), &terms.front()};
    std::size_t at = count++;
    for (; at > 0 && places.sorted[at - 1].place > placed.place; --at)
      places.sorted[at] = places.sorted[at - 1];
    places.sorted[at] = placed;
  }
  places.sorted[count] = {Ancestry::absent, nullptr};
  return places;
}

Ranking::Verdict Ranking::judge(const Definition& first, const Definition& second) const {
  using Reason = Verdict::Reason;
  if (first.is_default != second.is_default) return {second.is_default, Reason::field_default};
  std::span<const Term> first_terms = first.terms;
  std::span<const Term> second_terms = second.terms;
  for (std::size_t position = 0; !first_terms.empty(); ++position) {
    const Places mine = take_places(first_terms);
    const Places theirs = take_places(second_terms);
    for (std::size_t i = 0; mine.sorted[i].term != nullptr || theirs.sorted[i].term != nullptr; ++i) {
      if (mine.sorted[i].place == theirs.sorted[i].place) continue;
      const bool first_wins = mine.sorted[i].place < theirs.sorted[i].place;
      const Term* winner = (first_wins ? mine : theirs).sorted[i].term;
      const Term* loser = (first_wins ? theirs : mine).sorted[i].term;
      return {first_wins, loser == nullptr ? Reason::conjunction : Reason::position, position, winner, loser};
    }
  }
  if (first.is_stored != second.is_stored) return {first.is_stored, Reason::stored};
  if (first.package != second.package) return {first.package > second.package, Reason::package};
  if (first.is_also || second.is_also) {
    return {first.is_also != second.is_also ? first.is_also : first.sequence > second.sequence, Reason::also};
  }
  return {first.sequence < second.sequence, Reason::file_order};
}

void Ranking::sort(std::vector<const Definition*>& definitions) const {
  std::ranges::sort(definitions,
                    [&](const Definition* a, const Definition* b) { return judge(*a, *b).first_wins; });
}

}  // namespace ilk
