// Which of a world's own definitions its transcripts reach. Each is played on a fresh world, from the same
// files, so a definition is known by its place in them.
#pragma once

#include <unordered_set>

#include "functions/runtime.hpp"
#include "functions/table/watcher.hpp"

namespace ilk {

class Coverage final : public Watcher {
 public:
  void step(const Step& step) override;
  void chose(const Dispatcher& dispatcher, Args arguments, const Definition* best,
             const Value* stored) override;

  // For a world that has been loaded and not played.
  [[nodiscard]] std::string report(const Runtime& runtime, PackageId package) const;

 private:
  void note_if_constant(const Definition* definition);

  std::unordered_set<Location> reached_;
};

}  // namespace ilk
