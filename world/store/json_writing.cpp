#include "world/store/codec.hpp"
#include "world/store/json_encoding.hpp"
#include "world/store/spelling.hpp"

namespace ilk {
namespace {

double seconds_of(WorldTime time) { return static_cast<double>(time) / time_a_second; }

class SectionWriter {
 public:
  SectionWriter(const Image& image, Runtime& runtime, Symbols& symbols, SavedCode& code, Spelling& spelling)
      : image_(image), symbols_(symbols), spelling_(spelling), decoder_(symbols, code) {
    spelling.name_of_piece = [this, &code](const Piece& piece) {
      return name_of(code[code.number_of(piece)], piece.part);
    };
    for (Entity* entity : entities_of(runtime.shapes, *runtime.hierarchy.entity()))
      decoder_.add_entity(*entity);
    for (const Atom& atom : runtime.hierarchy.atoms()) {
      if (atom.role == Atom::Role::entity && !spelling.is_own(&atom)) of_packages_.insert(atom.entity_number);
    }
  }

  SectionWriter(const SectionWriter&) = delete;
  SectionWriter& operator=(const SectionWriter&) = delete;
  ~SectionWriter() { spelling_.name_of_piece = {}; }

  // Those that the values and timers have named.
  JsonOut routines() { return std::move(routines_); }

  JsonOut entities(std::map<std::uint64_t, JsonOut>& declarations) {
    std::unordered_map<std::uint64_t, std::string_view> rows;
    image_.entities.each([&](const Row& row) { rows[row.number] = *row.value; });
    JsonOut all;
    for (const auto& [number, name] : spelling_.names()) {
      JsonOut life{{"number", number}};
      JsonOut* declaration =
          of_packages_.contains(number) ? nullptr : &(declarations[number] = JsonOut::object());
      if (decoder_.entity(number) == nullptr) {
        life["destroyed"] = true;
      } else {
        ByteReader in(rows.at(number));
        describe(Heading::read(in), life, declaration);
      }
      add_entry(all, name, std::move(life));
    }
    return all;
  }

  JsonOut values() {
    JsonOut all;
    std::map<std::string, JsonOut> sorted;
    const auto add = [&](const Decoder::Stored& stored) {
      sorted[spelling_.tuple(*stored.function, stored.arguments)] = spelling_.value(stored.value);
    };
    const auto flush = [&] {
      for (auto& [tuple, json] : std::exchange(sorted, {})) add_entry(all, tuple, std::move(json));
    };
    image_.tuples.each([&](const Row& row) {
      ByteReader in(*row.value);
      add(decoder_.stored(in, nullptr));
    });
    flush();
    image_.entities.each([&](const Row& row) {
      if (row.value->empty()) return;
      const Value owner = decoder_.entity(row.number);
      ByteReader in(*row.value);
      for (static_cast<void>(EntityStart::read(in)); in.has_more();) add(decoder_.stored(in, &owner));
      flush();
    });
    return all;
  }

  JsonOut timers() {
    JsonOut all;
    image_.timers.each([&](const Row& row) {
      const Decoder::SavedTimer& timer = decoder_.timer(*row.value);
      all.push_back({{"due", seconds_of(timer.due)},
                     {"call", spelling_.name(*timer.function)},
                     {"arguments", spelling_.value(list_of(timer.arguments))}});
      if (timer.due == never) all.back().erase("due");
    });
    return all;
  }

 private:
  std::string name_of(const CodeRow& code, std::uint32_t part) {
    const auto [place, is_new] = places_.try_emplace({code.package, code.source}, places_.size() + 1);
    if (is_new)
      routines_.push_back(
          {{"package", code.package}, {"at", code.place}, {"source", json_code(code.source)["code"]}});
    return fmt::format("routine({}, {})", place->second, part);
  }

  // A declaration says as much as it can, but it cannot name what is hidden from the world.
  void describe(const Heading& heading, JsonOut& life, JsonOut* declaration) {
    const std::vector<Atom*> kinds = symbols_.atoms(heading.kinds);
    const std::vector<Atom*> aspects = symbols_.atoms(heading.aspects);
    const auto is_hidden = [this](const Atom* atom) { return atom != nullptr && spelling_.is_hidden(*atom); };
    const auto is_visible = std::not_fn(is_hidden);
    if (declaration == nullptr || std::ranges::any_of(kinds, is_hidden) ||
        std::ranges::any_of(aspects, is_hidden))
      life["is"] = spelling_.parents(kinds, aspects);
    if (declaration != nullptr) {
      std::vector<Atom*> plain_kinds;
      std::vector<Atom*> plain_aspects;
      std::ranges::copy_if(kinds, std::back_inserter(plain_kinds), is_visible);
      std::ranges::copy_if(aspects, std::back_inserter(plain_aspects), is_visible);
      (*declaration)["is"] = spelling_.parents(plain_kinds, plain_aspects);
    }
    if (const Entity* holder = decoder_.entity(heading.location)) {
      (declaration == nullptr || is_hidden(holder->name) ? life : *declaration)["location"] =
          spelling_.names().at(holder->number);
      life["arrival"] = heading.arrival;
    } else if (declaration == nullptr) {
      life["location"] = nullptr;
    }
    if (heading.is_connected) life["connected"] = true;
  }

  const Image& image_;
  Symbols& symbols_;
  Spelling& spelling_;
  Decoder decoder_;
  std::set<std::uint64_t> of_packages_;
  JsonOut routines_;
  std::map<std::pair<std::string, std::string>, std::size_t> places_;  // among them, from 1
};

}  // namespace

JsonOut saved_section(const Image& image, Runtime& runtime, Symbols& symbols, SavedCode& code,
                      Spelling& spelling, std::map<std::uint64_t, JsonOut>& declarations) {
  SectionWriter writer(image, runtime, symbols, code, spelling);
  const ClockFact clock = ClockFact::of(image);
  JsonOut section{{"clock", seconds_of(static_cast<WorldTime>(clock.now))},
                  {"next_number", clock.next_entity}};
  add_unless_empty(section, "entities", writer.entities(declarations));
  add_unless_empty(section, "values", writer.values());
  add_unless_empty(section, "timers", writer.timers());
  add_unless_empty(section, "routines", writer.routines());
  JsonOut aliases;
  for (const auto& [alias, atom] : spelling.aliases())
    add_entry(aliases, alias, symbols.describe(*atom).owner + '.' + atom->name);
  add_unless_empty(section, "names", std::move(aliases));
  add_unless_empty(section, "done", read_done_lines(image.facts.find(done_fact)));
  return section;
}

}  // namespace ilk
