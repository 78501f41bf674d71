// The table of functions: every definition of a world, and the dispatchers that cache their ranking.
//
//   atom   -> Function            its definitions, its field if it is one, a dispatcher for each arity
//   entity -> [definition]        those whose pattern names it first
#pragma once

#include <bitset>
#include <optional>

#include "functions/table/dispatcher.hpp"
#include "functions/table/field.hpp"
#include "functions/table/routine.hpp"

namespace ilk {

class Watcher;

struct Function {
  using Arities = std::bitset<max_arity + 1>;

  Atom& name;
  std::optional<Field> field;
  std::vector<std::unique_ptr<Definition>> shared;  // each in the order of defining
  std::vector<std::unique_ptr<Definition>> personal;
  std::vector<std::unique_ptr<Dispatcher>> dispatchers;  // by arity

  // Once set these stay set: they only say where dispatch need not look.
  Arities has_personal;
  Arities stores;          // a value has been assigned
  Arities stores_by_atom;  // for a tuple with an atom, an int or a text in it

  // For the few built-ins that are not like other functions.
  struct Rules {
    std::string instead_of_assigning;  // if set, why it cannot be assigned
    std::function<void(Entity&, const Value&)>
        initialize;                                 // gives a new entity its first value, as of `location`
    std::function<void(const Value&)> check_value;  // refuses a bad constant or assigned value
    bool is_sealed = false;                         // no world may define or forget it
    bool is_copied = true;                          // by `copy`, with an entity
    bool waits = false;                             // it must be called with `await`
  };
  Rules rules;

  [[nodiscard]] std::vector<const Definition*> definitions() const;
};

class Table {
 public:
  struct Personal {
    const Atom* function;
    Definition* definition;
  };

  // It only keeps the budget, so that may be made after it.
  Table(Shapes& shapes, Budget& budget, Atom& hook);

  [[nodiscard]] Shapes& shapes() const { return shapes_; }
  [[nodiscard]] Budget& budget() const { return budget_; }  // pays for filling the dispatchers
  [[nodiscard]] const Definition* end_of_chain() const { return &end_of_chain_; }

  [[nodiscard]] Function* find(const Atom& name) const {
    return name.id < functions_.size() ? functions_[name.id].get() : nullptr;
  }
  [[nodiscard]] Function& by_id(std::uint32_t atom_id) const { return *functions_[atom_id]; }
  [[nodiscard]] const Field* field(const Atom& name) const;
  Function& function(Atom& name);
  [[nodiscard]] std::vector<Function*> functions() const;

  // The reference is good for as long as the table lasts, so callers keep it.
  Dispatcher& dispatcher(Atom& name, std::size_t arity);

  [[nodiscard]] bool is_hook(Atom& name) const;

  // The definitions of a function and of its ancestors, but for `any`'s, that can still apply.
  [[nodiscard]] std::vector<const Definition*> reachable(Atom& name) const;

  [[nodiscard]] std::span<const Personal> personal(const Entity& entity) const {
    if (entity.index >= personal_.size()) return {};
    return personal_[entity.index];
  }

  // The definitions that were written with just this pattern, in rising rank of package and then in file
  // order.
  [[nodiscard]] std::vector<const Definition*> written_as(std::span<const Term> pattern) const;

  // Those of them that are of one package with this one, which need not be in the table. An `also` has none,
  // and is none.
  [[nodiscard]] std::vector<Definition*> twins_of(const Definition& definition) const;

  // A copy shares the definitions that name its original in the first position, even once that is destroyed.
  // All that says so is a stored value of this function, so the link is undone and saved as any value is.
  void set_original_function(Atom& name) { original_ = &dispatcher(name, 1); }
  [[nodiscard]] Dispatcher& original_function() const { return *original_; }
  [[nodiscard]] const Value* original_of(const Value& copy) const {
    const Value* column =
        copy.is_entity() && original_ != nullptr ? original_->for_shape(copy.shape()).column : nullptr;
    const Value* cell = column != nullptr ? column + copy.as_entity()->row : nullptr;
    return cell != nullptr && cell->tag() == Tag::entity ? cell : nullptr;
  }
  [[nodiscard]] bool is_copy_for(const Term& term, const Value& argument) const {
    const Value* original = term.position == 1 && term.is_entity() ? original_of(argument) : nullptr;
    return original != nullptr && original->number() == term.number;
  }
  [[nodiscard]] bool has_copies() const { return original_ != nullptr && original_->function.stores[1]; }

  // These may include definitions that are not for the copy, which a Ranking tells apart.
  [[nodiscard]] std::span<const Personal> borrowed(const Value& copy) const;

  // Whether an argument is what one term asks for.
  [[nodiscard]] bool holds(const Term& term, const Value& argument) const {
    return is_a(shapes_, argument, term.value()) || is_copy_for(term, argument);
  }

  // None of these may happen while code is running.
  Definition& add(std::unique_ptr<Definition> definition);
  std::unique_ptr<Definition> remove(const Definition& definition);

  void note_new_body(const Definition& definition);

  // Before an entity's record is used again.
  void disown(const Entity& entity, std::uint64_t number_it_had);

  // One with no code and no part yet.
  Routine& add_routine(Atom& function_kind, std::string source, PackageId package, Location at,
                       std::size_t arity);
  [[nodiscard]] const std::deque<Routine>& routines() const { return routines_; }

  void note_stored(Function& function, Args arguments);

  // Of the function and those below it.
  void invalidate(const Function& function, std::size_t arity);
  void invalidate_all();

  // Frees the chains that no table leads to any more, if they have piled up. No code may be running.
  void note_chain(std::size_t length) { chain_cells_ += length; }
  void trim();

  // For tests, to hold the quick ways against, and for a watcher: nothing is cached and no shortcut is taken,
  // here or in any part above. See Vm::make_plain and Vm::watch.
  void set_plain(bool is_plain);
  [[nodiscard]] bool is_plain() const { return is_plain_; }
  Watcher* watcher = nullptr;

  // Changes with every definition and every link, so that others may cache what they read here.
  [[nodiscard]] std::uint64_t version() const { return version_; }
  // Changes with definitions and declarations alone, and never in the course of play.
  [[nodiscard]] std::uint64_t code_version() const { return code_version_; }
  void touch() {
    ++version_;
    ++code_version_;
  }

 private:
  [[nodiscard]] std::vector<Definition*> find_written_as(std::span<const Term> pattern) const;
  void each_dispatcher_below(const Function& function, std::size_t arity,
                             const std::function<void(Dispatcher&)>& visit) const;

  Shapes& shapes_;
  Budget& budget_;
  Atom& hook_;
  Definition end_of_chain_;
  std::vector<std::unique_ptr<Function>> functions_;                       // by atom id
  std::vector<std::vector<Personal>> personal_;                            // by entity index
  std::unordered_map<std::uint64_t, std::vector<Personal>> of_destroyed_;  // by number
  Dispatcher* original_ = nullptr;
  std::deque<Routine> routines_;
  std::uint32_t next_sequence_ = 1;
  std::uint64_t version_ = 1;
  std::uint64_t code_version_ = 1;
  std::size_t chain_cells_ = 0;
  bool is_plain_ = false;
};

}  // namespace ilk
