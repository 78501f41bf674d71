// The `rename`, `migrate` and `retire` lines of a program, and which of them act on this store.
//
// A line acts whenever the store has its name and the files do not. If the files declare the name too, it
// acts once: so the store remembers every line that it has seen. A package's lines act only on that package's
// names.
#pragma once

#include <unordered_set>

#include "functions/link/linker.hpp"
#include "world/load/plan.hpp"
#include "world/store/rows.hpp"
#include "world/store/symbols.hpp"

namespace ilk {

class Evolver {
 public:
  // An atom whose saved things may go.
  struct Retired {
    PackageId package = 0;
    bool is_declared =
        false;  // by the files, still. If not, the atom has no role except while migrations run

    // What the saved things take it for. The rest is filled in as they are restored.
    Atom::Role role = Atom::Role::function;
    bool is_in_use = false;
  };

  // Takes the lines from the units. With no store, or a new one, every line counts as done.
  Evolver(Runtime& runtime, std::span<const Linker::Unit> units);

  // Once the files' names are claimed, and before any symbol is bound. `console_names` are those that the
  // console has declared.
  void act_on_names(Symbols& symbols, const Image& saved, const std::set<std::string>& console_names,
                    Plan& plan);

  // Before that: names to treat as a new `retire` of the world's would, in this load only.
  std::span<const std::string> also_retired;

  // Instead, with no store: only lets migrations name what is retired.
  void stand_in_for_retired();

  // Null unless a `retire` acts on it.
  [[nodiscard]] Retired* retired(const Atom& atom);
  [[nodiscard]] const std::map<Atom*, Retired>& all_retired() const { return retired_; }
  [[nodiscard]] bool was_renamed(std::uint64_t symbol) const { return renamed_symbols_.contains(symbol); }
  [[nodiscard]] bool has_renamed() const { return !renamed_symbols_.empty(); }

  // For each `rename` of a builder's tag (see world/built.hpp): the entity's name that the files give it.
  [[nodiscard]] std::vector<std::pair<std::string_view, Atom*>> built_tags() const;

  // For code that was saved as text: what to call each old name now. And for fingerprints, the reverse.
  [[nodiscard]] const NameMap& new_names() const { return new_names_; }
  [[nodiscard]] const NameMap& former_names() const { return former_names_; }

  // Gives the retired names their roles while `work` runs.
  void with_retired_names(const std::function<void()>& work);

  // Compiles every migration, reporting its mistakes. `migrate` runs those that are due, and gives whether
  // any was, or throws a LoadError. Both need the retired names.
  void compile_migrations(Diagnostics& diagnostics);
  bool migrate();

  [[nodiscard]] const DoneLines& done() const { return done_; }

 private:
  struct Lines {
    PackageId package;
    Evolution evolution;
    bool is_new = true;  // to the store, which therefore has nothing from before them
  };
  struct Compiled {
    const Migration* migration;
    Definition code;
  };

  // Gives whether it is new to the store, which remembers it from now on.
  bool see(const Symbols& symbols, const Lines& lines, std::string line);
  [[nodiscard]] bool concerns(const Symbols& symbols, const Symbol& symbol, PackageId package) const;
  bool rename(Symbols& symbols, PackageId package, const Rename& line, bool is_new, Plan& plan);
  void retire(Symbols& symbols, PackageId package, const Name& name, bool is_new, Plan& plan);
  void note_new_name(PackageId package, const Rename& line);
  Atom& stand_in_for(const Name& name, PackageId package);
  [[nodiscard]] bool files_have(std::string_view name, PackageId package) const;

  Runtime& runtime_;
  std::vector<Lines> lines_;
  DoneLines done_;
  std::unordered_multimap<std::string, std::uint64_t> symbols_by_name_;
  std::unordered_set<std::uint64_t> renamed_symbols_;
  std::map<Atom*, Retired> retired_;
  std::set<const Migration*> due_;
  std::vector<Compiled> compiled_;
  NameMap new_names_;
  NameMap former_names_;
};

}  // namespace ilk
