#include "atoms/pages.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstring>
#include <fstream>

#ifdef ILK_MIMALLOC
#include <mimalloc.h>
#endif

namespace ilk {
namespace {

constexpr std::size_t least_worth_a_call = std::size_t{128} << 10U;

}  // namespace

void* allocate_pages(std::size_t bytes, bool huge) {
  if (huge) bytes = (bytes + huge_page_bytes - 1) / huge_page_bytes * huge_page_bytes;
  void* memory = huge ? std::aligned_alloc(huge_page_bytes, bytes) : std::malloc(bytes);
  if (memory == nullptr) throw std::bad_alloc();
  if (huge) prefer_huge_pages(memory, bytes);
  return memory;
}

void* allocate_zeros(std::size_t bytes, bool is_to_be_filled) {
  char* memory = static_cast<char*>(allocate_pages(bytes, false));
  if (is_to_be_filled) prefer_huge_pages(memory, bytes);
  if (is_to_be_filled || bytes < least_worth_a_call) return std::memset(memory, 0, bytes);
  // Whole pages that the system takes back read as zeros. calloc may write to them instead.
  const auto page = static_cast<std::size_t>(getpagesize());
  const std::size_t head = -reinterpret_cast<std::uintptr_t>(memory) % page;
  const std::size_t whole = (bytes - head) / page * page;
  const std::size_t dropped = madvise(memory + head, whole, MADV_DONTNEED) == 0 ? whole : 0;
  std::memset(memory + head + dropped, 0, bytes - head - dropped);
  return std::memset(memory, 0, head);
}

void prefer_huge_pages(void* memory, std::size_t bytes) {
  if (bytes < least_worth_a_call) return;
  // From the start of its first huge page to the end of its last: the neighbours are arrays of like size.
  const std::size_t before = reinterpret_cast<std::uintptr_t>(memory) % huge_page_bytes;
  const std::size_t pages = (before + bytes + huge_page_bytes - 1) / huge_page_bytes;
  // Only advice: it is as well if the system declines.
  madvise(static_cast<char*>(memory) - before, pages * huge_page_bytes, MADV_HUGEPAGE);
}

void release_free_pages() {
#ifdef ILK_MIMALLOC
  mi_collect(true);
#endif
}

std::size_t resident_bytes() {
  std::size_t mapped_pages = 0;
  std::size_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * static_cast<std::size_t>(getpagesize());
}

}  // namespace ilk
