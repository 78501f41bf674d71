#include "world/import/reach.hpp"

#include <algorithm>
#include <unordered_set>

namespace ilk::areas {

void report_reach(const Game& game, Report& report) {
  std::unordered_set<std::string> reached{game.start};
  for (std::vector<std::string> edge{game.start}; !edge.empty();) {
    const auto found = game.leads_to.find(edge.back());
    edge.pop_back();
    if (found == game.leads_to.end()) continue;
    for (const std::string& goal : found->second) {
      if (reached.insert(goal).second) edge.push_back(goal);
    }
  }
  for (const auto& [file, area] : game.areas) {
    const auto count =
        std::ranges::count_if(area.rooms, [&](const std::string& room) { return reached.contains(room); });
    report.reached(file, static_cast<int>(count), static_cast<int>(area.rooms.size()));
  }
}

}  // namespace ilk::areas
