// Memory for the few arrays that can grow to many megabytes. Huge pages spare a million entities most of
// their page faults, and most of the misses in the processor's table of pages.
#pragma once

#include <cstdlib>
#include <memory>
#include <span>

namespace ilk {

constexpr std::size_t huge_page_bytes = std::size_t{2} << 20U;

struct FreePages {
  void operator()(void* memory) const { std::free(memory); }
};

// Not initialised. A small world should not ask for huge ones: touching one byte costs the whole page.
[[nodiscard]] void* allocate_pages(std::size_t bytes, bool huge);

// Unless it is about to be filled, a page of it takes no memory until it is written.
[[nodiscard]] void* allocate_zeros(std::size_t bytes, bool is_to_be_filled);

// `start`, and then zeros. Short of a huge page in all, a page that holds only zeros takes no memory.
[[nodiscard]] void* allocate_sparse_copy(std::span<const std::byte> start, std::size_t bytes,
                                         std::size_t alignment);
[[nodiscard]] bool is_all_zeros(std::span<const std::byte> bytes);

// For a large array that is about to be written throughout. A small one is left alone.
void prefer_huge_pages(void* memory, std::size_t bytes);

// From now on this thread puts nothing among what it has allocated so far. So if all that is freed later, its
// pages are wholly free.
void begin_fresh_pages();

// Hands back to the system what has been freed, after work that needed far more than play does.
void release_free_pages();

// The memory that the whole program holds, as the system counts it.
[[nodiscard]] std::size_t resident_bytes();

}  // namespace ilk
