// Replays a transcript on a stage, and says where the two part.
#pragma once

#include "server/play/stage.hpp"

namespace ilk {

// Empty if every reply is as written; otherwise a diff for each input whose reply is not.
[[nodiscard]] std::string replay_transcript(Stage& stage, std::string_view file_name,
                                            std::string_view transcript);

}  // namespace ilk
