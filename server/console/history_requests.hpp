// What follows `history`, `undo` and `restore`. Each throws an Error with the cause.
#pragma once

#include "world/entry.hpp"
#include "world/history/listing.hpp"

namespace ilk {

constexpr const char* history_usage = "history [X | X.f | by NAME] [before WHEN]";
constexpr const char* history_help = "Lists the latest changes: all, to a thing or its field, or by someone.";

[[nodiscard]] history::Query read_history_query(std::string_view text, EntryRunner& entries,
                                                const history::Legend& legend);

[[nodiscard]] std::uint64_t read_undo_request(std::string_view text);

struct RestoreRequest {
  std::vector<std::uint64_t> entities;
  history::When when;
};
[[nodiscard]] RestoreRequest read_restore_request(std::string_view text, EntryRunner& entries,
                                                  const World& world);

}  // namespace ilk
