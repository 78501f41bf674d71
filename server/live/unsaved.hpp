// What a running world has and its store has not, through an upgrade: transient fields, who is online, and
// what the parser remembers of each of them.
#pragma once

#include "world/store/image.hpp"
#include "world/world.hpp"

namespace ilk {

class Parcel;

// The rows name atoms by the store's symbols, so save after taking them.
void pack_unsaved(Parcel& parcel, World& world, const Rows& transients);

// Transient fields are in the store's encoding. So where its format changes they start afresh, as in a
// restart.
[[nodiscard]] Rows unpack_transients(Parcel& parcel);

// As World::take_over_from: what they are sent is held back.
void unpack_players(Parcel& parcel, World& world);

}  // namespace ilk
