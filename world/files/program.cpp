#include "world/files/program.hpp"

#include "atoms/suggest.hpp"
#include "functions/runtime.hpp"
#include "functions/syntax/parser.hpp"
#include "functions/text/unicode.hpp"
#include "world/files/files.hpp"

namespace ilk {
namespace {

namespace fs = std::filesystem;

// Chains of `use` are followed by recursion, and each package keeps a list of all below it.
constexpr std::size_t max_packages = 1'000;

std::size_t size_of(const Evolution& lines) {
  return lines.renames.size() + lines.migrations.size() + lines.retired.size();
}

class PackageReader {
 public:
  PackageReader(Runtime& runtime, const LoadOptions& options, Program& program, Diagnostics& diagnostics)
      : runtime_(runtime),
        options_(options),
        program_(program),
        diagnostics_(diagnostics),
        beside_((options.path / "..").lexically_normal()) {}

  void read_all() {
    const PackageId world = read_package(options_.path, {});
    if (options_.with_fixtures && has_fixtures(options_.path))
      read_package(tests_folder(options_.path), {world});
  }

 private:
  PackageId read_package(const fs::path& path, std::vector<PackageId> uses) {
    if (options_.before_package) options_.before_package(path);
    Module& module = program_.modules.emplace_back();
    const fs::path identity = fs::weakly_canonical(path);
    read_[identity] = std::nullopt;
    const std::vector<fs::path> files = options_.supplier != nullptr ? options_.supplier->files_in(path)
                                        : fs::is_directory(path)     ? files_below(path, {".ilk", ".json"})
                                                                     : std::vector{path};
    if (files.empty()) refuse("{} has no .ilk or .json file in it", path.string());
    for (const fs::path& file : files) guard(0, [&] { read_source(file, module, &file == &files.back()); });
    for (const Name& name : module.uses) guard(name.at, [&] { uses.push_back(use(name.text, identity)); });

    const PackageId package = runtime_.names.add_package(identity.stem().string(), uses);
    read_[identity] = package;
    if (options_.supplier != nullptr) options_.supplier->note_package(module, package);
    program_.units.push_back({package, &module});
    program_.paths.push_back(path);
    return package;
  }

  void guard(Location at, const std::function<void()>& step) {
    if (!diagnostics_.attempt(at, step)) program_.is_complete = false;
  }

  void read_source(const fs::path& file, Module& module, bool is_last) {
    if (options_.supplier != nullptr)
      return options_.supplier->read(file, module, diagnostics_, program_.saved);
    std::string text = read_file(file);
    const bool is_json = has_ending(file, ".json");
    if (!is_json && !has_ending(file, ".ilk"))
      refuse("{} is not a .ilk or .json file, or a folder", file.string());
    Source& source = runtime_.sources.add(file.lexically_normal().string(), std::move(text));
    const auto read = [&source, &sources = runtime_.sources, is_json](Module& into, Diagnostics& diagnostics,
                                                                      std::optional<SavedSection>& saved) {
      return is_json ? read_json_file(source, sources, into, diagnostics, saved)
                     : parse_file(source, sources, into, diagnostics);
    };
    const std::size_t evolution_size = size_of(module.evolution);
    if (!read(module, diagnostics_, program_.saved)) program_.is_complete = false;
    if (is_last) return;

    auto kept = std::make_shared<std::deque<DefinitionDeclaration>>(std::exchange(module.definitions, {}));
    for (const DefinitionDeclaration& definition : *kept) {
      if (!definition.is_with_line) module.functions_set_aside.push_back(definition.pattern.function());
    }
    if (!options_.is_hurried) kept.reset();
    const bool is_text_needed = program_.saved || size_of(module.evolution) != evolution_size;
    module.set_aside.emplace_back(
        [read, &source, file, kept, is_text_needed](const Module::Consumer& define) {
          Module again;
          Diagnostics reported_already;
          std::optional<SavedSection> kept_already;
          if (!kept) read(again, reported_already, kept_already);
          define(std::move(kept ? *kept : again.definitions));
          if (!is_text_needed) source.drop_text([file] { return read_file(file); });
        });
  }

  PackageId use(std::string_view name, const fs::path& user) {
    const fs::path path = find_package(name, user);
    if (fs::path(name).is_absolute()) by_path_.push_back(path);
    const auto known = read_.find(fs::weakly_canonical(path));
    if (known == read_.end()) {
      if (read_.size() == max_packages)
        refuse("a world may use up to the limit of {} packages", max_packages);
      return read_package(path, {});
    }
    if (!known->second) refuse("`use {}` makes a cycle: that package uses {}", name, user.stem().string());
    return *known->second;
  }

  [[nodiscard]] fs::path find_package(std::string_view name, const fs::path& user) const {
    if (name.find('/') != std::string_view::npos && fs::exists(beside_ / name)) return beside_ / name;
    const std::string wanted = to_lower(name);
    // An export names each package by its path, so those that lie beside one another have been read by now.
    const auto read = std::ranges::find(
        by_path_, wanted, [](const fs::path& path) { return to_lower(path.filename().string()); });
    if (read != by_path_.end() && *read != user) return *read;
    NearName near(wanted);
    // A world that is reached through a link has neighbours at both ends of it.
    for (const fs::path& folder :
         {beside_, fs::weakly_canonical(options_.path).parent_path(), options_.packages}) {
      std::error_code unreadable;
      for (const auto& entry : fs::directory_iterator(folder, unreadable)) {
        const std::string candidate = to_lower(entry.path().filename().string());
        if (!entry.is_directory(unreadable)) continue;
        near.consider(candidate);
        const bool is_it = candidate == wanted && fs::weakly_canonical(entry.path()) != user;
        if (is_it && !files_below(entry.path(), {".ilk", ".json"}).empty()) return entry.path();
      }
    }
    refuse("unknown package `{}`: there is no such folder beside the world or in {}{}", name,
           options_.packages.string(), near.hint());
  }

  Runtime& runtime_;
  const LoadOptions& options_;
  Program& program_;
  Diagnostics& diagnostics_;
  fs::path beside_;
  std::vector<fs::path> by_path_;
  std::map<fs::path, std::optional<PackageId>> read_;  // with no id while it is being read
};

}  // namespace

Program read_program(Runtime& runtime, const LoadOptions& options, Diagnostics& diagnostics) {
  Program program;
  program.is_complete &= diagnostics.attempt(0, [&] {
    try {
      PackageReader(runtime, options, program, diagnostics).read_all();
    } catch (const fs::filesystem_error& error) {
      refuse("cannot read {}: {}", error.path1().string(), error.code().message());
    }
  });
  return program;
}

}  // namespace ilk
