#include "atoms/entities.hpp"

#include <algorithm>

namespace ilk {

Entity& Entities::allocate(std::uint64_t number) {
  Entity* entity = nullptr;
  if (free_.empty()) {
    if (size_ % chunk_size == 0)
      chunks_.emplace_back(static_cast<Entity*>(allocate_pages(huge_page_bytes, size_ > 0)));
    entity = new (&at(size_)) Entity;
    entity->index = size_++;
  } else {
    entity = free_.back();
    free_.pop_back();
  }
  entity->number = number == 0 ? next_number_ : number;
  skip_numbers_below(entity->number + 1);
  return *entity;
}

void Entities::release(Entity& entity, std::uint64_t number_it_had) {
  remembered_.erase(number_it_had);
  entity.number = Entity::no_number;
  entity.is_dying = false;
  entity.name = nullptr;
  free_.push_back(&entity);
}

void Entities::skip_numbers_below(std::uint64_t number) { next_number_ = std::max(next_number_, number); }

Entity* Entities::find(std::uint64_t number) {
  if (const auto known = remembered_.find(number); known != remembered_.end()) {
    return known->second->number == number ? known->second : nullptr;
  }
  for (std::uint32_t index = 0; index < size_ && number < next_number_; ++index) {
    if (at(index).number != number) continue;
    remember(at(index));
    return &at(index);
  }
  return nullptr;
}

void Entities::find_all(std::unordered_map<std::uint64_t, Entity*>& by_number) {
  for (std::uint32_t index = 0; index < size_ && !by_number.empty(); ++index) {
    if (const auto wanted = by_number.find(at(index).number); wanted != by_number.end())
      wanted->second = &at(index);
  }
}

std::vector<Entity*> entities_of(const Shapes& shapes, const Atom& atom) {
  std::vector<std::pair<std::uint64_t, Entity*>> numbered;
  for (const Shape* shape : shapes.descending_from(atom)) {
    for (Entity* member : shape->members) numbered.emplace_back(member->number, member);
  }
  const auto is_older = [](const auto& a, const auto& b) { return a.first < b.first; };
  if (!std::is_sorted(numbered.begin(), numbered.end(), is_older)) {
    std::stable_sort(numbered.begin(), numbered.end(), is_older);
  }
  std::vector<Entity*> found;
  found.reserve(numbered.size());
  for (const auto& [number, entity] : numbered) found.push_back(entity);
  return found;
}

}  // namespace ilk
