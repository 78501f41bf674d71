#include "functions/table/dispatcher.hpp"

#include <utility>

#include "functions/table/table.hpp"

namespace ilk {
namespace {

// Rows grow with the product of the classes, so they stop at 16 MB, and further combinations are hashed one
// by one. Past as many again of those, the hash starts afresh.
constexpr std::size_t max_cells = std::size_t{1} << 20U;
constexpr std::size_t max_overflow = std::size_t{1} << 18U;

constexpr std::size_t steps_a_fill = 40;

}  // namespace

Dispatcher::Dispatcher(Table& table, Function& function, std::size_t arity)
    : function(function), arity(arity), positions_(arity), table_(table) {
  if (arity > usual_positions) further_classes_ = std::make_unique<Classes[]>(arity - usual_positions);
}

void Dispatcher::prepare() {
  if (is_prepared_) return;
  is_prepared_ = true;
  assert(root_.branch.cells == nullptr && filled_shapes_.empty() &&
         "the flags change only with empty tables");
  is_plain_ = table_.is_plain();
  is_hook = table_.is_hook(function.name);
  hook_mask = is_hook ? ~std::uint64_t{0} : 0;
  accepted_tags = function.field ? function.field->type.sure_tags(table_.shapes()) : ~0U;
  if (function.rules.check_value) accepted_tags = 0;
  personal_sources_.clear();
  inherits_values = false;
  for (const Atom* ancestor : table_.shapes().hierarchy().ancestry(function.name).order()) {
    const Function* source = table_.find(*ancestor);
    if (source == nullptr) continue;
    if (source->has_personal.test(arity)) personal_sources_.push_back(ancestor);
    inherits_values |= source != &function && source->stores.test(arity);
    for (const auto& definition : source->shared) {
      if (definition->arity == arity) list(*definition);
    }
  }
  is_irregular = has_personal_definitions() || inherits_values ||
                 (arity == 1 ? function.stores_by_atom : function.stores).test(arity);
  note_bodies();
}

// A definition is listed under its first atom at each position; the others need only be known there.
void Dispatcher::list(const Definition& definition) {
  shared_.push_back(&definition);
  std::size_t listed_at = 0;
  for (const Term& term : definition.terms) {
    if (term.position == 0) continue;
    Candidates& by_atom = positions_[term.position - 1].by_atom;
    term.position != listed_at ? by_atom.list(*term.atom(), shared_.size() - 1)
                               : by_atom.mention(*term.atom());
    listed_at = term.position;
  }
}

void Dispatcher::note_bodies() {
  only = shared_.size() == 1 && shared_.front()->body.code() != nullptr ? shared_.front() : nullptr;
  only_entry = only != nullptr ? only->body.entry : nullptr;
  note_built_ins();
}

void Dispatcher::note_built_ins() {
  built_in_tags_ = 0;
  formula = Formula::none;
  if (is_irregular || is_plain_ || is_hook || shared_.empty() || shared_.front()->body.native() == nullptr)
    return;
  std::uint32_t tags = ~0U;
  for (const Definition* definition : shared_) {
    if (const Native* native = definition->body.native(); native != nullptr) {
      formula = std::max(formula, native->formula);
      continue;
    }
    for (const Tag tag : {Tag::integer, Tag::real, Tag::text, Tag::list, Tag::map}) {
      const Ancestry& ancestry = *table_.shapes()[static_cast<ShapeId>(tag)].ancestry;
      const auto holds = [&](const Term& term) {
        return term.position != 1 || ancestry.contains(term.atom());
      };
      if (std::ranges::all_of(definition->terms, holds)) tags &= ~(1U << static_cast<unsigned>(tag));
    }
  }
  built_in_tags_ = tags;
  if (!is_built_in_for(Tag::integer) || !is_built_in_for(Tag::real)) formula = Formula::none;
}

void Dispatcher::include(const Definition& definition) {
  if (!is_prepared_) return;
  clear_tables();
  list(definition);
  note_bodies();
}

std::uint32_t Dispatcher::classify(std::size_t index, ShapeId shape, const Ancestry& ancestry) {
  if (const std::uint32_t known = class_of(index).get(shape); known != 0) return known;
  Position& position = positions_[index];
  std::vector<const Atom*> asked_for;
  std::vector<Candidates::Run> candidates;
  for (const Atom* atom : ancestry.order()) {
    if (const auto run = position.by_atom.under(*atom)) {
      asked_for.push_back(atom);
      candidates.push_back(*run);
    }
  }
  const auto [entry, is_new] =
      position.classes.try_emplace(std::move(asked_for), position.classes.size() + 1);
  if (is_new) position.candidates.push_back(std::move(candidates));
  if (arity != 1) class_of(index).at(shape) = entry->second;
  return entry->second;
}

Chain Dispatcher::chain_for(const Ranking& ranking, std::span<const std::uint32_t> classes) {
  // Only the position with the fewest candidates is searched, so a function may have any number of
  // definitions.
  const std::vector<Candidates::Run>* narrowest = nullptr;
  std::size_t fewest = shared_.size();
  for (std::size_t i = 0; i < arity; ++i) {
    const auto& runs = positions_[i].candidates[classes[i] - 1];
    std::size_t count = 0;
    for (const Candidates::Run run : runs) count += run.size();
    if (count < fewest) std::tie(fewest, narrowest) = std::pair(count, &runs);
  }

  std::vector<const Definition*> ranked;
  ranked.reserve(std::min<std::size_t>(fewest, max_arity) + 1);
  const auto consider = [&](const Definition* definition) {
    if (ranking.applies(*definition)) ranked.push_back(definition);
  };
  if (narrowest == nullptr) {
    std::ranges::for_each(shared_, consider);
  } else {
    for (const Candidates::Run run : *narrowest) {
      for (const Candidates::Listed& listed : run) consider(shared_[listed.definition]);
    }
  }
  ranking.sort(ranked);
  table_.budget().note_steps(steps_a_fill + fewest + ranked.size() * std::bit_width(ranked.size()));
  return keep(std::move(ranked));
}

Chain Dispatcher::rank_plainly(const Ranking& ranking) {
  std::vector<const Definition*> ranked;
  for (const Atom* ancestor : ranking.ancestry(0).order()) {
    const Function* source = table_.find(*ancestor);
    if (source == nullptr) continue;
    for (const auto& definition : source->shared) {
      if (ranking.applies(*definition)) ranked.push_back(definition.get());
    }
  }
  ranking.sort(ranked);
  return keep(std::move(ranked));
}

Chain Dispatcher::keep(std::vector<const Definition*> ranked) {
  ranked.push_back(table_.end_of_chain());
  const auto [chain, is_new] = chains_.insert(std::move(ranked));
  if (is_new) table_.note_chain(chain->size());
  return chain->data();
}

// The cell for these classes, or null if the rows may not grow.
Dispatcher::Cell* Dispatcher::find_room(std::span<const std::uint32_t> classes) {
  Cell* cell = &root_;
  for (const std::uint32_t its_class : classes) {
    Cell::Branch& branch = cell->branch;
    if (its_class >= branch.size) {
      const std::size_t size = std::max<std::size_t>(its_class + 1, branch.size * 2);
      if (cell_count_ + size > max_cells) return nullptr;
      Cell* grown = rows_.emplace_back(std::make_unique<Cell[]>(size)).get();
      std::copy_n(branch.cells, branch.size, grown);
      branch = {grown, size};
      cell_count_ += size;
    }
    cell = branch.cells + its_class;
  }
  return cell;
}

Chain Dispatcher::fill(Args arguments) {
  prepare();
  const Ranking ranking(table_, function.name, arguments);
  if (is_plain_) return rank_plainly(ranking);
  std::array<std::uint32_t, max_arity> room{};
  const std::span classes(room.data(), arity);
  for (std::size_t i = 0; i < arity; ++i)
    classes[i] = classify(i, arguments[i].shape(), ranking.ancestry(i + 1));

  if (overflow_.size() == max_overflow) overflow_.clear();
  Cell* cell = find_room(classes);
  Target& target = cell != nullptr ? cell->target : overflow_[{classes.begin(), classes.end()}];
  if (target.chain == nullptr) {
    const Chain chain = chain_for(ranking, classes);
    const bool is_settled = !is_irregular && !(is_hook && is_constant(*chain));
    target = {is_settled ? *chain : nullptr, chain};
  }
  if (arity == 1) {
    static_cast<Target&>(by_shape_.at(arguments[0].shape())) = target;
    filled_shapes_.push_back(arguments[0].shape());
  }
  return target.chain;
}

void Dispatcher::clear_tables() {
  ++generation;
  root_ = {};
  rows_.clear();
  cell_count_ = 0;
  overflow_ = {};
  for (std::size_t i = 0; i < arity; ++i) class_of(i) = {};
  for (const ShapeId shape : filled_shapes_) static_cast<Target&>(by_shape_.at(shape)) = {};
  filled_shapes_.clear();
  for (Position& position : positions_) {
    position.classes.clear();
    position.candidates.clear();
  }
}

void Dispatcher::invalidate() {
  accepted_tags = built_in_tags_ = 0;
  formula = Formula::none;
  if (!std::exchange(is_prepared_, false)) return;
  clear_tables();
  shared_.clear();
  for (Position& position : positions_) position = {};
}

void Dispatcher::free_chains() {
  invalidate();
  chains_.clear();
}

}  // namespace ilk
