// Linking mimalloc replaces malloc, new and delete. But its `new` ends the program when memory runs out,
// where the server must get std::bad_alloc, and so undo one command or refuse one reload.
#include "atoms/allocator.hpp"

#ifdef ILK_MIMALLOC

#include <mimalloc.h>

#include <new>

namespace {

void* unless_null(void* memory) {
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

#if MI_MALLOC_VERSION < 212  // which renamed the options
constexpr mi_option_t delay = mi_option_decommit_delay;
constexpr mi_option_t at_end_of_thread = mi_option_abandoned_page_decommit;
#else
constexpr mi_option_t delay = mi_option_purge_delay;
constexpr mi_option_t at_end_of_thread = mi_option_abandoned_page_purge;
#endif

// Free pages go back to the system only when their thread next allocates, which one that has ended never
// does.
[[gnu::constructor]] void give_back_pages_of_ended_threads() { mi_option_enable(at_end_of_thread); }

}  // namespace

// NOLINTBEGIN(misc-new-delete-overloads): mimalloc's own `delete`s are their pairs
void* operator new(std::size_t bytes) { return unless_null(mi_malloc(bytes)); }
void* operator new(std::size_t bytes, std::align_val_t alignment) {
  return unless_null(mi_malloc_aligned(bytes, static_cast<std::size_t>(alignment)));
}
void* operator new[](std::size_t bytes) { return operator new(bytes); }
void* operator new[](std::size_t bytes, std::align_val_t alignment) { return operator new(bytes, alignment); }
// NOLINTEND(misc-new-delete-overloads)

void ilk::keep_free_pages(bool keeps) {
  static const long usual = mi_option_get(delay);
  mi_option_set(delay, keeps ? usual : 0);
}

#else
void ilk::keep_free_pages(bool /*keeps*/) {}
#endif
