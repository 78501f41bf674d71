#include "server/lsp/workspace.hpp"

#include "server/lsp/home.hpp"
#include "world/files/files.hpp"

namespace ilk::lsp {

Project* Workspace::find_project(const std::filesystem::path& file, std::string_view text) {
  const std::filesystem::path identity = identity_of(file);
  for (auto& [home, project] : projects_) {
    if (project.has_read(identity)) return &project;
  }
  const auto home = is_file_of(file, world_) ? world_ : home_of(file, text, roots);
  return home ? &projects_.try_emplace(*home, *home, packages_, open_, units).first->second : nullptr;
}

void Workspace::open(const std::string& uri, std::int64_t version, std::string text) {
  const std::filesystem::path path = path_of(uri);
  const Project* project = find_project(path, text);
  open_.insert_or_assign(identity_of(path), OpenFile{path, uri, version, Document(std::move(text), units),
                                                     project != nullptr ? project->home : ""});
  touch_all();
}

void Workspace::close(std::string_view uri) {
  open_.erase(identity_of(path_of(uri)));
  std::erase_if(projects_, [&](const auto& project) {
    return std::ranges::none_of(open_, [&](const auto& file) { return file.second.home == project.first; });
  });
  touch_all();
}

OpenFile* Workspace::edit(std::string_view uri) {
  const auto found = open_.find(identity_of(path_of(uri)));
  if (found == open_.end()) return nullptr;
  for (auto& [home, project] : projects_) {
    if (home == found->second.home || project.has_read(found->first)) project.touch();
  }
  return &found->second;
}

void Workspace::touch_all() {
  for (auto& [home, project] : projects_) project.touch();
}

Project* Workspace::project_for(const std::filesystem::path& file) {
  const std::filesystem::path identity = identity_of(file);
  const auto open = open_.find(identity);
  // A package is best seen from a world that uses it, where more of its uses are.
  Project* best = nullptr;
  for (auto& [home, project] : projects_) {
    const bool has_it = project.has_read(identity) || (open != open_.end() && open->second.home == home);
    if (has_it && (best == nullptr || project.members().size() > best->members().size())) best = &project;
  }
  return best != nullptr || open != open_.end() ? best : find_project(file, read_file(file));
}

Problems Workspace::check_quickly() {
  Problems all;
  for (auto& [home, project] : projects_) {
    const std::filesystem::path tests = home / "tests";
    project.want_fixtures(
        std::ranges::any_of(open_, [&](const auto& file) { return is_within(file.second.path, tests); }));
    project.check_quickly();
    for (const auto& [file, problems] : project.problems()) {
      std::vector<Problem>& listed = all[file];
      const std::vector<Problem> of_others = listed;
      std::ranges::copy_if(problems, std::back_inserter(listed),
                           [&](const Problem& one) { return std::ranges::count(of_others, one) == 0; });
    }
  }
  return all;
}

Problems Workspace::check_fully(const std::function<bool()>& is_needed_elsewhere) {
  for (auto& [home, project] : projects_) project.check_fully(is_needed_elsewhere);
  return check_quickly();
}

bool Workspace::is_fully_checked() const {
  return std::ranges::all_of(projects_, [](const auto& one) { return one.second.is_fully_checked(); });
}

void Workspace::tidy() {
  for (auto& [home, project] : projects_) project.tidy();
}

std::string Workspace::uri_for(const std::filesystem::path& file) const {
  const auto open = open_.find(identity_of(file));
  return open != open_.end() ? open->second.uri : uri_of(file);
}

}  // namespace ilk::lsp
