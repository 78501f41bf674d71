// Brings back each saved entity, with its shape, place and values, and squares those that are declared with
// what the files say of them now.
#pragma once

#include <unordered_set>

#include "functions/link/linker.hpp"
#include "world/store/saved_values.hpp"

namespace ilk {

class SavedEntities {
 public:
  SavedEntities(World& world, Saver& saver, const Image& saved, Findings& findings);

  // By the files or the console, when the image was made.
  [[nodiscard]] const DeclaredByNumber& declared_before() const { return before_; }
  [[nodiscard]] const SavedValues::Rekinded& rekinded() const { return values_.rekinded; }

  // In a transaction, once the files are linked. No hook runs. Throws a LoadError if anything is lacking.
  void restore(std::span<const Newborn> from_files);

  // Last, once changes are watched: lists for saving whatever is no longer as the image has it.
  void note_differences();

  std::vector<std::uint64_t> connected;

 private:
  // An entity as the files or the console declare it now.
  struct Known {
    Value entity;
    std::string name;
    std::string heading;  // with no arrival; empty if the console declared it
    bool has_row = false;
  };
  struct Placing {
    std::uint64_t arrival;
    Entity* entity;
    std::uint64_t holder;
  };

  std::string declared_heading(const Newborn& newborn);
  void know(const Value& entity, std::string heading);
  void make_entities();
  Heading read_start(const Row& row);
  const std::pair<Shape*, std::vector<const Atom*>>& shape_of(std::string_view kinds,
                                                              std::string_view aspects);
  void reshape(Known& known, const Heading& saved);
  [[nodiscard]] bool is_gone(std::uint64_t number) const;
  void place_entities();
  void drop_definitions(const Entity& entity);

  World& world_;
  Runtime& runtime_;
  Saver& saver_;
  const Image& saved_;
  Findings& findings_;
  Decoder decoder_;
  SavedValues values_;

  DeclaredByNumber before_;
  std::unordered_map<std::uint64_t, Known> known_;
  std::map<std::pair<std::string_view, std::string_view>, std::pair<Shape*, std::vector<const Atom*>>>
      shapes_;
  std::vector<Placing> placings_;
  std::unordered_set<Entity*> destroyed_;
  std::unordered_set<Fingerprint> dropped_;
};

}  // namespace ilk
