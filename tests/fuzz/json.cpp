// Any bytes as a .json world file and console entries.
#include "scripts.hpp"
#include "splicing.hpp"
#include "world/files/json_reader.hpp"

namespace {

bool read_json(ilk::Source& source, const ilk::Sources& sources, ilk::Module& module,
               ilk::Diagnostics& diagnostics) {
  std::optional<ilk::SavedSection> saved;
  return ilk::read_json_file(source, sources, module, diagnostics, saved);
}

}  // namespace

extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t most,
                                               unsigned seed) {
  using namespace ilk::testing;
  return mutate(data, size, most, seed,
                [](std::string_view input) { return reads_well(read_json, Script(input)); });
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  ilk::testing::fuzz_script(read_json, {data, size});
  return 0;
}
