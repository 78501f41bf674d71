// Any bytes as a .json world file and console entries.
#include "scripts.hpp"
#include "world/files/json_reader.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const auto read = [](ilk::Source& source, const ilk::Sources& sources, ilk::Module& module,
                       ilk::Diagnostics& diagnostics) {
    std::optional<ilk::SavedSection> saved;
    return ilk::read_json_file(source, sources, module, diagnostics, saved);
  };
  ilk::testing::fuzz_script(read, {data, size});
  return 0;
}
