// Any bytes on the web port, as a request and then as an open WebSocket's frames.
#include <cstdlib>

#include "../server/outcome.hpp"
#include "server/web/web_client.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace ilk;
  static const Site site(ILK_SOURCE_DIR "/data/web", {[](std::string_view) { return false; }});
  const std::string bytes(data, size);
  for (const std::string& stream : {bytes, std::string(fakes::websocket_request) + bytes}) {
    const auto whole = fakes::outcome_of<WebClient>(stream, stream.size(), 1, site);
    const auto pieces = fakes::outcome_of<WebClient>(stream, 1, 1, site);
    if (!whole.lines_are_clean() || pieces.lines != whole.lines || pieces.closed != whole.closed)
      std::abort();
  }
  return 0;
}
