#include "atoms/pages.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <fstream>

#ifdef ILK_MIMALLOC
#include <mimalloc.h>
#endif

namespace ilk {
namespace {

constexpr std::size_t least_worth_a_call = std::size_t{128} << 10U;
constexpr std::size_t least_worth_leaving_sparse = std::size_t{16} << 10U;

// Whole pages that the system takes back read as zeros. calloc may write to them instead.
void* clear_by_giving_back(char* memory, std::size_t bytes) {
  const auto page = static_cast<std::size_t>(getpagesize());
  const std::size_t head = std::min(bytes, -reinterpret_cast<std::uintptr_t>(memory) % page);
  const std::size_t whole = (bytes - head) / page * page;
  const std::size_t dropped = madvise(memory + head, whole, MADV_DONTNEED) == 0 ? whole : 0;
  std::memset(memory + head + dropped, 0, bytes - head - dropped);
  return std::memset(memory, 0, head);
}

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
  return clear_by_giving_back(memory, bytes);
}

void* allocate_sparse_copy(std::span<const std::byte> start, std::size_t bytes, std::size_t alignment) {
  char* memory = static_cast<char*>(std::aligned_alloc(alignment, bytes));
  if (memory == nullptr) throw std::bad_alloc();
  // So large an array is read at random, which is where the processor's table of pages runs short.
  const bool is_huge = bytes >= huge_page_bytes;
  if (is_huge) prefer_huge_pages(memory, bytes);
  is_huge || bytes < least_worth_leaving_sparse ? std::memset(memory, 0, bytes)
                                                : clear_by_giving_back(memory, bytes);
  constexpr std::size_t piece_bytes = 512;
  for (std::size_t at = 0; at < start.size(); at += piece_bytes) {
    const auto piece = start.subspan(at, std::min(piece_bytes, start.size() - at));
    if (!is_all_zeros(piece)) std::memcpy(memory + at, piece.data(), piece.size());
  }
  return memory;
}

bool is_all_zeros(std::span<const std::byte> bytes) {
  return bytes.empty() ||
         (bytes[0] == std::byte{} && std::memcmp(bytes.data(), bytes.data() + 1, bytes.size() - 1) == 0);
}

void prefer_huge_pages(void* memory, std::size_t bytes) {
  if (bytes < least_worth_a_call) return;
  // From the start of its first huge page to the end of its last: the neighbours are arrays of like size.
  const std::size_t before = reinterpret_cast<std::uintptr_t>(memory) % huge_page_bytes;
  const std::size_t pages = (before + bytes + huge_page_bytes - 1) / huge_page_bytes;
  // Only advice: it is as well if the system declines.
  madvise(static_cast<char*>(memory) - before, pages * huge_page_bytes, MADV_HUGEPAGE);
}

void begin_fresh_pages() {
#ifdef ILK_MIMALLOC
  mi_heap_t* fresh = mi_heap_new();
  if (fresh == nullptr) throw std::bad_alloc();
  if (mi_heap_t* last = mi_heap_set_default(fresh); last != mi_heap_get_backing()) mi_heap_delete(last);
#endif
}

void release_free_pages() {
#ifdef ILK_MIMALLOC
  mi_heap_collect(mi_heap_get_backing(), true);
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
