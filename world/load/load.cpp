// A load, from the top: link the files, compare them with what is saved, and carry out the plan.
#include "atoms/pages.hpp"
#include "world/files/unknown_names.hpp"
#include "world/load/catch_up.hpp"
#include "world/load/home.hpp"
#include "world/load/restore.hpp"
#include "world/load/retirement.hpp"
#include "world/load/saved_console.hpp"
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
    explain_unknown_names(program, options_, runtime_.sources, diagnostics_);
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
      : load_{world, saver, saved, files.evolver},
        files_(files),
        diagnostics_(diagnostics),
        options_(options) {
    load_.take_up(ClockFact::of(saved));
  }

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

  bool catch_up(const Image& batch) try {
    if (!catching_up_) catching_up_ = std::make_unique<CatchUp>(load_, entities_, *values_);
    bool is_done = false;
    in_one_transaction([&] { is_done = catching_up_->take(batch); });
    return is_done;
  } catch (const LoadError&) {
    return false;
  } catch (const Damage&) {
    return false;
  }

  void restore_transients(const Rows& rows) {
    in_one_transaction([&] { rows.each([this](const Row& row) { values_->restore_transient(row); }); });
  }

  void carry_out() {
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

  // These two give the Saver what only a load changes: most of it before the plan is carried out, and the
  // rest after.
  void remember() {
    entities_.remember();
    history_.hand_over(load_.saver.program.definitions);
    load_.symbols.refresh();
    load_.saver.save_differences(load_.saved);
  }

  void remember_the_rest() {
    Rows& facts = load_.saver.program.facts;
    facts.put(lineage_fact, lineage_->row(entities_.first_new_number()));
    facts.put(done_fact, row_of(evolver_.done()));
    facts.put(home_fact, Home(options_.files.path, options_.state).row());
    load_.saver.end_load(load_.saved, entities_.finish());
  }

  // What takes long to free, and holds no share of a value.
  std::shared_ptr<void> take_leftovers() {
    std::tuple leftovers(std::move(entities_), std::move(lineage_), std::move(catching_up_));
    return std::make_shared<decltype(leftovers)>(std::move(leftovers));
  }

  [[nodiscard]] const Plan& plan() const { return load_.plan; }
  [[nodiscard]] const std::vector<std::uint64_t>& connected() const { return entities_.connected; }

  bool has_migrated = false;

 private:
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
        const Symbol saved = load_.symbols[symbol];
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
  SavedEntities entities_{load_, ClockFact::of(load_.saved).next_entity + options_.spare_numbers};
  DefinitionHistory history_{load_};
  std::optional<Lineage> lineage_;
  std::optional<SavedValues> values_;
  std::unique_ptr<CatchUp> catching_up_;
};

}  // namespace

struct Loading::Parts {
  Parts(Host& host, const Image& stored, const RestoreOptions& options)
      : world(new_world(host, options)),
        files(*world, options.files, diagnostics),
        saved(stored.facts.find(clock_fact).empty() && files.exported ? files.exported->image : stored),
        saver(std::make_unique<Saver>(*world, saved)),
        restorer(*world, *saver, saved, files, diagnostics, options) {}

  static std::unique_ptr<World> new_world(Host& host, const RestoreOptions& options) {
    auto world = std::make_unique<World>(host);
    if (options.prepare) options.prepare(*world);
    return world;
  }

  std::unique_ptr<World> world;
  Diagnostics diagnostics;
  Files files;
  const Image& saved;
  std::unique_ptr<Saver> saver;
  Restorer restorer;
  std::string warnings;
};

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

Loading::Loading(Host& host, const Image& saved, RestoreOptions options)
    : options_(std::move(options)), parts_(std::make_unique<Parts>(host, saved, options_)) {
  std::vector<std::string> lacking = parts_->restorer.restore_all();
  if (options_.lets_go && !lacking.empty()) {
    // Only a load can tell what must be let go, so that takes a second one.
    parts_ = std::make_unique<Parts>(host, saved, options_);
    parts_->files.evolver.also_retired = lacking;
    lacking = parts_->restorer.restore_all();
  }
  parts_->restorer.make_plan(options_.lets_go && lacking.empty());
  parts_->restorer.remember();
  Sources& sources = parts_->world->runtime.sources;
  parts_->warnings = parts_->diagnostics.warnings(sources);
  sources.drop_kept();
}

Loading::~Loading() = default;

bool Loading::catch_up(const Image& batch) { return parts_->restorer.catch_up(batch); }

bool Loading::has_new_entities() const { return !parts_->files.newborns.empty(); }

void Loading::warm_up() {
  // Words are code, which is not to see a world that a migration has yet to put right.
  if (!parts_->restorer.plan().is_grave()) static_cast<void>(parts_->world->commands.is_verb_for({}, ""));
}

Restored Loading::finish(const Rows& transients, const std::function<void(World&)>& take_over) {
  Restorer& restorer = parts_->restorer;
  Restored result{.paths = parts_->files.program.paths, .plan = restorer.plan().steps()};
  if (!options_.is_asked_for && restorer.plan().is_grave()) return result;

  restorer.restore_transients(transients);
  parts_->saver->watch();
  if (take_over) take_over(*parts_->world);
  restorer.carry_out();
  restorer.remember_the_rest();

  result.world = std::move(parts_->world);
  result.saver = std::move(parts_->saver);
  result.connected = restorer.connected();
  result.plan = restorer.plan().steps();
  result.warnings = std::move(parts_->warnings);
  result.new_names = parts_->files.evolver.new_names();
  result.has_migrated = restorer.has_migrated;
  leftovers_ = restorer.take_leftovers();
  parts_.reset();
  return result;
}

Restored restore_world(Host& host, const Image& saved, const RestoreOptions& options) {
  return Loading(host, saved, options).finish();
}

}  // namespace ilk
