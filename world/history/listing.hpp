// The latest changes that concern something, one to a line. Finding them needs no world, and wording them
// needs no store.
#pragma once

#include "world/history/legend.hpp"
#include "world/store/database.hpp"

namespace ilk::history {

// With nothing set, it asks for all.
struct Query {
  std::vector<Topic> topics;
  std::optional<Topic> author;
  When until;
};

class Listing {
 public:
  Listing(Database& database, const Query& query);

  // The latest first.
  [[nodiscard]] std::string lines(const Legend& legend) const;

 private:
  struct Line {
    std::string start;
    std::string edits;  // the first few that were asked about
    std::size_t more = 0;
  };

  std::vector<Line> lines_;
};

}  // namespace ilk::history
