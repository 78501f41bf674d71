// The records that give entities their identity. A record never moves and is never freed, only used
// again under a new number, so a stale reference can always look at it and see that it is stale.
#pragma once

#include <unordered_map>
#include <vector>

#include "atoms/pages.hpp"
#include "atoms/shapes.hpp"

namespace ilk {

class Entities {
 public:
  // A record in no shape yet. A number is given only when restoring one that was saved.
  Entity& allocate(std::uint64_t number = 0);
  void release(Entity& entity, std::uint64_t number_it_had);

  [[nodiscard]] Entity& at(std::uint32_t index) { return chunks_[index / chunk_size][index % chunk_size]; }
  [[nodiscard]] std::size_t index_limit() const { return size_; }
  [[nodiscard]] std::size_t count() const { return size_ - free_.size(); }

  [[nodiscard]] std::uint64_t next_number() const { return next_number_; }
  void skip_numbers_below(std::uint64_t number);

  // Few entities are ever asked for by number, so there is no index: the first search for each looks at
  // every record, unless it was remembered when it was made.
  [[nodiscard]] Entity* find(std::uint64_t number);
  // Fills in those that exist, in one pass.
  void find_all(std::unordered_map<std::uint64_t, Entity*>& by_number);
  void remember(Entity& entity) { remembered_[entity.number] = &entity; }

 private:
  static constexpr std::size_t chunk_size = huge_page_bytes / sizeof(Entity);

  std::vector<std::unique_ptr<Entity[], FreePages>> chunks_;
  std::uint32_t size_ = 0;
  std::vector<Entity*> free_;
  std::unordered_map<std::uint64_t, Entity*> remembered_;
  std::uint64_t next_number_ = 1;
};

// The entities that descend from an atom, oldest first.
[[nodiscard]] std::vector<Entity*> entities_of(const Shapes& shapes, const Atom& atom);

}  // namespace ilk
