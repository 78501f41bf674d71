#include "world/history/draft.hpp"

#include <utility>

namespace ilk::history {
namespace {

std::optional<std::string_view> unless_empty(std::string_view value) {
  return value.empty() ? std::nullopt : std::optional(value);
}

}  // namespace

Makeup Makeup::of(std::string_view shape) {
  Makeup makeup;
  ByteReader lists(shape);
  for (std::vector<std::uint64_t>* symbols : {&makeup.kinds, &makeup.aspects}) {
    for (ByteReader in(lists.has_more() ? lists.text() : ""); in.has_more();) symbols->push_back(in.number());
  }
  return makeup;
}

std::string Makeup::shape() const {
  std::string of_kinds;
  std::string of_aspects;
  for (const std::uint64_t kind : kinds) put_number(of_kinds, kind);
  for (const std::uint64_t aspect : std::set(aspects.begin(), aspects.end())) put_number(of_aspects, aspect);
  std::string bytes;
  Heading{.kinds = of_kinds, .aspects = of_aspects}.write_shape(bytes);
  return bytes;
}

std::array<std::pair<Sheet*, Rows Image::*>, 6> Draft::sheets() {
  return {{{&entities_, &Image::entities},
           {&declared, &Image::declared},
           {&tuples, &Image::tuples},
           {&timers, &Image::timers},
           {&console, &Image::console},
           {&facts, &Image::facts}}};
}

void Draft::lay_over(const Image& batch) {
  for (const auto& [sheet, table] : sheets()) {
    for (const Row& row : latest_rows(batch.*table)) sheet->set(row);
  }
}

void Draft::get_ready() {
  for (const auto& [sheet, table] : sheets()) sheet->sort();
  static_cast<void>(synonyms.has_any());
}

// Empty unless the files declare it.
std::string Draft::row_if_untouched(std::uint64_t number) {
  const std::optional<std::string_view> row = declared.get(number);
  const Declared saved = row ? Declared::read(*row) : Declared{.is_absent = true};
  std::string bytes;
  if (saved.is_absent) return bytes;
  ByteReader in(saved.heading);
  Heading heading = Heading::read(in);
  if (ByteReader said(saved.said); saved.is_displaced && said.has_more())
    heading.location = Heading::read(said).location;
  if (heading.location == 0) heading.arrival = 0;
  heading.write(bytes);
  put_number(bytes, 0);
  return bytes;
}

Thing& Draft::thing(std::uint64_t number) {
  const auto known = things_.find(number);
  return known != things_.end() ? known->second : things_.emplace(number, read(number)).first->second;
}

Thing Draft::read(std::uint64_t number) {
  Thing thing;
  const std::optional<std::string_view> row = entities_.get(number);
  const std::string untouched = row ? "" : row_if_untouched(number);
  ByteReader in(row.value_or(untouched));
  if (!in.has_more()) return thing;
  const auto [heading, dropped] = EntityStart::read(in);
  heading.write_shape(thing.shape);
  thing.place = {heading.location, heading.arrival};
  thing.is_connected = heading.is_connected;
  thing.dropped.insert(dropped.begin(), dropped.end());
  while (in.has_more()) {
    const StoredHead head = StoredHead::read(in, true);
    thing.values[synonyms.key_of(head)] = {head.bytes, take_values(in)};
  }
  return thing;
}

std::optional<std::string> Draft::row_of(std::uint64_t number, Thing& thing) {
  std::string row;
  if (thing.exists()) {
    ByteReader shape(thing.shape);
    Heading{thing.is_connected, shape.text(), shape.text(), thing.place.holder, thing.place.arrival}.write(
        row);
    put_number(row, thing.dropped.size());
    for (const Fingerprint one : thing.dropped) put_word(row, one);
    for (auto& [key, held] : thing.values) {
      if (!held.bytes().empty()) row.append(held.head).append(held.bytes());
    }
  }
  return row == row_if_untouched(number) ? std::nullopt : std::optional(row);
}

// A load takes a tuple under any key, and puts it back under its own.
void Draft::respell_tuples() {
  if (std::exchange(are_tuples_respelt_, true) || !synonyms.has_any()) return;
  image.tuples.each([this](const Row& row) {
    const std::string key = synonyms.key_of(StoredHead::of(*row.value, false));
    if (key == row.name) return;
    tuples.set({0, row.name});
    tuples.set({0, key, row.value});
  });
}

Held& Draft::value(std::uint64_t number, std::string_view head) {
  const std::string key = synonyms.key_of(StoredHead::of(head, number != 0));
  if (number != 0) return thing(number).values[key];
  const auto [place, is_new] = apart_.try_emplace(key);
  respell_tuples();
  if (const std::optional<std::string_view> row = is_new ? tuples.get(0, key) : std::nullopt) {
    ByteReader in(*row);
    place->second = {StoredHead::read(in, false).bytes, in.rest()};
  }
  return place->second;
}

void Draft::put_tuples_back() {
  for (auto& [key, held] : std::exchange(apart_, {})) {
    const std::string row = held.bytes().empty() ? "" : held.head + held.bytes();
    tuples.set({0, key, unless_empty(row)});
  }
}

void Draft::each_tuple(const std::function<void(const StoredHead&, std::string_view)>& visit) {
  put_tuples_back();
  tuples.each([&](const Row& row) {
    ByteReader in(*row.value);
    const StoredHead head = StoredHead::read(in, false);
    visit(head, in.rest());
  });
}

std::multimap<std::uint64_t, std::uint64_t> Draft::contents() {
  std::multimap<std::uint64_t, std::uint64_t> contents;
  const auto add = [&](std::uint64_t number, std::string_view row) {
    ByteReader in(row);
    if (!in.has_more() || things_.contains(number)) return;
    if (const std::uint64_t holder = Heading::read(in).location) contents.emplace(holder, number);
  };
  entities_.each([&](const Row& row) { add(row.number, *row.value); });
  declared.each([&](const Row& row) {
    if (!entities_.get(row.number)) add(row.number, row_if_untouched(row.number));
  });
  for (const auto& [number, thing] : things_) {
    if (thing.exists() && thing.place.holder != 0) contents.emplace(thing.place.holder, number);
  }
  return contents;
}

void Draft::undo(const Edit& edit) {
  switch (edit.kind) {
    using enum Edit::Kind;
    case Edit::Kind::value: this->value(edit.number, edit.key) = {edit.key, edit.before}; return;
    case element: return this->value(edit.number, edit.key).set_element(edit.index, edit.before);
    case growth: return this->value(edit.number, edit.key).truncate(edit.index);
    case shape: thing(edit.number).shape = edit.before; return;
    case place: thing(edit.number).place = Place::of(edit.before); return;
    case presence: thing(edit.number).is_connected = !edit.before.empty(); return;
    case dropped: {
      const Fingerprint which = ByteReader(edit.key).word();
      std::set<Fingerprint>& all = thing(edit.number).dropped;
      return edit.before.empty() ? void(all.erase(which)) : void(all.insert(which));
    }
    case timer: return undo_timer(edit);
    case Edit::Kind::console: return this->console.set({edit.number, {}, unless_empty(edit.before)});
    case Edit::Kind::declared:
      thing(edit.number);  // while its declaration still says what it is
      return this->declared.set({edit.number, {}, unless_empty(edit.before)});
    case fact: return facts.set({0, edit.key, unless_empty(edit.before)});
    case rename: return;
  }
}

void Draft::undo_timer(const Edit& edit) {
  if (const std::optional<std::uint64_t> id =
          edit.after.empty() ? std::nullopt : find_timer(edit.number, edit.after)) {
    if (alike_timers_) (*alike_timers_)[synonyms.key_of(TimerRow::read(edit.after))].erase(*id);
    timers.set({*id});
  }
  if (edit.before.empty()) return;
  timers.set({edit.number, {}, edit.before});
  if (alike_timers_) (*alike_timers_)[synonyms.key_of(TimerRow::read(edit.before))].insert(edit.number);
}

std::optional<std::uint64_t> Draft::find_timer(std::uint64_t id, std::string_view row) {
  if (timers.get(id)) return id;
  if (!alike_timers_) {
    auto& index = alike_timers_.emplace();
    timers.each(
        [&](const Row& one) { index[synonyms.key_of(TimerRow::read(*one.value))].insert(one.number); });
  }
  // Of several that differ only in numbers, one with the very same is the likeliest.
  constexpr int most_to_compare = 100;
  const TimerRow wanted = TimerRow::read(row);
  const std::set<std::uint64_t>& alike = (*alike_timers_)[synonyms.key_of(wanted)];
  const auto first = alike.upper_bound(id);
  auto one = first;
  for (int left = most_to_compare; left > 0 && one != alike.end(); --left, ++one) {
    const std::optional<std::string_view> other = timers.get(*one);
    if (other && TimerRow::read(*other).arguments == wanted.arguments) return *one;
  }
  return first != alike.end() ? std::optional(*first) : std::nullopt;
}

Image Draft::changes() {
  for (auto& [number, thing] : things_) {
    const std::optional<std::string> row = row_of(number, thing);
    entities_.set({number, {}, row});
  }
  put_tuples_back();
  Image batch;
  for (const auto& [sheet, table] : sheets()) sheet->put_changes(batch.*table);
  return batch;
}

}  // namespace ilk::history
