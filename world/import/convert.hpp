// Each record as ilk source, with what it loses noted in the catalogue's report. These only translate:
// what the names mean is in data/circle and the packages that it uses.
#pragma once

#include <initializer_list>

#include "world/import/block.hpp"
#include "world/import/catalogue.hpp"

namespace ilk::circle {

[[nodiscard]] std::string zone_source(const Zone& zone, const Catalogue& world);
[[nodiscard]] std::string room_source(const Room& room, const Catalogue& world);  // and its doors
[[nodiscard]] std::string mobile_source(const Mobile& mobile, const Catalogue& world);
[[nodiscard]] std::string object_source(const Object& object, const Catalogue& world);
void add_shop(Block& keeper, const Shop& shop, const Catalogue& world);

// The kind for a type of object.
[[nodiscard]] std::string_view kind_of_type(int type, const Catalogue& world);

template <class Bit>
bool has_others(Flags flags, std::initializer_list<Bit> known) {
  for (const Bit bit : known) flags.bits &= ~(std::uint64_t{1} << static_cast<unsigned>(bit));
  return flags.bits != 0;
}

}  // namespace ilk::circle
