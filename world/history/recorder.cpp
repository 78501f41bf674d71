#include "world/history/recorder.hpp"

#include "functions/text/unicode.hpp"
#include "world/history/differences.hpp"

namespace ilk::history {
namespace {

constexpr std::size_t longest_entry = 200;
constexpr std::size_t room_to_keep = 65'536;

std::string doing_of(const Cause& cause) {
  if (!cause.entry.empty()) return cut_to(longest_entry, on_one_line(cause.entry));
  std::string names;
  for (const Atom* function : cause.functions) {
    if (function != nullptr) names.append(names.empty() ? "" : ", ").append(function->name);
  }
  return names;
}

}  // namespace

Recorder::Recorder(Restored& made, Draft& saved, Load load, const Retention& retention)
    : world_(*made.world),
      saver_(*made.saver),
      is_exact_(retention.is_exact),
      connected_(made.connected.begin(), made.connected.end()) {
  if (!retention.is_on()) {
    leave_gap();
    return;
  }
  record_load(made, saved, std::move(load));
  world_.runtime.before_commit = [this](Mode mode) { record_transaction(mode); };
  world_.players.on_presence = [this](std::uint64_t player, bool is_connected) {
    note_presence(player, is_connected);
  };
}

void Recorder::record_load(const Restored& made, Draft& saved, Load load) {
  // Nothing is ever undone past the first change that is kept, so that one needs no edits.
  if (saver_.history.last != saver_.history.last_gap) {
    saver_.gather(load.rewritten);
    add_differences(edits_, saved, load.rewritten);
    saver_.unsaved = std::move(load.rewritten);
    for (const auto& [old, now] : made.new_names) Edit{Edit::Kind::rename, 0, {}, old, now}.write(edits_);
  }
  add({.nature = load.is_of_files ? Change::Nature::load : Change::Nature::play,
       .undoes = load.undoes,
       .author = load.author,
       .doing = load.doing});
  if (made.has_migrated) saver_.history.last_migration = saver_.history.last;
}

void Recorder::record_transaction(Mode mode) try {
  Runtime& runtime = world_.runtime;
  if (runtime.journal.size() == 0 && edits_.empty()) return;
  const Cause& cause = runtime.cause;
  const bool is_clock = mode == Mode::clock && (cause.actor == 0 || world_.host.role(cause.actor).empty());
  thinner_.begin(is_clock && !is_exact_ ? cause.functions.front() : nullptr, world_.clock,
                 runtime.table.code_version());
  reader_.add_edits(edits_, thinner_);
  if (edits_.empty()) return;

  std::string author = cause.actor != 0 && !is_clock ? world_.host.name_of(cause.actor) : "";
  if (author.empty()) author = mode == Mode::clock ? "clock" : mode == Mode::console ? "console" : by_server;
  add({.nature = mode == Mode::clock ? Change::Nature::clock : Change::Nature::play,
       .author = author,
       .doing = doing_of(cause)});
} catch (const std::bad_alloc&) {
  give_up_on_change();
}

// The game matters more than its history.
void Recorder::give_up_on_change() {
  for (std::string* room : {&edits_, &row_}) std::string().swap(*room);
  leave_gap();
  world_.host.alert("made a change that is too large for its history, which now begins after it");
}

// A hook follows each, and the edit goes with its change.
void Recorder::note_presence(std::uint64_t player, bool is_connected) {
  if (is_connected ? !connected_.insert(player).second : connected_.erase(player) == 0) return;
  Edit{Edit::Kind::presence, player, {}, is_connected ? "" : is_so, is_connected ? is_so : ""}.write(edits_);
}

void Recorder::leave_gap() { saver_.history.last_gap = ++saver_.history.last; }

void Recorder::add(Change change) {
  if (edits_.size() > largest_change) give_up_on_change();
  const ClockFact clock = saver_.clock();
  change.time = time_now();
  change.now = clock.now;
  change.last_timer = clock.last_timer;
  change.edits = edits_;
  change.write(row_);
  saver_.unsaved.changes.put(saver_.history.last + 1, row_);
  ++saver_.history.last;
  for (std::string* room : {&edits_, &row_}) {
    room->clear();
    if (room->capacity() > room_to_keep) room->shrink_to_fit();
  }
}

}  // namespace ilk::history
