// Any bytes on the telnet port: the cuts make no difference, every line is clean, and what GMCP and the
// renderer are then given does no harm.
#include <cstdlib>

#include "../server/outcome.hpp"
#include "server/display/render.hpp"
#include "server/session/gmcp.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace ilk;
  const std::string_view bytes(data, size);
  const auto whole = fakes::outcome_of<TelnetClient>(bytes, size, 1);
  if (!whole.lines_are_clean() || fakes::outcome_of<TelnetClient>(bytes, 1, 1) != whole) std::abort();
  for (const std::string& message : whole.messages) {
    if (find_bad_utf8(read_gmcp(message).json) != std::string_view::npos) std::abort();
  }
  std::string shown;
  render(shown, bytes, {.width = 20, .colours = Colours::indexed, .utf8 = size % 2 == 0});
  if (find_bad_utf8(shown) != std::string_view::npos) std::abort();
  return 0;
}
