// Where a script's variables live. Each is a local of ilk if it can be. It is in the run's table instead,
// behind `dg_var` and `dg_set`, if another script may change it, or if this one works out names as it runs.
//
// That depends on the whole script, which is therefore translated twice: `settle` comes between.
#pragma once

#include <map>

#include "world/import/dg/translator.hpp"

namespace ilk::dg {

class Variables {
 public:
  explicit Variables(const Setting& setting) : setting_(setting) {}

  // Names are in lower case. These give ilk source.
  std::string read(const std::string& name);
  std::string assign(const std::string& name, const std::string& value, bool is_outermost);
  std::string unset(const std::string& name);
  [[nodiscard]] std::vector<std::string> declarations() const;

  void note_computed_name() { has_computed_names_ = true; }
  [[nodiscard]] bool is_assigned(const std::string& name) const;
  void settle();

 private:
  struct Use {
    bool is_assigned = false;
    bool starts_outermost = false;  // its first mention assigns it, outside any block
    bool is_local = false;
    bool is_declared = false;
  };

  const Setting& setting_;
  std::map<std::string, Use> uses_;
  bool has_computed_names_ = false;
};

}  // namespace ilk::dg
