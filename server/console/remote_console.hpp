// The console of a running server, from another process. Its calls are those of Console, and each throws a
// std::runtime_error if the server is not there.
#pragma once

#include <filesystem>

#include "server/console/console.hpp"
#include "server/console/console_wire.hpp"

namespace ilk {

class RemoteConsole {
 public:
  explicit RemoteConsole(const std::filesystem::path& state_folder);

  [[nodiscard]] bool is_unfinished(std::string_view entry);
  Console::Reply run(std::string_view entry);
  [[nodiscard]] std::vector<std::string> completions(std::string_view prefix);

 private:
  WireMessage ask(const WireMessage& request);

  std::unique_ptr<std::FILE, int (*)(std::FILE*)> socket_;
};

}  // namespace ilk
