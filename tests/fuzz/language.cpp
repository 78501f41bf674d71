// Any bytes as a .ilk file and console entries: nothing crashes, and all that is printed is UTF-8.
#include "functions/syntax/parser.hpp"
#include "scripts.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  ilk::testing::load_and_run(ilk::parse_file, {data, size});
  return 0;
}
