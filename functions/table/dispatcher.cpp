#include "functions/table/dispatcher.hpp"

#include <utility>

#include "functions/table/table.hpp"

namespace ilk {
namespace {

// A dispatcher that has met this many combinations starts again, so that no table passes 16 MB.
constexpr std::size_t max_cells = std::size_t{1} << 20U;

}  // namespace

Dispatcher::Dispatcher(Table& table, Function& function, std::size_t arity)
    : function(function), arity(arity), positions_(arity), table_(table) {}

void Dispatcher::prepare() {
  if (is_prepared_) return;
  is_prepared_ = true;
  is_hook = table_.is_hook(function.name);
  hook_mask = is_hook ? ~std::uint64_t{0} : 0;
  accepted_tags = function.field ? function.field->type.sure_tags(table_.shapes()) : ~0U;
  has_personal_definitions = false;
  has_inexact_values = function.stores_by_atom.test(arity);
  for (const Atom* ancestor : table_.shapes().of_atom(function.name).ancestry->order()) {
    const Function* source = table_.find(*ancestor);
    if (source == nullptr) continue;
    has_personal_definitions |= source->has_personal.test(arity);
    has_inexact_values |= source != &function && source->stores.test(arity);
    for (const auto& definition : source->shared) {
      if (definition->arity == arity) shared_.push_back(definition.get());
    }
  }
  is_irregular =
      has_personal_definitions || has_inexact_values || (arity != 1 && function.stores.test(arity));
  // A hook goes on past a constant, which the VM's quick paths would take for the answer.
  is_irregular |= is_hook && std::ranges::any_of(shared_, [](const Definition* d) { return !d->body.code; });

  only = shared_.size() == 1 && shared_.front()->body.code && !is_irregular ? shared_.front() : nullptr;
  only_entry = only != nullptr ? only->body.entry : nullptr;

  // Each definition is listed under its first atom at a position; the others need only be known there.
  for (const Definition* definition : shared_) {
    std::size_t listed_at = 0;
    for (const Term& term : definition->terms) {
      if (term.position == 0) continue;
      auto& listed = positions_[term.position - 1].by_atom[term.atom()];
      if (term.position != listed_at) listed.push_back(definition);
      listed_at = term.position;
    }
  }
}

std::uint32_t Dispatcher::classify(std::size_t index, ShapeId shape, const Ancestry& ancestry) {
  if (const std::uint32_t known = class_of_.at(index).get(shape); known != 0) return known;
  Position& position = positions_[index];
  std::vector<const Atom*> asked_for;
  std::vector<const std::vector<const Definition*>*> candidates;
  for (const Atom* atom : ancestry.order()) {
    if (const auto found = position.by_atom.find(atom); found != position.by_atom.end()) {
      asked_for.push_back(atom);
      candidates.push_back(&found->second);
    }
  }
  const auto [entry, is_new] =
      position.classes.try_emplace(std::move(asked_for), position.classes.size() + 1);
  if (is_new) position.candidates.push_back(std::move(candidates));
  if (arity != 1) class_of_.at(index).at(shape) = entry->second;
  return entry->second;
}

Chain Dispatcher::chain_for(const Ranking& ranking, std::span<const std::uint32_t> classes) {
  // Only the position with the fewest candidates is searched, so a function may have any number of
  // definitions.
  const std::array everything{&std::as_const(shared_)};
  std::span<const std::vector<const Definition*>* const> narrowest = everything;
  std::size_t fewest = shared_.size();
  for (std::size_t i = 0; i < arity; ++i) {
    const auto& lists = positions_[i].candidates[classes[i] - 1];
    std::size_t count = 0;
    for (const auto* list : lists) count += list->size();
    if (count < fewest) std::tie(fewest, narrowest) = std::pair(count, std::span(lists));
  }

  std::vector<const Definition*> ranked;
  ranked.reserve(std::min<std::size_t>(fewest, max_arity) + 1);
  for (const auto* list : narrowest) {
    std::ranges::copy_if(*list, std::back_inserter(ranked),
                         [&](const Definition* d) { return ranking.applies(*d); });
  }
  ranking.sort(ranked);
  ranked.push_back(table_.end_of_chain());
  const auto [chain, is_new] = chains_.insert(std::move(ranked));
  if (is_new) table_.note_chain(chain->size());
  return chain->data();
}

Chain Dispatcher::fill(Args arguments) {
  prepare();
  if (cell_count_ > max_cells) clear_cells();
  const Ranking ranking(table_.shapes(), function.name, arguments);
  std::array<std::uint32_t, max_arity> classes{};
  for (std::size_t i = 0; i < arity; ++i) {
    classes[i] = classify(i, arguments[i].shape(), ranking.ancestry(i + 1));
  }
  Cell* cell = &root_;
  for (std::size_t i = 0; i < arity; ++i) {
    Cell::Branch& branch = cell->branch;
    if (classes[i] >= branch.size) {
      const std::size_t size = std::max<std::size_t>(classes[i] + 1, branch.size * 2);
      Cell* grown = rows_.emplace_back(std::make_unique<Cell[]>(size)).get();
      std::copy_n(branch.cells, branch.size, grown);
      branch = {grown, size};
      cell_count_ += size;
    }
    cell = branch.cells + classes[i];
  }
  if (cell->target.chain == nullptr) {
    const Chain chain = chain_for(ranking, classes);
    cell->target = {*chain, chain};
  }
  if (arity == 1) static_cast<Target&>(entries_.at(arguments[0].shape())) = cell->target;
  return cell->target.chain;
}

void Dispatcher::clear_cells() {
  root_ = {};
  rows_.clear();
  cell_count_ = 0;
}

void Dispatcher::invalidate() {
  accepted_tags = 0;
  if (!is_prepared_) return;
  is_prepared_ = false;
  shared_.clear();
  clear_cells();
  for (Entry& entry : entries_) static_cast<Target&>(entry) = {};
  for (Position& position : positions_) position = {};
  class_of_ = {};
}

void Dispatcher::free_chains() {
  invalidate();
  chains_.clear();
}

}  // namespace ilk
