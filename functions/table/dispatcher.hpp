// A Dispatcher answers calls of one function with one number of arguments, from tables filled on demand.
//
//   one argument:   shape -> (the column of stored values, chain)
//   any other:      each position's shape -> class;  class, class, … -> chain
//
// Two shapes are of one class at a position when they have the same atoms, of those that definitions ask
// for there, in the same order. The tables hold only shared definitions. Where anything else may
// rank among those, they give a chain but no `best`, and the Resolver finishes the job.
#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "atoms/sparse_lookup.hpp"
#include "functions/table/candidates.hpp"
#include "functions/table/ranking.hpp"

namespace ilk {

struct Function;
struct StoredTuple;
class TupleSet;
class Table;

class Dispatcher {
 public:
  struct Target {
    const Definition* best;  // the chain's first, if that is the answer to every call with these shapes
    Chain chain;
    bool operator==(const Target&) const = default;
  };
  struct ForShape : Target {
    Value* column;  // by row; only entities' shapes have one
    bool operator==(const ForShape&) const = default;
  };

  // What answers a call: a value, or else `best`, which leads `chain` and is never a constant. With neither,
  // only the Resolver can say, and `chain` is the shared one if that is known.
  struct Choice {
    const Value* value;
    const Definition* best;
    Chain chain;
  };

  Dispatcher(Table& table, Function& function, std::size_t arity);

  // Which definition answers a call is decided in these two, for the VM's loop and for C++ alike: from the
  // tables, where `count` is the arity as the caller knows it, and from a chain that is ranked in full.
  [[nodiscard, gnu::always_inline]] Choice choose(const Value* arguments, std::size_t count) const {
    if (count != 1) return first_of(cached(arguments, count));
    const ForShape& known = for_shape(arguments->shape_of_likely_reference());
    if (known.column != nullptr) [[unlikely]] {
      if (const Value* value = value_of(*arguments->as_entity())) return {value};
    }
    return first_of(known);
  }
  [[nodiscard, gnu::always_inline]] Choice choose(Chain chain) const {
    if (is_hook) [[unlikely]] {
      while (is_constant(*chain)) ++chain;  // a hook runs each definition, and these have nothing to run
    }
    if (*chain == nullptr) __builtin_unreachable();
    return first_of({*chain, chain});
  }

  // The value that `choose` gives for one entity, if it gives one.
  [[nodiscard, gnu::always_inline]] const Value* value_of(const Entity& entity) const {
    const ForShape& known = for_shape(entity.shape);
    const Value* usual = nullptr;
    if (is_constant(known.best)) [[likely]] {
      usual = &known.best->body.constant;
    }
    if (known.column == nullptr) [[unlikely]] {
      return usual;
    }
    const Value* cell = known.column + entity.row;
    if (usual == nullptr) return cell->is_set() ? cell : nullptr;
    // Who has a value and who the default is past guessing, so this is chosen without a branch.
    const auto own = std::bit_cast<std::uintptr_t>(cell);
    const auto other = std::bit_cast<std::uintptr_t>(usual);
    const auto* value =
        std::bit_cast<const Value*>(other ^ ((other ^ own) & -std::uintptr_t{cell->is_set()}));
    if (value == nullptr) __builtin_unreachable();
    return value;
  }

  // The answer to a call with one argument, if the tables say that it needs no code.
  [[nodiscard]] const Value* known_value(const Value& argument) const {
    return is_plain_ ? nullptr : choose(&argument, 1).value;
  }

  // For any arity but one. Empty until `chain` has been asked for such shapes.
  [[nodiscard, gnu::always_inline]] Target cached(const Value* arguments, std::size_t count) const {
    const Cell* cell = &root_;
#pragma GCC unroll 2
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint32_t its_class = class_of(i).get(arguments[i].shape_of_likely_reference());
      if (its_class >= cell->branch.size) [[unlikely]] {
        return {};
      }
      cell = cell->branch.cells + its_class;
    }
    return cell->target;
  }

  // Its Target is empty until `chain` has been asked for that shape.
  [[nodiscard]] const ForShape& for_shape(ShapeId shape) const { return by_shape_.get(shape); }

  // The shared definitions that apply. The flags below are up to date once this has been called.
  Chain chain(Args arguments) {
    const Chain found =
        arity == 1 ? for_shape(arguments[0].shape()).chain : cached(arguments.data(), arity).chain;
    return found != nullptr ? found : fill(arguments);
  }

  void prepare();

  // Definitions that name an entity count if they are of this function or an ancestor. Mostly there is one
  // such.
  [[nodiscard]] bool has_personal_definitions() const { return !personal_sources_.empty(); }
  [[nodiscard]] bool draws_personal_from(const Atom& source) const {
    return personal_sources_.size() == 1 ? personal_sources_.front() == &source
                                         : std::ranges::count(personal_sources_, &source) > 0;
  }

  [[nodiscard]] bool accepts(Tag tag) const {
    return (accepted_tags >> static_cast<unsigned>(tag) & 1U) != 0;
  }

  // Whether only built-in definitions can apply to a call that starts with such a plain value.
  [[nodiscard]] bool is_built_in_for(Tag tag) const {
    return (built_in_tags_ >> static_cast<unsigned>(tag) & 1U) != 0;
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

  TupleSet* tuples = nullptr;       // once any has been stored that no column holds
  StoredTuple* alone = nullptr;     // the only one, with no arguments; it may be unset
  Formula formula = Formula::none;  // that the call works out for numbers, if nothing else applies to any

  bool is_hook = false;

  // Whether shapes alone may not settle a call, for any of three causes:
  //   - a definition of this function or of an ancestor names an entity (`has_personal_definitions`);
  //   - an ancestor of the function has been assigned (`inherits_values`);
  //   - it has been assigned for a tuple that no column holds: with an atom in it, or of another arity
  //   than 1.
  // It changes only while the tables are empty, so no Target has a `best` while it is set.
  bool is_irregular = false;
  bool inherits_values = false;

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
    Candidates by_atom;
    std::map<std::vector<const Atom*>, std::uint32_t> classes;
    std::vector<std::vector<Candidates::Run>> candidates;  // by class
  };
  using Classes = SparseLookup<std::uint32_t>;  // by shape; zero until known

  // Few calls have more arguments, and there is a dispatcher for every verb and trigger.
  static constexpr std::size_t usual_positions = 4;

  [[nodiscard, gnu::always_inline]] Classes& class_of(std::size_t index) const {
    return index < usual_positions ? usual_classes_[index] : further_classes_[index - usual_positions];
  }

  [[nodiscard, gnu::always_inline]] static bool is_constant(const Definition* definition) {
    return definition != nullptr && definition->body.kind == Body::Kind::constant;
  }
  [[nodiscard, gnu::always_inline]] static Choice first_of(Target target) {
    if (is_constant(target.best)) return {&target.best->body.constant};
    return {nullptr, target.best, target.chain};
  }

  Chain fill(Args arguments);
  Chain rank_plainly(const Ranking& ranking);
  Chain keep(std::vector<const Definition*> ranked);
  std::uint32_t classify(std::size_t index, ShapeId shape, const Ancestry& ancestry);
  Chain chain_for(const Ranking& ranking, std::span<const std::uint32_t> classes);
  Cell* find_room(std::span<const std::uint32_t> classes);
  void list(const Definition& definition);
  void note_bodies();
  void note_built_ins();
  void clear_tables();

  std::uint32_t built_in_tags_ = 0;
  SparseLookup<ForShape> by_shape_;
  Cell root_{};
  mutable std::array<Classes, usual_positions> usual_classes_;
  std::unique_ptr<Classes[]> further_classes_;
  std::vector<Position> positions_;

  Table& table_;
  bool is_prepared_ = false;
  bool is_plain_ = false;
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
