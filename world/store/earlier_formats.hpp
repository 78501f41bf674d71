// Formats 1 and 2, which differ only in how SQLite holds a long row. They knew an atom by its name alone,
// kept the declared entities and the lineage as one fact each, and printed the console's work as
// "amendments".
#pragma once

#include "world/store/image.hpp"

namespace ilk {

// Makes such an image one of today's, though its stored values still say what they covered. The load that
// takes it up saves all of it afresh.
void upgrade(Image& image, const Rows& amendments);

}  // namespace ilk
