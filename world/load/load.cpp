// A load, from the top: link the files, compare them with what is saved, and carry out the plan.
#include "atoms/pages.hpp"
#include "world/load/home.hpp"
#include "world/load/restore.hpp"
#include "world/load/retirement.hpp"
#include "world/load/saved_console.hpp"
#include "world/load/saved_values.hpp"
#include "world/store/json_encoding.hpp"

namespace ilk {
namespace {

// The files' half of a load. Mistakes go to the diagnostics.
class Files {
 public:
  Files(World& world, const LoadOptions& options, Diagnostics& diagnostics)
      : program(read_program(world.runtime, options, diagnostics)),
        evolver(world.runtime, program.units),
        runtime_(world.runtime),
        options_(options),
        diagnostics_(diagnostics) {
    if (!program.is_complete || !program.saved) return;
    exported = read_saved_section(*program.saved, runtime_.sources, diagnostics);
    exported_at = std::exchange(program.saved, std::nullopt)->json.at;
    std::ranges::copy(exported->keys, std::back_inserter(program.units.back().module->keys.bare));
  }

  void link(const std::function<void()>& on_names_claimed, const Linker::SavedNumber& saved_number) {
    if (!program.is_complete) return;
    Linker linker(runtime_, diagnostics_);
    linker.on_names_claimed = on_names_claimed;
    linker.saved_number = saved_number;
    const Outcome outcome = runtime_.load([&] { newborns = linker.link(program.units); });
    if (!outcome) diagnostics_.add({0, outcome.message});
    program.modules = {};
    // A package's functions are for the worlds that use it.
    std::error_code no_such_folder;
    if (std::filesystem::equivalent(options_.path / "..", options_.packages, no_such_folder))
      diagnostics_.drop_warnings();
    release_free_pages();  // parsing a large world frees far more than a running one will ask for again
  }

  Program program;
  Evolver evolver;
  std::optional<ExportedImage> exported;
  Location exported_at = 0;
  std::vector<Newborn> newborns;

 private:
  Runtime& runtime_;
  const LoadOptions& options_;
  Diagnostics& diagnostics_;
};

// The saved half. Each step throws a LoadError, or Damage.
class Restorer {
 public:
  Restorer(World& world, Saver& saver, const Image& saved, Files& files, Diagnostics& diagnostics,
           const RestoreOptions& options)
      : load_{with_clock_taken_up(world, saved), saver, saved, files.evolver},
        files_(files),
        diagnostics_(diagnostics),
        options_(options) {}

  // Restores all that is saved, and runs no code. Gives the names that it needs and the files lack.
  std::vector<std::string> restore_all() {
    link_files();
    load_.needs.find_taken_names();
    lineage_.emplace(load_);
    in_one_transaction([this] {
      const std::vector<Newborn> of_console = console_.link_atoms(*lineage_);
      load_.symbols.bind_all();
      refuse_another_world();
      lineage_->compare();
      history_.compare(files_.newborns, [this](std::uint64_t number) { return entities_.has_lived(number); });
      entities_.restore(files_.newborns, of_console, *lineage_, options_.keeps_built);
      console_.link_definitions(history_);
      entities_.drop_definitions();
      values_.emplace(load_, entities_, history_).restore_all();
    });
    in_one_transaction([this] { console_.link_definitions_for_copies(); });
    evolver_.with_retired_names([this] { evolver_.compile_migrations(diagnostics_); });
    refuse_mistakes();
    return load_.needs.lacking_names();
  }

  void make_plan(bool lets_go = false) {
    load_.needs.report();
    if (lets_go) load_.plan.let_stakes_go();
    load_.plan.refuse_if_at_stake();
    std::erase_if(files_.newborns,
                  [this](const Newborn& one) { return entities_.has_lived(one.entity.number()); });
    for (const Newborn& one : files_.newborns) {
      if (load_.saved.symbols.size() > 0)
        load_.plan.note("makes the new entities", one.entity.as_entity()->name->name);
    }
  }

  void carry_out() {
    if (options_.running != nullptr) load_.world.take_over_from(*options_.running);
    if (options_.take_over) options_.take_over(load_.world);
    in_one_transaction([this] {
      values_->note_altered();
      if (!options_.keeps_built) values_->let_files_win();
    });
    lineage_->run_started(entities_.former, [this](const Entity& one) {
      return entities_.has_lived(one.number) && !entities_.is_retired(one);
    });
    begin(files_.newborns);
    evolver_.with_retired_names([&] { has_migrated = evolver_.migrate(); });
    const auto is_in_use = [&](const auto& one) { return has_migrated || one.second.is_in_use; };
    if (std::ranges::any_of(evolver_.all_retired(), is_in_use))
      in_one_transaction([this] { let_go_retired(load_, entities_); });
    lineage_->orphan_again();
    std::vector<Newborn> reborn;
    reborn.reserve(entities_.restarts.size());
    for (const SavedEntities::Restart& restart : entities_.restarts) reborn.push_back({restart.entity});
    begin(reborn);
  }

  // Gives the Saver what only a load changes.
  void remember() {
    Saver& saver = load_.saver;
    entities_.finish();
    history_.put_all(saver.program.definitions);
    saver.program.facts.put(lineage_fact, lineage_->row());
    saver.program.facts.put(done_fact, row_of(evolver_.done()));
    saver.program.facts.put(home_fact, Home(options_.files.path, options_.state).row());
    load_.symbols.refresh();
    saver.save_differences(load_.saved);
  }

  [[nodiscard]] const Plan& plan() const { return load_.plan; }
  [[nodiscard]] const std::vector<std::uint64_t>& connected() const { return entities_.connected; }

  bool has_migrated = false;

 private:
  static World& with_clock_taken_up(World& world, const Image& saved) {
    const ClockFact clock = ClockFact::of(saved);
    world.clock.restore(static_cast<WorldTime>(clock.now));
    world.clock.timers.skip_ids_to(clock.last_timer);
    world.runtime.entities.skip_numbers_below(clock.next_entity);
    return world;
  }

  void refuse_mistakes() const {
    if (diagnostics_.has_errors()) throw LoadError(diagnostics_.errors(load_.runtime.sources));
  }

  // Damage is no Error, and must not pass through a transaction.
  void in_one_transaction(const std::function<void()>& work) {
    std::exception_ptr thrown;
    const Outcome outcome = load_.runtime.load([&] {
      try {
        work();
      } catch (const Damage&) {
        thrown = std::current_exception();
      } catch (const LoadError&) {
        thrown = std::current_exception();
      }
    });
    if (thrown) std::rethrow_exception(thrown);
    if (!outcome)
      throw LoadError(fmt::format("error: the saved state does not fit: {}\n", outcome.summary()));
  }

  void link_files() {
    const auto on_names_claimed = [this] {
      evolver_.act_on_names(load_.symbols, load_.saved, console_.names(), load_.plan);
      console_.follow_renames();
      load_.saver.code.follow_renames(evolver_.new_names());
      entities_.find_numbers(console_.entities());
    };
    files_.link(on_names_claimed, [this](const Atom& name) { return entities_.number_of(name); });
    if (files_.exported && !diagnostics_.has_errors()) check_export(*files_.exported);
    refuse_mistakes();
  }

  // An export's state is taken up once, at the first start; after that the store's is the later.
  void check_export(const ExportedImage& exported) {
    if (&exported.image == &load_.saved) {
      for (const auto& [symbol, at] : exported.mentions) {
        const Symbol& saved = load_.symbols[symbol];
        const auto is_it = [&](const auto& one) { return one.first->name == saved.name; };
        if (load_.symbols.find(saved) != nullptr || std::ranges::any_of(evolver_.all_retired(), is_it))
          continue;
        diagnostics_.error(at, "unknown name `{}`{}", saved.name,
                           load_.runtime.names.hint(saved.name, Atom::Role::key));
      }
      return;
    }
    std::set<std::string> mentioned;
    exported.image.symbols.each([&](const Row& row) { mentioned.insert(Symbol::read(*row.value).name); });
    const auto is_foreign = [&](const Newborn& one) {
      const Atom& name = *one.entity.as_entity()->name;
      return !entities_.has_lived(one.entity.number()) && mentioned.contains(name.name) &&
             evolver_.retired(name) == nullptr;
    };
    if (std::ranges::any_of(files_.newborns, is_foreign))
      throw LoadError("error: this export has a saved state of its own, and needs a new state folder\n");
  }

  // Even if nothing has been touched, the hooks of another world would soon leave things that this one cannot
  // hold.
  void refuse_another_world() const {
    const Home here(options_.files.path, options_.state);
    const std::optional<Home> home = Home::of(load_.saved);
    const auto [declared, missing] = entities_.count_missing();
    if (home && options_.needs_own_state && home->is_still_elsewhere_than(here)) {
      throw LoadError(
          fmt::format("error: the state in {0} belongs to the world {1}, and this is {2}\n"
                      "Nothing has been changed. For that world, say: ilk serve {1} --state {0}\n"
                      "For this one, give --state a folder of its own; or name both it and that folder, to "
                      "take the state over.\n",
                      options_.state.string(), home->path.string(), here.path.string()));
    }
    if ((home ? !home->is_same(here) : load_.saved.origin == Image::Origin::earlier_format) &&
        missing * 2 > declared) {
      throw LoadError(fmt::format(
          "error: the state in {} was saved from another world{}: {} does not declare {} of its {} entities\n"
          "Nothing has been changed. If it is the same world, `rename` or `retire` them.\n",
          options_.state.string(), home ? ", " + home->path.string() : "", here.path.string(), missing,
          declared));
    }
  }

  void begin(std::span<const Newborn> newborns) {
    begin_lives(load_.runtime, newborns, diagnostics_);
    refuse_mistakes();
  }

  Restoration load_;
  Files& files_;
  Evolver& evolver_ = files_.evolver;
  Diagnostics& diagnostics_;
  const RestoreOptions& options_;
  SavedConsole console_{load_};
  SavedEntities entities_{load_};
  DefinitionHistory history_{load_};
  std::optional<Lineage> lineage_;
  std::optional<SavedValues> values_;
};

// Only a load can tell what must be let go, so that takes a second one.
Restored restore_without(std::span<const std::string> let_go, Host& host, const Image& stored,
                         const RestoreOptions& options) {
  Restored result{std::make_unique<World>(host)};
  World& world = *result.world;
  if (options.prepare) options.prepare(world);
  Diagnostics diagnostics;
  Files files(world, options.files, diagnostics);
  const bool is_first_start = stored.facts.find(clock_fact).empty();
  const Image& saved = is_first_start && files.exported ? files.exported->image : stored;
  result.saver = std::make_unique<Saver>(world, saved);
  result.paths = files.program.paths;

  Restorer restorer(world, *result.saver, saved, files, diagnostics, options);
  files.evolver.also_retired = let_go;
  const std::vector<std::string> lacking = restorer.restore_all();
  if (options.lets_go && let_go.empty() && !lacking.empty())
    return restore_without(lacking, host, stored, options);
  restorer.make_plan(options.lets_go && lacking.empty());
  if (!options.is_asked_for && restorer.plan().is_grave())
    return {.paths = result.paths, .plan = restorer.plan().steps()};
  result.saver->watch();
  restorer.carry_out();
  restorer.remember();
  result.connected = restorer.connected();
  result.plan = restorer.plan().steps();
  result.new_names = files.evolver.new_names();
  result.has_migrated = restorer.has_migrated;
  result.warnings = diagnostics.warnings(world.runtime.sources);
  world.runtime.sources.drop_kept();
  return result;
}

}  // namespace

Loaded load_world(World& world, const LoadOptions& options) {
  Loaded loaded;
  Diagnostics& diagnostics = loaded.diagnostics;
  Files files(world, options, diagnostics);
  if (files.exported) {
    Saver unused(world, files.exported->image);
    const RestoreOptions restoring{options, "."};
    try {
      Restorer restorer(world, unused, files.exported->image, files, diagnostics, restoring);
      restorer.restore_all();
      restorer.make_plan();
      restorer.carry_out();
    } catch (const LoadError& refusal) {
      if (!diagnostics.has_errors()) diagnostics.add({files.exported_at, refusal.gist()});
    }
  } else {
    files.link({}, {});
    if (files.program.is_complete) {
      files.evolver.stand_in_for_retired();
      files.evolver.with_retired_names([&] { files.evolver.compile_migrations(diagnostics); });
    }
    const auto is_called_off = [&] {
      return options.supplier != nullptr && options.supplier->is_called_off();
    };
    if (!diagnostics.has_errors()) begin_lives(world.runtime, files.newborns, diagnostics, is_called_off);
  }
  world.runtime.sources.drop_kept();
  return loaded;
}

Restored restore_world(Host& host, const Image& stored, const RestoreOptions& options) {
  return restore_without({}, host, stored, options);
}

}  // namespace ilk
