// One world, as the editor has it. Each check makes a new World by the code that `ilk check` runs, from files
// that are parsed only when they change.
//
// A large world is mostly plain data, which takes too long to link at each key. So it is checked twice: at
// once without the data of the files that have not changed, and in full when the typing stops.
#pragma once

#include <set>

#include "server/lsp/parsed_file.hpp"
#include "world/files/program.hpp"
#include "world/world.hpp"

namespace ilk::lsp {

struct OpenFile {
  std::filesystem::path path;
  std::string uri;
  std::int64_t version = 0;
  Document document;
  std::filesystem::path home;  // of the project that answers for it; empty if there is none
};

// Both go by `identity_of`.
using OpenFiles = std::map<std::filesystem::path, OpenFile>;

struct Problem {
  Place place;
  std::string message;
  bool is_warning = false;
  std::optional<Place> see_also;

  bool operator==(const Problem&) const = default;
};
using Problems = std::map<std::filesystem::path, std::vector<Problem>>;

class Project final : FileSupplier {
 public:
  struct Member {
    const ParsedFile* file;
    PackageId package;
  };

  Project(std::filesystem::path home, std::filesystem::path packages, const OpenFiles& open, Units units);

  // Says that some file may have changed.
  void touch() { is_stale_ = true; }
  void want_fixtures(bool wants);

  // After these the rest may be asked. The second gives up, and changes nothing, once `is_needed_elsewhere`.
  void check_quickly();
  void check_fully(const std::function<bool()>& is_needed_elsewhere = {});
  [[nodiscard]] bool is_fully_checked() const { return !is_stale_ && is_whole_; }

  // Frees the Worlds before the latest, which need not delay an answer.
  void tidy() { former_.clear(); }

  [[nodiscard]] Runtime& runtime() const { return world_->runtime; }
  [[nodiscard]] const Problems& problems() const { return problems_; }
  [[nodiscard]] const std::vector<Member>& members() const { return members_; }
  [[nodiscard]] const Member* member(const std::filesystem::path& identity) const;
  [[nodiscard]] bool has_read(const std::filesystem::path& identity) const {
    return files_.contains(identity);
  }

  // Null for what is built in.
  [[nodiscard]] const ParsedFile* file_at(Location at) const;

  const std::filesystem::path home;
  const std::filesystem::path packages;

 private:
  struct Entry {
    std::shared_ptr<ParsedFile> latest;
    std::shared_ptr<ParsedFile> readable;  // stands in while JSON is half written, or its names would all go
    std::pair<std::filesystem::file_time_type, std::uintmax_t> on_disk;  // zero while it is open
    bool has_changed = false;                                            // since the last full check
    std::size_t member = 0;
  };
  struct Reading {
    Entry* entry;
    std::filesystem::path identity;
    const Module* module;
    bool is_partial = false;
  };

  std::vector<std::filesystem::path> files_in(const std::filesystem::path& package) override;
  void read(const std::filesystem::path& file, Module& module, Diagnostics& diagnostics,
            std::optional<SavedSection>& saved) override;
  void note_package(const Module& module, PackageId package) override;
  bool is_called_off() override;
  void refresh(Entry& entry, const std::filesystem::path& file, const std::filesystem::path& identity);

  std::deque<DefinitionDeclaration> definitions_to_link(Reading& reading) const;

  void check(bool is_whole);
  Diagnostics link();
  void note_members();
  void note_problems(const Diagnostics& diagnostics);
  void note_size_and_functions();

  const OpenFiles& open_;
  Units units_;
  QuietHost host_;
  std::unique_ptr<World> world_;  // its sources are handed on from each World to the next
  std::vector<std::unique_ptr<World>> former_;
  std::map<std::filesystem::path, Entry> files_;
  std::unordered_map<std::string, std::filesystem::path> identities_;
  std::vector<Member> members_;
  std::map<Location, std::shared_ptr<const ParsedFile>> by_location_;
  Problems problems_;
  // Functions whose calls are no mistake without the data.
  std::set<std::string, std::less<>> answered_anyway_;
  bool is_large_ = false;
  bool is_stale_ = true;
  bool is_whole_ = false;
  bool wants_fixtures_ = false;

  // While a check runs.
  std::vector<Reading> readings_;
  std::map<const Module*, PackageId> packages_read_;
  std::set<std::string_view> overruled_;  // by `forget` or `replace`, which need what they overrule
  std::function<bool()> is_needed_elsewhere_;
  std::chrono::steady_clock::time_point next_look_;
  bool has_given_up_ = false;
};

}  // namespace ilk::lsp
