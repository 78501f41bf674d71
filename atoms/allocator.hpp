#pragma once

namespace ilk {

// Whether free pages are kept a while, for later work to use or to hand back to the system, as they are at
// first. A process that is about to free much of its memory, and then do little, would keep them for good.
void keep_free_pages(bool keeps);

}  // namespace ilk
