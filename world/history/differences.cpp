#include "world/history/differences.hpp"

#include "world/history/draft.hpp"

namespace ilk::history {
namespace {

using Kind = Edit::Kind;

void add_things(std::string& edits, std::uint64_t number, Thing before, Thing after) {
  const auto truth = [](bool is_true) { return is_true ? is_so : ""; };
  Edit{Kind::shape, number, {}, before.shape, after.shape}.write(edits);
  Edit{Kind::place, number, {}, before.place.bytes(), after.place.bytes()}.write(edits);
  Edit{Kind::presence, number, {}, truth(before.is_connected), truth(after.is_connected)}.write(edits);
  for (const Thing* either : {&before, &after}) {
    for (const Fingerprint one : either->dropped) {
      std::string key;
      put_word(key, one);
      Edit{Kind::dropped, number, key, truth(before.dropped.contains(one)),
           truth(after.dropped.contains(one))}
          .write(edits);
    }
  }
  for (auto& [key, old] : before.values) {
    auto now = after.values.extract(key);
    Edit{Kind::value, number, old.head, old.bytes(), now ? now.mapped().bytes() : ""}.write(edits);
  }
  for (auto& [key, now] : after.values) Edit{Kind::value, number, now.head, {}, now.bytes()}.write(edits);
}

// A tuple may only have changed its key, so all that go come before all that come.
void add_tuples(std::string& edits, Sheet& old, const Rows& batch) {
  std::vector<Row> rows = latest_rows(batch);
  std::ranges::stable_partition(rows, [](const Row& row) { return !row.value; });
  for (const Row& row : rows) {
    Edit edit;
    for (const auto& [stored, value] :
         {std::pair(old.get(0, row.name), &edit.before), std::pair(row.value, &edit.after)}) {
      if (!stored) continue;
      ByteReader in(*stored);
      edit.key = StoredHead::read(in, false).bytes;
      *value = in.rest();
    }
    edit.write(edits);
  }
}

void add_rows(std::string& edits, Kind kind, Sheet& old, const Rows& batch) {
  for (const Row& row : latest_rows(batch)) {
    if (kind == Kind::fact && row.name != lineage_fact && row.name != done_fact) continue;
    Edit{kind, row.number, row.name, old.get(row.number, row.name).value_or(""), row.value.value_or("")}
        .write(edits);
  }
}

}  // namespace

void add_differences(std::string& edits, Draft& saved, const Image& batch) {
  Rows either = batch.entities;
  either.append(batch.declared);
  std::vector<std::pair<std::uint64_t, Thing>> things;
  for (const Row& row : latest_rows(either)) things.emplace_back(row.number, saved.read(row.number));

  std::string others;
  add_tuples(others, saved.tuples, batch.tuples);
  add_rows(others, Kind::timer, saved.timers, batch.timers);
  add_rows(others, Kind::console, saved.console, batch.console);
  add_rows(others, Kind::declared, saved.declared, batch.declared);
  add_rows(others, Kind::fact, saved.facts, batch.facts);

  saved.lay_over(batch);
  for (auto& [number, before] : things) add_things(edits, number, std::move(before), saved.read(number));
  edits += others;
}

}  // namespace ilk::history
