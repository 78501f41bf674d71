// The folder that `--state` names, held by one server at a time.
#pragma once

#include "world/store/descriptor.hpp"

namespace ilk {

constexpr const char* store_file_name = "world.db";
constexpr const char* console_socket_name = "console.sock";

class StateFolder {
 public:
  // Makes it if need be. Throws a std::runtime_error if another server has it, which ends with the
  // remedy.
  explicit StateFolder(const std::filesystem::path& path,
                       std::string_view remedy = "stop that one, or choose another with --state");

  // Absolute.
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;

  // The folder's own lock outlasts the deleting of any file. The file's is the one that format 2's servers
  // take.
  Descriptor folder_;
  Descriptor lock_;
};

}  // namespace ilk
