#include "atoms/sparse_lookup.hpp"

#include <map>
#include <random>

#include "support/catch.hpp"

using namespace ilk;

TEST_CASE("a sparse lookup agrees with a map, however its ids are spread") {
  const std::uint32_t limit = GENERATE(100, 300, 2'000, 50'000);
  const unsigned seed = GENERATE(range(0U, 5U));
  CAPTURE(limit, seed);
  std::mt19937 random(seed);
  SparseLookup<std::uint64_t> lookup;
  std::map<std::uint32_t, std::uint64_t> plain;
  std::uint32_t wrong = 0;
  for (std::uint64_t round = 1; round <= 3'000; ++round) {
    const std::uint32_t id = random() % (1 + random() % limit);
    wrong += lookup.get(id) != plain[id] ? 1 : 0;
    lookup.at(id) = plain[id] = round % 7 == 0 ? 0 : round;
  }
  for (std::uint32_t id = 0; id < 2 * limit; ++id) wrong += lookup.get(id) != plain[id] ? 1 : 0;
  CHECK(wrong == 0);
}

TEST_CASE("a sparse lookup's size follows the count of its ids, and not the highest") {
  SparseLookup<std::uint64_t> few;
  for (std::uint32_t id = 1; id <= 100; ++id) few.at(id * 1'000'000) = id;
  CHECK(few.byte_count() <= 100 * 48);

  SparseLookup<std::uint64_t> all;
  for (std::uint32_t id = 10'000; id-- > 0;) all.at(id) = 1;
  CHECK(all.byte_count() <= 10'000 * 13);
}

TEST_CASE("a sparse lookup moves nothing for an id that it has") {
  SparseLookup<std::uint64_t> lookup;
  for (std::uint32_t id = 1'000; id < 100'000; id += 1'000) {
    const std::uint64_t* latest = &(lookup.at(id) = 1);
    lookup.at(1'000) = 2;
    CHECK(&lookup.get(id) == latest);
  }
}
