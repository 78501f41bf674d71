// Turns the journal of a transaction that is about to commit into edits. The journal has what each write
// overwrote and the world has the result, so a thing that changed many times makes one edit, or none.
#pragma once

#include "world/history/thinner.hpp"
#include "world/store/change.hpp"
#include "world/store/saver.hpp"

namespace ilk::history {

// Of a change's edits. SQLite could not take a row of four times this.
constexpr std::size_t largest_change = 250'000'000;

class JournalReader {
 public:
  JournalReader(World& world, Encoder& encoder);

  // Past `largest_change`, it may leave some out.
  void add_edits(std::string& edits, Thinner& thinner);

 private:
  using Write = Thinner::Write;
  struct Move {
    const Entity* entity;
    const Entity* holder;
    std::uint64_t arrival;
  };

  void sort_out(Thinner& thinner);
  bool sort_out_batch(std::span<const ilk::Change> changes, Thinner& thinner);
  void sort_out_call(std::span<const ilk::Change> changes, Thinner& thinner);
  void add_life(const ilk::Change& first);
  void add_dropped(std::uint64_t entity, const Definition& definition, bool is_dropped);
  void add_move(const Move& first);
  void add_values(Thinner& thinner);
  void restate(const Entity& entity, const Function& field);
  void add_edit(const Edit& edit, const Value* now);
  void add_value(std::span<const Write> writes);
  void add_parts(Edit edit, std::span<const Write> writes);
  void add_timers(Thinner& thinner);
  void add_declaration(ConsoleLayer::Id id);

  [[nodiscard]] std::uint64_t number_of(const Entity* entity) const;
  std::string_view encode(std::string& room, const Value* value);
  std::string_view encode(std::string& room, ShapeId shape);

  World& world_;
  Encoder& encoder_;
  std::map<ConsoleLayer::Id, std::string> declarations_;  // their rows, as of the last transaction

  // Of the one transaction. They are kept only for their room.
  std::string* edits_ = nullptr;
  bool restates_ = false;
  std::vector<const ilk::Change*> lives_;
  std::vector<std::pair<const Entity*, std::uint64_t>> destroyed_;
  std::vector<Move> moves_;
  std::vector<Write> writes_;
  std::vector<Thinner::TimerChange> timers_;
  std::string key_;
  std::string before_;
  std::string after_;
};

}  // namespace ilk::history
