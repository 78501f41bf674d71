#pragma once

namespace ilk {

// From now on, pages go back to the system as soon as they are free. That is for a process that is about to
// free most of its memory and then do little: the allocator otherwise waits for later work to hand them back.
void stop_keeping_free_pages();

}  // namespace ilk
