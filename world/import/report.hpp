// What an import brought over, and what it left out and why.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

namespace ilk::areas {

struct Origin {
  std::string file;
  int line = 0;
};

enum class Part {
  zones,
  rooms,
  exits,
  doors,
  extra_descriptions,
  mobiles,
  objects,
  shops,
  resets,
  triggers,
  quests,
  help_pages,
  socials,
  players
};

struct Tally {
  int imported = 0;
  int skipped = 0;
};

class Report {
 public:
  void imported(Part part, int count = 1) { tallies_.at(static_cast<std::size_t>(part)).imported += count; }

  // `cause` is counted with its like, and `detail` says which this one is.
  void skipped(Part part, const std::string& cause, const Origin& origin, const std::string& detail);
  void skipped(Part part, const std::string& cause, int count);

  // A piece of a record that was otherwise imported.
  void left_out(const std::string& cause, const Origin& origin, const std::string& detail);
  void left_out(const std::string& cause, int count = 1);

  // So many of an area's rooms can be reached from the start.
  void reached(const std::string& area, int rooms, int of);

  [[nodiscard]] Tally tally(Part part) const { return tallies_.at(static_cast<std::size_t>(part)); }

  // The counts, and then the same followed by the file and line of each loss.
  [[nodiscard]] std::string summary() const;
  [[nodiscard]] std::string in_full() const;

 private:
  struct Loss {
    int count = 0;
    std::string places;
  };

  std::array<Tally, static_cast<std::size_t>(Part::players) + 1> tallies_;
  std::map<std::string, Loss> losses_;
  int rooms_reached_ = 0;
  Loss cut_off_;
};

}  // namespace ilk::areas
