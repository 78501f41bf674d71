#include "functions/table/dispatcher.hpp"

#include <utility>

#include "functions/table/table.hpp"

namespace ilk {
namespace {

// A dispatcher that has met this many combinations starts again, so that no table passes 16 MB.
constexpr std::size_t max_cells = std::size_t{1} << 21U;

}  // namespace

Dispatcher::Dispatcher(Table& table, Function& function, std::size_t arity)
    : function(function), arity(arity), positions_(arity), table_(table) {}

void Dispatcher::prepare() {
  if (is_prepared_) return;
  is_prepared_ = true;
  is_hook = table_.is_hook(function.name);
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

const std::vector<const Definition*>& Dispatcher::shared_definitions() {
  prepare();
  return shared_;
}

std::uint32_t Dispatcher::classify(Position& position, ShapeId shape, const Ancestry& ancestry) {
  if (const std::uint32_t known = position.class_of.get(shape); known != 0) return known;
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
  if (arity != 1) position.class_of.at(shape) = entry->second;
  return entry->second;
}

Dispatcher::Node& Dispatcher::leaf_for(const Ranking& ranking, std::span<const std::uint32_t> classes) {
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
  const auto [leaf, is_new] = leaves_.try_emplace(std::move(ranked));
  if (is_new) table_.note_chain(leaf->first.size());
  leaf->second.chain = leaf->first.data();
  return leaf->second;
}

Chain Dispatcher::fill(Args arguments) {
  prepare();
  if (cell_count_ > max_cells) clear_cells();
  const Ranking ranking(table_.shapes(), function.name, arguments);
  std::array<std::uint32_t, max_arity> classes{};
  for (std::size_t i = 0; i < arity; ++i) {
    classes[i] = classify(positions_[i], arguments[i].shape(), ranking.ancestry(i + 1));
  }
  if (arity == 0) return root_.chain = leaf_for(ranking, classes).chain;

  Node* node = &root_;
  for (std::size_t i = 0; i < arity; ++i) {
    const std::size_t size_before = node->below.size();
    Node*& below = node->below.at(classes[i]);
    cell_count_ += node->below.size() - size_before;
    if (below == nullptr) {
      below = i + 1 == arity ? &leaf_for(ranking, classes)
                             : branches_.emplace_back(std::make_unique<Node>()).get();
    }
    node = below;
  }
  if (arity == 1) entries_.at(arguments[0].shape()).chain = node->chain;
  return node->chain;
}

void Dispatcher::clear_cells() {
  root_ = {};
  branches_.clear();
  cell_count_ = 0;
}

void Dispatcher::invalidate() {
  accepted_tags = 0;
  if (!is_prepared_) return;
  is_prepared_ = false;
  shared_.clear();
  clear_cells();
  for (Entry& entry : entries_) entry.chain = nullptr;
  for (Position& position : positions_) position = {};
}

void Dispatcher::free_chains() {
  invalidate();
  leaves_.clear();
}

}  // namespace ilk
