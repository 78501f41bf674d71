#include "server/lsp/project.hpp"

#include "functions/text/unicode.hpp"
#include "server/lsp/home.hpp"
#include "world/files/files.hpp"
#include "world/load/load.hpp"

namespace ilk::lsp {
namespace {

// So many definitions are linked in some 10 ms.
constexpr std::size_t most_definitions_at_each_key = 10'000;

// Every version of a file takes locations of its own, and there are only 4 G of them.
constexpr Location last_location_to_go_on_from = 3'000'000'000;

// An editor shows no more, and one missing `use` may cause a million.
constexpr std::size_t most_problems_in_a_file = 1'000;

constexpr std::size_t most_former_worlds = 1;

void append(auto& to, const auto& from) { to.insert(to.end(), from.begin(), from.end()); }

void add_all(Diagnostics& to, const Diagnostics& from) {
  for (const Diagnostics::Item& item : from.items()) to.add(item);
}

}  // namespace

Project::Project(std::filesystem::path home, std::filesystem::path packages, const OpenFiles& open,
                 Units units)
    : home(std::move(home)), packages(std::move(packages)), open_(open), units_(units) {}

void Project::want_fixtures(bool wants) {
  if (std::exchange(wants_fixtures_, wants) != wants) touch();
}

void Project::check_quickly() {
  if (is_stale_) check(!is_large_);
}

void Project::check_fully(const std::function<bool()>& is_needed_elsewhere) {
  if (is_fully_checked()) return;
  // Only a check that changes no file can go back to the one before.
  is_needed_elsewhere_ = is_stale_ ? nullptr : is_needed_elsewhere;
  check(true);
  is_needed_elsewhere_ = nullptr;
}

std::vector<std::filesystem::path> Project::files_in(const std::filesystem::path& package) {
  if (!is_directory(package)) return {package};
  std::vector<std::filesystem::path> files = files_below(package, {".ilk", ".json"});
  for (const auto& [identity, open] : open_) {
    const bool is_unsaved =
        is_file_of(open.path, package) && !is_within(open.path, tests_folder(package)) && !exists(open.path);
    if (is_unsaved) files.insert(std::ranges::upper_bound(files, open.path), open.path);
  }
  return files;
}

void Project::refresh(Entry& entry, const std::filesystem::path& file,
                      const std::filesystem::path& identity) {
  const auto parse = [&](Document document) {
    entry.latest =
        std::make_shared<ParsedFile>(file.lexically_normal(), std::move(document), runtime().sources);
    if (entry.latest->is_readable) entry.readable = entry.latest;
    entry.has_changed = true;
    is_needed_elsewhere_ = nullptr;
  };
  if (const auto open = open_.find(identity); open != open_.end()) {
    entry.on_disk = {};
    if (!entry.latest || entry.latest->document.text() != open->second.document.text())
      parse(open->second.document);
    return;
  }
  std::error_code reported_by_reading;
  const std::pair on_disk{last_write_time(file, reported_by_reading), file_size(file, reported_by_reading)};
  if (entry.latest && entry.on_disk == on_disk) return;
  parse(Document(std::string(without_byte_order_mark(read_file(file))), units_));
  entry.on_disk = on_disk;
}

void Project::note_package(const Module& module, PackageId package) { packages_read_[&module] = package; }

void Project::read(const std::filesystem::path& file, Module& module, Diagnostics& diagnostics,
                   std::optional<SavedSection>& saved) {
  const auto [known, is_new] = identities_.try_emplace(file.native());
  if (is_new) known->second = identity_of(file);
  Entry& entry = files_[known->second];
  refresh(entry, file, known->second);
  const ParsedFile& parsed = entry.readable ? *entry.readable : *entry.latest;
  readings_.push_back({&entry, known->second, &module});
  for (const Pattern& pattern : parsed.module.forgets) overruled_.emplace(pattern.function().text);
  for (const DefinitionDeclaration* rule : parsed.rules) {
    if (rule->replaces) overruled_.emplace(rule->pattern.function().text);
  }
  add_all(diagnostics, entry.latest->mistakes);

  const Module& own = parsed.module;
  append(module.uses, own.uses);
  append(module.reserved, own.reserved);
  append(module.atoms, own.atoms);
  append(module.fields, own.fields);
  append(module.forgets, own.forgets);
  append(module.keys.bare, own.keys.bare);
  append(module.keys.assigned, own.keys.assigned);
  module.keys.map_locals.insert(own.keys.map_locals.begin(), own.keys.map_locals.end());
  append(module.evolution.renames, own.evolution.renames);
  append(module.evolution.migrations, own.evolution.migrations);
  append(module.evolution.retired, own.evolution.retired);
  if (parsed.saved) saved = parsed.saved;
  for (const DefinitionDeclaration* rule : parsed.rules) {
    if (!rule->is_with_line) module.functions_set_aside.push_back(rule->pattern.function());
  }
  module.set_aside.emplace_back([this, index = readings_.size() - 1](const Module::Consumer& define) {
    if (!is_called_off()) define(definitions_to_link(readings_[index]));
  });
}

bool Project::is_called_off() {
  const auto now = std::chrono::steady_clock::now();
  if (has_given_up_ || !is_needed_elsewhere_ || now < next_look_) return has_given_up_;
  next_look_ = now + std::chrono::milliseconds(2);
  return has_given_up_ = is_needed_elsewhere_();
}

std::deque<DefinitionDeclaration> Project::definitions_to_link(Reading& reading) const {
  const Entry& entry = *reading.entry;
  if (!entry.readable) return {};
  if (is_whole_ || entry.has_changed) return entry.readable->module.definitions;
  std::deque<DefinitionDeclaration> definitions;
  for (const DefinitionDeclaration* rule : entry.readable->rules) definitions.push_back(*rule);
  for (const auto& [function, lines] : entry.readable->data) {
    if (answered_anyway_.contains(function) && !overruled_.contains(function)) {
      reading.is_partial = true;
    } else {
      for (const DefinitionDeclaration* line : lines) definitions.push_back(*line);
    }
  }
  return definitions;
}

void Project::check(bool is_whole) {
  if (!by_location_.empty() && by_location_.rbegin()->first > last_location_to_go_on_from) {
    by_location_.clear();
    files_.clear();
    world_.reset();
    is_needed_elsewhere_ = nullptr;
  }
  if (former_.size() > most_former_worlds) tidy();
  World* previous = former_.emplace_back(std::exchange(world_, std::make_unique<World>(host_))).get();
  if (previous != nullptr) std::swap(previous->runtime.sources, runtime().sources);
  readings_.clear();
  packages_read_.clear();
  overruled_.clear();
  is_whole_ = is_whole;
  Diagnostics diagnostics = link();
  if (std::exchange(has_given_up_, false)) {
    std::swap(former_.back()->runtime.sources, runtime().sources);
    std::swap(former_.back(), world_);
    is_whole_ = false;
    return;
  }
  is_stale_ = false;
  note_members();
  // What an unreadable file would have declared is missed everywhere else, and that is no news.
  if (std::ranges::any_of(readings_, [](const Reading& one) { return !one.entry->readable; })) {
    diagnostics = {};
    for (const Member& member : members_) add_all(diagnostics, member.file->mistakes);
  }
  note_problems(diagnostics);
  if (is_whole) note_size_and_functions();
}

Diagnostics Project::link() {
  const LoadOptions options{home, packages, wants_fixtures_, this};
  if (is_whole_) return load_world(*world_, options).diagnostics;
  Diagnostics diagnostics;
  const Program program = read_program(runtime(), options, diagnostics);
  if (program.is_complete) runtime().load([&] { Linker(runtime(), diagnostics).link(program.units); });
  diagnostics.drop_warnings();  // a function may be named only by the data that was left out
  return diagnostics;
}

void Project::note_members() {
  members_.clear();
  by_location_.clear();
  std::map<std::filesystem::path, Entry> still_read;
  for (Reading& reading : readings_) {
    const auto package = packages_read_.find(reading.module);
    reading.entry->member = members_.size();
    reading.entry->has_changed &= !is_whole_;
    members_.push_back({reading.entry->latest.get(),
                        package != packages_read_.end() ? package->second : runtime().names.top()});
    for (const auto& version : {reading.entry->latest, reading.entry->readable}) {
      if (version) by_location_[version->source.start] = version;
    }
    still_read.insert(files_.extract(reading.identity));
  }
  files_ = std::move(still_read);
}

void Project::note_problems(const Diagnostics& diagnostics) {
  Problems found;
  std::map<const ParsedFile*, const Reading*> readings;
  for (const Reading& reading : readings_) {
    if (reading.is_partial) {
      found.insert(problems_.extract(reading.identity));
    } else {
      readings[reading.entry->latest.get()] = &reading;
      const auto known = problems_.find(reading.identity);
      if (is_whole_ || reading.entry->has_changed || known == problems_.end()) continue;
      std::ranges::copy_if(known->second, std::back_inserter(found[reading.identity]), &Problem::is_warning);
    }
  }
  std::set<std::pair<Location, std::string_view>> said;
  for (const Diagnostics::Item& item : diagnostics.items()) {
    const ParsedFile* file = file_at(item.at);
    if (file == nullptr) {
      const auto shown = std::ranges::find(open_, home, [](const auto& one) { return one.second.home; });
      if (shown != open_.end())
        found[shown->first].push_back({{shown->second.path}, item.message, item.is_warning});
    } else if (readings.contains(file) && said.emplace(item.at, item.message).second) {
      std::vector<Problem>& listed = found[readings[file]->identity];
      if (listed.size() == most_problems_in_a_file) continue;
      listed.push_back({file->place_of_token(item.at), sanitize(item.message), item.is_warning});
      if (const ParsedFile* other = file_at(item.see_also))
        listed.back().see_also = other->place_of_token(item.see_also);
    }
  }
  problems_ = std::move(found);
}

void Project::note_size_and_functions() {
  std::size_t definitions = 0;
  for (const Member& member : members_) definitions += member.file->module.definitions.size();
  is_large_ = definitions > most_definitions_at_each_key;
  for (const Function* function : runtime().table.functions()) {
    if (!function->shared.empty()) answered_anyway_.insert(function->name.name);
  }
}

const Project::Member* Project::member(const std::filesystem::path& identity) const {
  const auto found = files_.find(identity);
  return found != files_.end() ? &members_[found->second.member] : nullptr;
}

const ParsedFile* Project::file_at(Location at) const {
  const auto after = by_location_.upper_bound(at);
  const ParsedFile* file = after != by_location_.begin() ? std::prev(after)->second.get() : nullptr;
  return file != nullptr && at - file->source.start <= file->source.size ? file : nullptr;
}

}  // namespace ilk::lsp
