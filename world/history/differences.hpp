// A load makes a new world, so it has no journal. Its edits are found by comparing rows.
#pragma once

#include "world/history/draft.hpp"

namespace ilk::history {

// Symbols, code and what the files have said are left out: they are never taken back, so the past is read
// with today's names, and today's files have no quarrel with it.
// The batch is laid over the draft.
void add_differences(std::string& edits, Draft& saved, const Image& batch);

}  // namespace ilk::history
