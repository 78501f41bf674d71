// Memory for the few arrays that can grow to many megabytes. Huge pages spare a million entities most of
// their page faults, and most of the misses in the processor's table of pages.
#pragma once

#include <cstdlib>
#include <memory>

namespace ilk {

constexpr std::size_t huge_page_bytes = std::size_t{2} << 20U;

struct FreePages {
  void operator()(void* memory) const { std::free(memory); }
};

// Not initialised. A small world should not ask for huge ones: touching one byte costs the whole page.
[[nodiscard]] void* allocate_pages(std::size_t bytes, bool huge);

// Maps at one go the pages of memory that is about to be written, which is quicker than a fault for each.
void touch_pages(void* memory, std::size_t bytes);

}  // namespace ilk
