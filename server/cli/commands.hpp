// What each `ilk` subcommand does, once main.cpp has read its options. Each gives the exit status, or throws.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "server/cli/folders.hpp"

namespace ilk {

// Transcripts are played with this seed unless told otherwise, so that they repeat.
constexpr std::uint64_t default_seed = 1;

struct TestOptions {
  std::vector<std::filesystem::path> transcripts;
  bool updates = false;
  bool shows_coverage = false;
};

int run_check(const std::filesystem::path& world);
int run_check_state(const std::filesystem::path& world, const std::filesystem::path& state);
int run_console(const std::filesystem::path& world, std::uint64_t seed);
int run_live_console(const std::filesystem::path& state);
int run_stored_console(const std::filesystem::path& world, const std::filesystem::path& state,
                       const std::string& at, std::uint64_t seed);
int run_export(const std::filesystem::path& world, const std::filesystem::path& state, const std::string& at,
               bool only_built);
int run_rewind(const std::filesystem::path& world, const std::filesystem::path& state, const std::string& to);
int run_play(const std::filesystem::path& world, std::uint64_t seed);
int run_test(const std::filesystem::path& world, TestOptions options, std::uint64_t seed);
int run_fmt(const std::vector<std::filesystem::path>& paths, bool only_checks);
int run_lsp(const std::filesystem::path& world);
int run_graph(const std::filesystem::path& world, bool draws_map);
int run_new(const std::filesystem::path& folder);
int run_import_circle(const std::filesystem::path& from, const std::filesystem::path& to);
int run_reference();

}  // namespace ilk
