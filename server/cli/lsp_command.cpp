#include <poll.h>
#include <unistd.h>

#include <array>

#include "atoms/error.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/folders.hpp"
#include "server/lsp/language_server.hpp"

namespace ilk {
namespace {

// Longer than the gap between two keys.
constexpr int milliseconds_until_idle = 400;

bool editor_writes_within(int milliseconds) {
  pollfd input{STDIN_FILENO, POLLIN};
  return poll(&input, 1, milliseconds) != 0;
}

}  // namespace

int run_lsp(const std::filesystem::path& world) {
  if (!world.empty() && !exists(world)) refuse("there is no world {}", world.string());
  const std::filesystem::path named =
      world.empty() ? world : (absolute(world) / "").lexically_normal().parent_path();
  lsp::LanguageServer server(data_folder(), named, [](std::string_view frame) {
    fmt::print("{}", frame);
    std::fflush(stdout);
  });
  std::array<char, 65'536> bytes{};
  while (!server.exit_status()) {
    if (!editor_writes_within(0)) server.report_problems();
    if (server.has_idle_work() && !editor_writes_within(milliseconds_until_idle))
      server.do_idle_work([] { return editor_writes_within(0); });
    const ssize_t count = read(STDIN_FILENO, bytes.data(), bytes.size());
    if (count == 0 || (count < 0 && errno != EINTR)) return 1;
    if (count > 0) server.receive({bytes.data(), static_cast<std::size_t>(count)});
  }
  return *server.exit_status();
}

}  // namespace ilk
