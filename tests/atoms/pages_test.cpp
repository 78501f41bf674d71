#include "atoms/pages.hpp"

#include <algorithm>
#include <cstring>

#include "atoms/lookup.hpp"
#include "support/catch.hpp"

using namespace ilk;

TEST_CASE("zeros are zeros from end to end, also in memory that has been used") {
  const std::size_t bytes = GENERATE(16, 131'056, 131'072, 300'016, 5'000'000);
  const bool is_to_be_filled = GENERATE(false, true);
  for (int round = 0; round < 3; ++round) {
    const std::unique_ptr<char, FreePages> memory(static_cast<char*>(allocate_zeros(bytes, is_to_be_filled)));
    CHECK(std::all_of(memory.get(), memory.get() + bytes, [](char byte) { return byte == 0; }));
    std::memset(memory.get(), 1, bytes);
  }
}

TEST_CASE(
    "a lookup keeps what was set as it grows, and is empty elsewhere, also in memory that has been used") {
  const std::uint32_t gap = GENERATE(1, 7, 1009);
  for (int round = 0; round < 3; ++round) {
    Lookup<std::uint64_t> lookup;
    for (std::uint32_t id = 0; id < 300'000; id += gap) lookup.at(id) = id + 1;
    std::uint32_t wrong = 0;
    for (std::uint32_t id = 0; id < 500'000; ++id)
      wrong += lookup.get(id) != (id < 300'000 && id % gap == 0 ? id + 1 : 0) ? 1 : 0;
    CHECK(wrong == 0);
  }
}
