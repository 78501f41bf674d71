#include "world/files/unknown_names.hpp"

#include <fmt/ranges.h>

#include <map>

#include "functions/syntax/habits.hpp"
#include "functions/syntax/parser.hpp"
#include "functions/text/unicode.hpp"
#include "world/files/files.hpp"

namespace ilk {
namespace {

namespace fs = std::filesystem;

// The public names of the bundled packages that a world does not use.
class UnusedPackages {
 public:
  UnusedPackages(const fs::path& folder, std::span<const fs::path> used) {
    std::error_code unreadable;
    for (const auto& entry : fs::directory_iterator(folder, unreadable)) {
      const auto has_its_name = [&](const fs::path& one) {
        return one.filename() == entry.path().filename();
      };
      // Sample worlds lie there too, and only a package has a page of its own.
      if (!fs::exists(entry.path() / "README.md", unreadable) || std::ranges::any_of(used, has_its_name))
        continue;
      Diagnostics not_this_worlds;
      not_this_worlds.attempt(0, [&] { read(entry.path(), not_this_worlds); });
    }
  }

  // A `use` line for each that has the name, unless it only adds to what a package below it has.
  [[nodiscard]] std::vector<std::string> ways_to(std::string_view name) const {
    std::vector<std::string> lines;
    for (const auto& [title, package] : packages_) {
      if (package.names.contains(name) && !is_below(package, name))
        lines.push_back(fmt::format("`use {}`", title));
    }
    return lines;
  }

 private:
  struct Package {
    std::set<std::string, std::less<>> names;
    std::vector<std::string> uses;
  };

  void read(const fs::path& folder, Diagnostics& diagnostics) {
    Sources sources;
    Module module;
    for (const fs::path& file : files_below(folder, {".ilk"}))
      parse_file(sources.add(file.string(), read_file(file)), sources, module, diagnostics);
    Package& package = packages_[folder.filename().string()];
    const auto add = [&](const Name& name) {
      if (!name.text.starts_with('_')) package.names.emplace(name.text);
    };
    module.each_function(add);
    for (const AtomDeclaration& atom : module.atoms) {
      if (atom.form != AtomDeclaration::Form::extend) add(atom.name);
    }
    for (const Name& used : module.uses) package.uses.emplace_back(used.text);
  }

  [[nodiscard]] bool is_below(const Package& top, std::string_view name) const {
    std::vector<const Package*> reached{&top};
    for (std::size_t i = 0; i < reached.size(); ++i) {
      for (const std::string& used : reached[i]->uses) {
        const auto found = packages_.find(used);
        if (found == packages_.end() || std::ranges::count(reached, &found->second) > 0) continue;
        if (found->second.names.contains(name)) return true;
        reached.push_back(&found->second);
      }
    }
    return false;
  }

  std::map<std::string, Package> packages_;
};

// Empty for any other message.
std::string_view unknown_name_in(std::string_view message) {
  if (!message.starts_with("unknown name `") && !message.starts_with("unknown function `")) return "";
  message.remove_prefix(message.find('`') + 1);
  return message.substr(0, message.find('`'));
}

// Whether a word that comes next on this line stands alone in a definition's pattern.
bool starts_position(std::string_view line) {
  return line.starts_with('<') && line.ends_with(' ') && line.find('>') == std::string_view::npos;
}

// Each takes a look at its line, and past this many no one reads them.
constexpr std::size_t most_explained = 300;

}  // namespace

void explain_unknown_names(const Program& program, const LoadOptions& options, const Sources& sources,
                           Diagnostics& diagnostics) {
  if (!diagnostics.has_errors()) return;
  std::optional<UnusedPackages> unused;
  const auto ways_to = [&](std::string_view name) -> std::vector<std::string> {
    if (options.supplier != nullptr) return {};  // an editor loads at each key, which leaves no time for this
    if (!unused) unused.emplace(options.packages, program.paths);
    return unused->ways_to(name);
  };
  const auto explain = [&](const std::string& name, Diagnostics::Item& item) {
    const std::string before(sources.locate(item.at).before);
    const std::size_t advice_at = item.message.find(';');
    if (trim(before).ends_with("--")) {
      item.message = fmt::format("{}; {}", item.message.substr(0, advice_at), about_comments);
    } else if (const auto lines = ways_to(name); !lines.empty()) {
      item.message += fmt::format("{} name comes with {}", item.message.ends_with('?') ? " That" : "; that",
                                  fmt::join(lines, " or "));
    } else if (advice_at == std::string::npos && starts_position(before)) {
      item.message +=
          fmt::format("; a parameter is written `{0}:any`, and a kind is declared with `atom {0}`", name);
    }
  };
  for (Diagnostics::Item& item : diagnostics.take_since(0)) {
    const std::string name(unknown_name_in(item.message));
    if (!name.empty() && item.at != 0 && diagnostics.error_count() < most_explained) explain(name, item);
    diagnostics.add(std::move(item));
  }
}

}  // namespace ilk
