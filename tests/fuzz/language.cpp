// Any bytes as a .ilk file and console entries.
#include "scripts.hpp"
#include "splicing.hpp"

extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t most,
                                               unsigned seed) {
  using namespace ilk::testing;
  return mutate(data, size, most, seed,
                [](std::string_view input) { return reads_well(ilk::parse_file, Script(input)); });
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  ilk::testing::fuzz_script(ilk::parse_file, {data, size});
  return 0;
}
