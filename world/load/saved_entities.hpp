// Brings back each saved entity, with its shape and place, and squares those that are declared with what the
// files say of them now. No hook runs.
//
// A declared entity that is untouched may leave the files and return: it keeps its number, and its place
// among the others. One that play has touched is at stake.
#pragma once

#include "world/load/lineage.hpp"

namespace ilk {

class SavedEntities {
 public:
  // What an entity is and where, with atoms for symbols.
  struct Standing {
    std::vector<Atom*> kinds;
    std::vector<Atom*> aspects;  // by id
    std::uint64_t location = 0;
    std::uint64_t arrival = 0;
  };

  // A declared entity that is retired, and is to begin again as the files have it.
  struct Restart {
    Value entity;
    Standing standing;
  };

  SavedEntities(Restoration& load, std::uint64_t first_new_number);

  // Once renames have acted, and before the files' entities are made. `of_console` are its entities by name.
  void find_numbers(const std::map<std::string, std::uint64_t>& of_console);
  [[nodiscard]] std::uint64_t number_of(const Atom& name) const;
  [[nodiscard]] bool has_lived(std::uint64_t number) const { return number < first_new_number_; }

  // How many entities the files declared at the last load, and how many of those they no longer do.
  [[nodiscard]] std::pair<std::size_t, std::size_t> count_missing() const;

  // With `keeps_built`, one that builders made and the files have dropped only loses its name.
  void restore(std::span<const Newborn> of_files, std::span<const Newborn> of_console, Lineage& lineage,
               bool keeps_built);

  // Once the console's definitions are linked too.
  void drop_definitions();

  // If it is the number of an entity that the files lack, puts that at stake and gives true.
  bool lack_if_absent(std::uint64_t number, const Needs::Subject& subject);

  // As call_text, but that an entity which the files lack has its name, and is not nil.
  [[nodiscard]] std::string text_of_call(const Atom& function, Args arguments) const;

  // Whether a `retire` lets go all that is saved of it.
  [[nodiscard]] bool is_retired(const Entity& entity) const { return retired_.contains(&entity); }
  [[nodiscard]] bool has_new_kinds(const Entity& entity) const { return former.contains(&entity); }
  [[nodiscard]] std::vector<Atom*> declared_kinds(const Entity& entity) const;

  // Tells the Saver of the declared ones. Those whose rows depend on what the load's own code does, or have
  // changed since, are left to `finish`, which comes last, once changes are watched.
  void remember();
  [[nodiscard]] Rows finish();

  // For a CatchUp, in later_entities.cpp. The latest rows of entities that have changed, in order, once
  // their values are gone. Gives false for what only a whole load can do.
  [[nodiscard]] bool catch_up(std::span<const Row> rows, std::uint64_t first_unseen);
  [[nodiscard]] std::uint64_t first_new_number() const { return first_new_number_; }
  // Gives false if the files' new entities have taken any of them.
  [[nodiscard]] bool count_as_lived_below(std::uint64_t number);

  Lineage::Former former;
  std::vector<std::uint64_t> connected;
  std::vector<Restart> restarts;
  std::vector<Value> leaving;  // retired and no longer declared

 private:
  // An entity that the files declare, or did.
  struct Life {
    Declared declared;
    std::string_view declared_row;  // empty if the files have only now taken it over
    std::optional<std::string_view> row;
    Atom* name = nullptr;
    Value entity;  // nil unless the files declare it now
    Standing in_files;
    Standing base;       // as Declared::heading
    Standing untouched;  // with no row it is so
    bool begins = false;

    [[nodiscard]] bool is_destroyed() const { return declared.is_destroyed || (row && row->empty()); }
  };
  struct Placing {
    std::uint64_t arrival;
    Entity* entity;
    std::uint64_t holder;

    std::uint64_t number = entity->number;  // a sort of a million is not to visit each

    // Those with no arrival yet come last.
    [[nodiscard]] std::pair<std::uint64_t, std::uint64_t> turn() const { return {arrival - 1, number}; }
  };

  [[nodiscard]] Standing standing_of(const Heading& heading);
  [[nodiscard]] Standing standing_of(std::string_view heading);
  [[nodiscard]] std::string heading_of(const Standing& standing);
  Heading read_start(std::uint64_t number, std::string_view row);
  void require_shape(const Standing& standing, const Needs::Subject& subject);
  Shape& shape_of(const Standing& standing);
  void restore_undeclared(std::uint64_t number, std::string_view row, Entity* made);

  void resume(Life& life);
  void take_kinds_and_aspects(Life& life, Standing& now, const Standing& said);
  void take_place(Life& life, Standing& now, const Standing& said);
  void do_without(std::uint64_t number, Life& life, bool keeps_built);
  void place_all();
  void discard_destroyed();
  [[nodiscard]] std::string remember(std::uint64_t number, Life& life);
  [[nodiscard]] bool needs_new_row(std::uint64_t number, const Life& life, const std::string& declared) const;
  [[nodiscard]] bool restore_again(const Row& row, Entity* entity, std::uint64_t first_unseen);
  void keep_only_moves(std::span<Entity* const> changed);

  Restoration& load_;
  Runtime& runtime_ = load_.runtime;
  Lineage* lineage_ = nullptr;
  std::uint64_t first_new_number_ = 0;
  std::map<std::uint64_t, Life> lives_;
  std::unordered_map<const Atom*, std::uint64_t> numbers_;
  std::map<std::pair<std::string_view, std::string_view>, std::pair<Shape*, bool>>
      shapes_;                          // and whether all is well
  std::set<std::uint64_t> unfinished_;  // of `lives_`
  std::vector<Placing> placings_;
  std::vector<Entity*> destroyed_;
  std::unordered_set<const Entity*> retired_;
  std::unordered_map<std::uint64_t, std::vector<Fingerprint>> dropped_;
};

}  // namespace ilk
