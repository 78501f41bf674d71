// A world with no players and no store, for the commands that only look at one or tinker with it.
#pragma once

#include "world/load/load.hpp"

namespace ilk {

class PrivateHost : public QuietHost {
 public:
  // What the world prints goes to `output`.
  explicit PrivateHost(std::FILE* output) : output_(output) {}

  void print(std::string_view text) override;
  void report(const ErrorReport& error) override;
  void remark(const std::string& text) override;

  bool shows_traces = false;
  bool has_reported = false;

 private:
  std::FILE* output_;
};

class PrivateWorld final : public PrivateHost {
 public:
  // Throws a LoadError.
  PrivateWorld(const std::filesystem::path& path, std::FILE* output, Limits limits = {},
               std::uint64_t seed = 1);

  World world{*this};
  std::string warnings;
};

void print_error(const ErrorReport& error, bool with_trace);

}  // namespace ilk
