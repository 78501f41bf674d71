// Any bytes as the files of a CircleMUD world.
#include <cstdlib>

#include "../support/importing.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string faults = ilk::fakes::faults_of_import({data, size});
  if (faults.empty()) return 0;
  fmt::print(stderr, "{}", faults);
  std::abort();
}
