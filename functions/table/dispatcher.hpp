// A Dispatcher answers calls of one function with one number of arguments, from tables filled on demand.
//
//   one argument:   shape -> (the column of stored values, chain)
//   any other:      each position's shape -> class;  class, class, … -> chain
//
// Two shapes are of one class at a position when they have the same atoms, of those that definitions ask
// for there, in the same order. Definitions and values that name an entity never enter these tables:
// the Resolver adds them, for a dispatcher that `is_irregular`.
#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "atoms/lookup.hpp"
#include "functions/table/ranking.hpp"

namespace ilk {

struct Function;
class Table;

class Dispatcher {
 public:
  struct Entry {
    Value* column;  // by row; only entities' shapes have one
    Chain chain;
  };

  Dispatcher(Table& table, Function& function, std::size_t arity);

  // These give no chain until `fill` has.
  [[nodiscard]] Entry entry(ShapeId shape) const { return entries_.get(shape); }
  [[nodiscard, gnu::always_inline]] Chain cached(const Value* arguments, std::size_t count) const {
    const void* cell = root_;
    for (std::size_t i = 0; i < count && cell != nullptr; ++i) {
      cell = static_cast<const Node*>(cell)->get(class_of_[i].get(arguments[i].shape()));
    }
    return static_cast<Chain>(cell);
  }

  // The shared definitions that apply. The flags below are up to date once this has been called.
  Chain chain(Args arguments) {
    const Chain found = arity == 1 ? entry(arguments[0].shape()).chain : cached(arguments.data(), arity);
    return found != nullptr ? found : fill(arguments);
  }

  // Every definition with this arity, of the function or an ancestor, that names no entity.
  const std::vector<const Definition*>& shared_definitions();
  void prepare();

  void set_column(ShapeId shape, Value* column) { entries_.at(shape).column = column; }

  // Calls in progress may still hold chains, so these last until `free_chains`.
  void invalidate();
  void free_chains();

  [[nodiscard]] std::size_t cell_count() const { return cell_count_; }

  Function& function;
  const std::uint32_t arity;
  std::uint32_t accepted_tags = 0;  // a bit for each tag that may be stored with no further check
  std::uint32_t cell_label = 0;  // how the journal lists an assignment to a column; set before there is one
  std::uint64_t hook_mask = 0;   // all ones for a hook
  bool is_hook = false;
  bool is_irregular = false;
  bool has_personal_definitions = false;
  bool has_inexact_values = false;  // whether a value stored for another tuple might answer a call

 private:
  // By class: the next position's Node, or after the last position a Chain.
  using Node = Lookup<const void*>;
  struct Position {
    std::unordered_map<const Atom*, std::vector<const Definition*>> by_atom;
    std::map<std::vector<const Atom*>, std::uint32_t> classes;
    std::vector<std::vector<const std::vector<const Definition*>*>> candidates;  // by class
  };

  Chain fill(Args arguments);
  std::uint32_t classify(std::size_t index, ShapeId shape, const Ancestry& ancestry);
  Chain chain_for(const Ranking& ranking, std::span<const std::uint32_t> classes);
  void clear_cells();

  Lookup<Entry> entries_;
  const void* root_ = nullptr;
  std::array<Lookup<std::uint32_t>, max_arity> class_of_;  // for each position, by shape; zero until known
  std::vector<Position> positions_;

  Table& table_;
  bool is_prepared_ = false;
  std::vector<const Definition*> shared_;
  std::vector<std::unique_ptr<Node>> branches_;
  std::set<std::vector<const Definition*>> chains_;
  std::size_t cell_count_ = 0;
};

}  // namespace ilk
