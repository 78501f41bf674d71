// The console's commands about players. Each takes the rest of its line and gives what to print, or throws
// an Error with the cause.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace ilk {

class Sessions;

struct ModerationCommand {
  std::string_view usage;
  std::string_view summary;
  std::string (*run)(Sessions& sessions, std::string_view arguments);
};

[[nodiscard]] std::span<const ModerationCommand> moderation_commands();

}  // namespace ilk
