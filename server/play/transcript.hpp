// Replays a transcript on a stage, and says where the two part, or makes the transcript follow.
#pragma once

#include "server/play/stage.hpp"

namespace ilk {

struct Replayed {
  std::string faults;  // a diff for each reply that is not as written, and each error that is not spelled out
  std::string changes;  // the same, for those that have been rewritten instead
  bool has_updated = false;
};

[[nodiscard]] Replayed replay_transcript(Stage& stage, const std::filesystem::path& file, bool updates);

}  // namespace ilk
