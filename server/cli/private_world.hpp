// A world with no players and no store, for the commands that only look at one or tinker with it.
#pragma once

#include "world/load/load.hpp"

namespace ilk {

class PrivateHost : public Host {
 public:
  // What the world prints goes to `output`.
  explicit PrivateHost(std::FILE* output) : output_(output) {}

  void send(std::uint64_t /*player*/, const std::string& /*text*/) override {}
  void send_gmcp(std::uint64_t /*player*/, const std::string& /*name*/, const Value& /*value*/) override {}
  void close(std::uint64_t /*player*/) override {}
  void print(std::string_view text) override;
  void report(const ErrorReport& error) override;
  std::string_view role(std::uint64_t /*player*/) override { return {}; }
  ClientInfo client(std::uint64_t /*player*/) override { return {}; }
  std::optional<std::uint64_t> character(std::string_view /*name*/) override { return std::nullopt; }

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
