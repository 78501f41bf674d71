#include "server/live/admin.hpp"

#include "server/live/live_world.hpp"
#include "server/session/moderation.hpp"

namespace ilk {

void connect_console(Console& console, LiveWorld& live, Sessions& sessions) {
  for (const ModerationCommand& command : moderation_commands()) {
    console.add_command(
        {std::string(command.usage), std::string(command.summary),
         [&sessions, run = command.run](std::string_view arguments) { return run(sessions, arguments); }});
  }
  live.on_admin_entry = [&console, &live](std::string_view entry) {
    Console::Reply reply;
    std::string shown = live.host().catch_prints([&] { reply = console.run(entry); });
    if (!reply.output.empty()) shown += reply.output + '\n';
    if (!reply.error.empty()) shown += "error: " + reply.error + '\n' + reply.trace;
    return shown;
  };
}

}  // namespace ilk
