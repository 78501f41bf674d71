// Any bytes as a .json world file and console entries: nothing crashes, and all that is printed is UTF-8.
#include "scripts.hpp"
#include "world/load/json_reader.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  ilk::testing::load_and_run(ilk::read_json_file, {data, size});
  return 0;
}
