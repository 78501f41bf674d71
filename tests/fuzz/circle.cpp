// Any bytes as the files of a CircleMUD world; or, if they are not several files, as the script of a trigger.
#include <cstdlib>

#include "../support/importing.hpp"
#include "share.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace ilk;
  static testing::Share translated("inputs had a trigger translated");
  constexpr int sorts_of_owner = 3;
  std::string input(data, size);
  if (input.find(fakes::file_separator) == std::string::npos)
    input = fakes::world_of_script(input, static_cast<int>(size % sorts_of_owner));
  areas::Report report;
  const std::string faults = fakes::faults_of_import(input, report);
  translated.count(report.tally(areas::Part::triggers).imported > 0);
  if (faults.empty()) return 0;
  fmt::print(stderr, "{}", faults);
  std::abort();
}
