#include "atoms/pages.hpp"

#include <sys/mman.h>
#include <unistd.h>

namespace ilk {

void* allocate_pages(std::size_t bytes, bool huge) {
  if (huge) bytes = (bytes + huge_page_bytes - 1) / huge_page_bytes * huge_page_bytes;
  void* memory = huge ? std::aligned_alloc(huge_page_bytes, bytes) : std::malloc(bytes);
  if (memory == nullptr) throw std::bad_alloc();
  if (huge) madvise(memory, bytes, MADV_HUGEPAGE);  // only advice: it is as well if the system declines
  return memory;
}

void touch_pages(void* memory, std::size_t bytes) {
  constexpr std::size_t least_worth_a_call = std::size_t{128} << 10U;
  if (bytes < least_worth_a_call) return;
  const auto page = static_cast<std::size_t>(getpagesize());
  if (std::align(page, page, memory, bytes) != nullptr)
    madvise(memory, bytes / page * page, MADV_POPULATE_WRITE);
}

}  // namespace ilk
