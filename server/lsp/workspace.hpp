// The files that an editor has open, and the worlds that they belong to.
#pragma once

#include "server/lsp/project.hpp"

namespace ilk::lsp {

class Workspace {
 public:
  // With a `world`, the files in it are of no other.
  Workspace(std::filesystem::path packages, std::filesystem::path world)
      : packages_(std::move(packages)), world_(std::move(world)) {}

  void open(const std::string& uri, std::int64_t version, std::string text);
  void close(std::string_view uri);

  // The file, for the caller to change; null if it is not open.
  OpenFile* edit(std::string_view uri);

  // Files may have changed on disk.
  void touch_all();

  // Not yet checked. Null if the file is of no world.
  Project* project_for(const std::filesystem::path& file);

  // Each only checks again what has been touched.
  Problems check_quickly();
  Problems check_fully(const std::function<bool()>& is_needed_elsewhere);
  [[nodiscard]] bool is_fully_checked() const;
  void tidy();

  // As the editor spells it, if it has.
  [[nodiscard]] std::string uri_for(const std::filesystem::path& file) const;

  [[nodiscard]] const OpenFiles& open_files() const { return open_; }
  [[nodiscard]] std::map<std::filesystem::path, Project>& projects() { return projects_; }

  Units units = Units::utf16;
  std::vector<std::filesystem::path> roots;

 private:
  Project* find_project(const std::filesystem::path& file, std::string_view text);

  std::filesystem::path packages_;
  std::filesystem::path world_;
  OpenFiles open_;
  std::map<std::filesystem::path, Project> projects_;  // by home
};

}  // namespace ilk::lsp
