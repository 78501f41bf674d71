// A world's files and those of the packages that it uses, read into declarations and not yet linked.
#pragma once

#include <filesystem>

#include "functions/link/linker.hpp"
#include "world/files/json_reader.hpp"

namespace ilk {

// Stands in for the disk, as an editor does with its unsaved files.
class FileSupplier {
 public:
  virtual ~FileSupplier() = default;

  virtual std::vector<std::filesystem::path> files_in(const std::filesystem::path& package) = 0;
  virtual void read(const std::filesystem::path& file, Module& module, Diagnostics& diagnostics,
                    std::optional<SavedSection>& saved) = 0;
  virtual void note_package(const Module& module, PackageId package) = 0;

  // Whether the World is no longer wanted, so that the rest of the load may be skipped.
  virtual bool is_called_off() = 0;
};

struct LoadOptions {
  std::filesystem::path path;      // a file or a folder
  std::filesystem::path packages;  // where `use` looks after beside the world
  bool with_fixtures = false;      // the .ilk and .json files in its tests/, as a package above it
  FileSupplier* supplier = nullptr;
  bool is_hurried = false;  // players are waiting, so a fifth of the time is saved at a cost in memory
  std::function<void(const std::filesystem::path&)> before_package;  // is read, even in a load that fails
};

struct Program {
  std::deque<Module> modules;
  std::vector<Linker::Unit> units;           // in rising rank
  std::vector<std::filesystem::path> paths;  // the file or folder of each
  std::optional<SavedSection> saved;         // if it is an export

  // False if a whole file or package is missing, when the names that it declares would all be reported too.
  bool is_complete = true;
};

// Adds each package to the runtime's names, and each file to its sources.
[[nodiscard]] Program read_program(Runtime& runtime, const LoadOptions& options, Diagnostics& diagnostics);

}  // namespace ilk
