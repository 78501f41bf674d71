// A world with a store and no server, which a test can restart, reload and export at will.
#pragma once

#include "functions/value/show.hpp"
#include "support/test_world.hpp"
#include "world/export/export.hpp"
#include "world/history/recorder.hpp"
#include "world/history/rewriting.hpp"
#include "world/history/successor.hpp"
#include "world/store/database.hpp"

namespace ilk::testing {

class SavedGame {
 public:
  // As for a TestWorld. `store` is a file to start from.
  explicit SavedGame(const TestWorld::Files& files, const std::filesystem::path& store = {}) {
    for (const auto& [name, text] : files) folder.write(name, text);
    if (!store.empty()) copy(store, file());
    start();
  }
  explicit SavedGame(const std::string& ilk) : SavedGame(TestWorld::Files{{"world/w.ilk", ilk}}) {}

  [[nodiscard]] World& world() const { return *live.world; }
  [[nodiscard]] std::filesystem::path file() const { return folder.path / "world.db"; }
  [[nodiscard]] Image saved() { return database_->read(); }

  // A console entry's value, or "error: …".
  std::string operator()(const std::string& entry) const {
    const EntryRunner::Result result = EntryRunner(world()).run(entry);
    return result.outcome ? result.value : "error: " + result.outcome.message;
  }

  // Gathers a little, as a busy server does, and writes the batch if that completes it.
  bool save_a_little() { return save_until(Saver::Deadline::min()); }
  void save() { save_until(Saver::Deadline::max()); }

  // From what is on the disk, as after a crash.
  void start() {
    database_.reset();
    database_.emplace(file(), Database::Access::write);
    history::Successor first(host, database_->read(), options());
    adopt(first.loading().finish(), first, {"server", "start"});
    batch_ = {};
  }
  void restart() {
    save();
    start();
  }
  void reload(bool is_asked_for = true) {
    RestoreOptions reloading = options();
    reloading.is_asked_for = is_asked_for;
    const Rows transients = live.saver->transients();
    history::Successor next(host, snapshot(), reloading);
    swap_in(next, transients, {"console", "reload"});
  }

  [[nodiscard]] Image snapshot() { return live.saver->snapshot(batch_); }

  // Saves, and gives the batch.
  Image take_batch() {
    live.saver->gather(batch_);
    database_->write(batch_);
    return std::exchange(batch_, {});
  }

  void swap_in(history::Successor& next, const Rows& transients, history::Load load) {
    Restored made =
        next.loading().finish(transients, [this](World& fresh) { fresh.take_over_from(world()); });
    if (!made.world) throw LoadError("waits:\n" + made.plan);
    adopt(std::move(made), next, std::move(load));
  }

  // As `undo` and `restore` do. Gives what `change` gives, or "error: …".
  template <class Rewrite>
  std::string rewrite(Rewrite change, std::uint64_t undoes = 0) try {
    const Rows transients = live.saver->transients();
    save();
    const Image saved = snapshot();
    history::Draft draft(saved);
    std::string told = change(draft);
    const Image rewritten = draft.changes();
    history::Successor next(host, saved, options(), rewritten);
    swap_in(next, transients, {"console", "rewrite", rewritten, false, undoes});
    return told;
  } catch (const std::runtime_error& refusal) {
    return std::string("error: ") + refusal.what();
  }

  [[nodiscard]] std::uint64_t last_change() const { return live.saver->history.last; }

  std::string undo(std::uint64_t number) {
    return rewrite(
        [&](history::Draft& present) { return undo_change(present, *database_, number, legend()); }, number);
  }
  std::string restore(std::uint64_t entity, std::uint64_t number) {
    return rewrite([&](history::Draft& present) {
      history::Past past(*database_, {number});
      return restore_things(present, past, {&entity, 1}, legend()).told;
    });
  }

  // A copy as it was after that change, as `--at` makes it.
  [[nodiscard]] Restored at(std::uint64_t number) {
    save();
    history::Past past(*database_, {number});
    RestoreOptions looking_back = options();
    looking_back.lets_go = true;
    return restore_world(host, merged(past.present, past.draft.changes()), looking_back);
  }

  [[nodiscard]] history::Legend legend() const { return {world(), *live.saver}; }

  // Edits the world's file and reloads. Gives the plan, or the refusal.
  std::string edit(const std::string& ilk) {
    folder.write("world/w.ilk", ilk);
    try {
      reload();
    } catch (const LoadError& refusal) {
      return refusal.what();
    }
    return live.plan;
  }

  [[nodiscard]] std::string exported() const { return export_world(live, options().files); }

  [[nodiscard]] RestoreOptions options() const {
    return {{folder.path / "world", ILK_SOURCE_DIR "/data"}, folder.path};
  }
  [[nodiscard]] Database& database() { return *database_; }

  ScratchFolder folder;
  TestWorld host;
  Restored live;
  history::Retention retention;  // from the next load on

 private:
  void adopt(Restored made, history::Successor& next, history::Load load) {
    recorder_ = std::make_unique<history::Recorder>(made, next.saved(), std::move(load), retention);
    live = std::move(made);
    world().players.release_messages();
  }

  bool save_until(Saver::Deadline deadline) {
    if (!live.saver->gather(batch_, deadline)) return false;
    database_->write(std::exchange(batch_, {}));
    return true;
  }

  std::optional<Database> database_;
  Image batch_;
  std::unique_ptr<history::Recorder> recorder_;
};

// All the state of a world, and what each of these functions gives for each entity. It shares no code with
// the store or the export. Entities are shown by number, since an export gives them names.
inline std::string state_of(World& world, std::initializer_list<const char*> functions) {
  Runtime& runtime = world.runtime;
  const auto show = [](const Value& value) {
    return to_source(
        value,
        [](const Value& one) {
          return one.is_atom()  ? one.as_atom()->name
                 : one.is_nil() ? "nil"
                                : fmt::format("#{}", one.number());
        },
        [](const Piece& piece) { return fmt::format("{} from {}", piece.source, piece.part); });
  };
  std::multiset<std::string> lines{
      fmt::format("now {} next {}", world.clock.now(), runtime.entities.next_number())};
  const State::Visitor add_value = [&](const Function& function, Args arguments, const Value& value) {
    if (function.field && function.field->is_transient) return;
    lines.insert(function.name.name + show(list_of(arguments)) + " = " + show(value));
  };
  for (const StoredTuple* tuple : runtime.state.tuples.all())
    add_value(*tuple->function, tuple->arguments, tuple->value);
  for (const Entity* entity : entities_of(runtime.shapes, *runtime.hierarchy.entity())) {
    const Value self = entity;
    runtime.state.each_value(*entity, add_value);
    std::string line = show(self) + " is " + show(list_of(ancestry_of(runtime.shapes, self).order())) +
                       " with " + show(world.places.contents(*entity));
    for (const char* name : functions) {
      const Outcome outcome = runtime.transact({}, [&] {
        line +=
            fmt::format(" {} {}", name, show(runtime.vm.call_or_nil(runtime.function(name, 1), {&self, 1})));
        return false;
      });
      if (outcome.status == Outcome::Status::erred) line += " error";
    }
    lines.insert(line);
  }
  std::string text;
  for (const std::string& line : lines) text += line + "\n";
  for (const Timer* timer : world.clock.timers.all()) {
    text += fmt::format("at {}: {}{}\n", timer->due, timer->function->name, show(list_of(timer->arguments)));
  }
  return text;
}

}  // namespace ilk::testing
