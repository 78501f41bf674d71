// What an import brought over, and what it left out and why.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "world/import/records.hpp"

namespace ilk::circle {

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
  quests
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

  [[nodiscard]] Tally tally(Part part) const { return tallies_.at(static_cast<std::size_t>(part)); }

  // The counts, and then the same followed by the file and line of each loss.
  [[nodiscard]] std::string summary() const;
  [[nodiscard]] std::string in_full() const;

 private:
  struct Loss {
    int count = 0;
    std::string places;
  };

  std::array<Tally, static_cast<std::size_t>(Part::quests) + 1> tallies_;
  std::map<std::string, Loss> losses_;
};

}  // namespace ilk::circle
