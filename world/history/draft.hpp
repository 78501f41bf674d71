// A saved world that is being rewritten, with no world behind it. An entity is taken from its row, or if it
// is untouched from its declaration, when it is first asked for; `changes` makes rows of them again.
#pragma once

#include <functional>
#include <unordered_map>

#include "world/history/held.hpp"
#include "world/history/sheet.hpp"
#include "world/history/synonyms.hpp"
#include "world/store/change.hpp"
#include "world/store/rows.hpp"

namespace ilk::history {

// A shape taken apart, as symbols.
struct Makeup {
  std::vector<std::uint64_t> kinds;
  std::vector<std::uint64_t> aspects;

  [[nodiscard]] static Makeup of(std::string_view shape);
  [[nodiscard]] std::string shape() const;
  bool operator==(const Makeup&) const = default;
};

struct Thing {
  std::string shape;  // as an edit has it; empty if there is no such entity
  Place place;
  bool is_connected = false;
  std::set<Fingerprint> dropped;
  std::map<std::string, Held> values;  // by Synonyms::key_of

  [[nodiscard]] bool exists() const { return !shape.empty(); }
};

class Draft {
 public:
  // The image must outlast it.
  explicit Draft(const Image& image) : image(image) {}

  // Before `thing` or `value` is asked for.
  void lay_over(const Image& batch);
  // Does now what the first few questions would spend their time on.
  void get_ready();

  Thing& thing(std::uint64_t number);
  Held& value(std::uint64_t number, std::string_view head);

  // These keep no entity.
  [[nodiscard]] Thing read(std::uint64_t number);  // as its row has it
  [[nodiscard]] std::multimap<std::uint64_t, std::uint64_t> contents();
  void each_tuple(const std::function<void(const StoredHead&, std::string_view value)>& visit);

  void undo(const Edit& edit);

  // The timer with this row's id has been set again, unrecorded, if it has no row. Gives the id that it has.
  [[nodiscard]] std::optional<std::uint64_t> find_timer(std::uint64_t id, std::string_view row);

  // What turns the image into the draft.
  [[nodiscard]] Image changes();

  const Image& image;
  Synonyms synonyms{image.symbols};
  Sheet timers{image.timers};
  Sheet console{image.console};
  Sheet facts{image.facts};
  Sheet declared{image.declared};
  Sheet tuples{image.tuples};  // until `value` is asked for

 private:
  [[nodiscard]] std::string row_if_untouched(std::uint64_t number);
  [[nodiscard]] std::optional<std::string> row_of(std::uint64_t number, Thing& thing);
  void undo_timer(const Edit& edit);
  void respell_tuples();
  void put_tuples_back();
  [[nodiscard]] std::array<std::pair<Sheet*, Rows Image::*>, 6> sheets();

  Sheet entities_{image.entities};
  std::unordered_map<std::uint64_t, Thing> things_;
  std::unordered_map<std::string, Held> apart_;
  bool are_tuples_respelt_ = false;
  std::optional<std::unordered_map<std::string, std::set<std::uint64_t>>> alike_timers_;
};

}  // namespace ilk::history
