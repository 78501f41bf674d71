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
  // The chain's first definition is kept beside it, since most calls need no other.
  struct Target {
    const Definition* best;
    Chain chain;
  };
  struct alignas(32) ForShape : Target {
    Value* column;  // by row; only entities' shapes have one
  };

  Dispatcher(Table& table, Function& function, std::size_t arity);

  // These are empty until `chain` has been asked for those shapes.
  [[nodiscard]] const ForShape& for_shape(ShapeId shape) const { return by_shape_.get(shape); }
  [[nodiscard, gnu::always_inline]] Target cached(const Value* arguments, std::size_t count) const {
    const Cell* cell = &root_;
#pragma GCC unroll 2
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint32_t its_class = class_of_[i].get(arguments[i].shape_of_likely_reference());
      if (its_class >= cell->branch.size) [[unlikely]] {
        return {};
      }
      cell = cell->branch.cells + its_class;
    }
    return cell->target;
  }

  // The shared definitions that apply. The flags below are up to date once this has been called.
  Chain chain(Args arguments) {
    const Chain found =
        arity == 1 ? for_shape(arguments[0].shape()).chain : cached(arguments.data(), arity).chain;
    return found != nullptr ? found : fill(arguments);
  }

  // The answer to a call with one argument, if that is a stored value or a constant and the tables say so.
  [[nodiscard]] const Value* known_value(const Value& argument) const {
    const ForShape& found = for_shape(argument.shape());
    if (found.column != nullptr && found.column[argument.as_entity()->row].is_set())
      return found.column + argument.as_entity()->row;
    const bool is_constant =
        found.best != nullptr && !is_irregular && found.best->body.kind == Body::Kind::constant;
    return is_constant ? &found.best->body.constant : nullptr;
  }

  void prepare();

  // Definitions that name an entity count if they are of this function or an ancestor. Mostly there is one
  // such.
  [[nodiscard]] bool has_personal_definitions() const { return !personal_sources_.empty(); }
  [[nodiscard]] bool draws_personal_from(const Atom& source) const {
    return personal_sources_.size() == 1 ? personal_sources_.front() == &source
                                         : std::ranges::count(personal_sources_, &source) > 0;
  }

  void set_column(ShapeId shape, Value* column) { by_shape_.at(shape).column = column; }

  // Calls in progress may still hold chains, so these last until `free_chains`.
  void invalidate();
  void free_chains();

  // The same, for one more definition, without reading the others again.
  void include(const Definition& definition);

  Function& function;
  const std::uint32_t arity;
  std::uint32_t accepted_tags = 0;  // a bit for each tag that may be stored with no further check
  std::uint32_t cell_label = 0;  // how the journal lists an assignment to a column; set before there is one
  std::uint32_t generation = 0;  // changes whenever the tables are cleared
  std::uint64_t hook_mask = 0;   // all ones for a hook
  // A function's one definition, if it has just one, and its code. Checking a guess lets the processor run
  // ahead, where following the table's pointers would make it wait.
  const Definition* only = nullptr;
  const Instruction* only_entry = nullptr;

  bool is_hook = false;
  bool is_irregular = false;

  bool inherits_values = false;  // whether an ancestor of the function has been assigned

 private:
  // Before the last position a cell leads to more, by class; after it, to the answer. Empty, it is all zeros.
  union Cell {
    struct Branch {
      Cell* cells;
      std::size_t size;
    } branch;
    Target target;
  };
  struct Position {
    std::unordered_map<const Atom*, std::vector<const Definition*>> by_atom;
    std::map<std::vector<const Atom*>, std::uint32_t> classes;
    std::vector<std::vector<const std::vector<const Definition*>*>> candidates;  // by class
  };

  Chain fill(Args arguments);
  std::uint32_t classify(std::size_t index, ShapeId shape, const Ancestry& ancestry);
  Chain chain_for(const Ranking& ranking, std::span<const std::uint32_t> classes);
  Cell* find_room(std::span<const std::uint32_t> classes);
  void list(const Definition& definition);
  void note_bodies();
  void clear_tables();

  Lookup<ForShape> by_shape_;
  Cell root_{};
  std::array<Lookup<std::uint32_t>, max_arity> class_of_;  // for each position, by shape; zero until known
  std::vector<Position> positions_;

  Table& table_;
  bool is_prepared_ = false;
  std::vector<ShapeId> filled_shapes_;
  std::vector<const Definition*> shared_;
  std::vector<const Atom*> personal_sources_;
  std::vector<std::unique_ptr<Cell[]>> rows_;
  std::set<std::vector<const Definition*>> chains_;
  std::size_t cell_count_ = 0;
  std::unordered_map<std::u32string, Target>
      overflow_;  // by classes, for those that the rows have no room for
};

}  // namespace ilk
