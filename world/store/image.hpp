// Rows of the store, in memory. An Image is either all of a saved world, or a batch of changes to one, in
// which a later row overrides an earlier. It refers to no World, so it can cross to another thread.
#pragma once

#include <array>
#include <optional>

#include "world/store/bytes.hpp"

namespace ilk {

struct Row {
  std::uint64_t number = 0;               // the key, in a numbered table
  std::string_view name;                  // and in any other
  std::optional<std::string_view> value;  // none erases the row
};

// One table's rows share a string, so adding one allocates nothing.
class Rows {
 public:
  void put(std::uint64_t number, std::string_view value) { add({number, {}, value}); }
  void put(std::string_view name, std::string_view value) { add({0, name, value}); }
  void erase(std::uint64_t number) { add({number}); }
  void erase(std::string_view name) { add({0, name}); }

  void add(const Row& row) {
    put_number(bytes_, row.number << 1U | (row.value ? 1U : 0U));
    put_text(bytes_, row.name);
    if (row.value) put_text(bytes_, *row.value);
    ++count_;
  }

  [[nodiscard]] std::size_t size() const { return count_; }

  template <class Visit>
  void each(Visit visit) const {
    for (ByteReader in(bytes_); in.has_more();) {
      const std::uint64_t head = in.number();
      Row row{head >> 1U, in.text()};
      if ((head & 1U) != 0) row.value = in.text();
      visit(row);
    }
  }

  // By a search of them all. Empty if there is none.
  [[nodiscard]] std::string_view find(std::string_view name) const {
    std::string_view found;
    each([&](const Row& row) { found = row.name == name ? row.value.value_or("") : found; });
    return found;
  }

 private:
  std::string bytes_;
  std::size_t count_ = 0;
};

// codec.hpp says what the rows hold. A whole Image has its numbered rows in order.
struct Image {
  Rows entities;    // by number
  Rows timers;      // by id
  Rows symbols;     // by the number that other rows use for the name
  Rows tuples;      // the values that name no entity
  Rows amendments;  // what the console has declared
  Rows facts;       // "clock", "declared" and "lineage"
  Rows records;     // the server's own, such as accounts
};

struct ImageTable {
  const char* name;
  Rows Image::* rows;
  bool is_numbered;
};

constexpr std::array<ImageTable, 7> image_tables{{{"entities", &Image::entities, true},
                                                  {"timers", &Image::timers, true},
                                                  {"symbols", &Image::symbols, true},
                                                  {"tuples", &Image::tuples, false},
                                                  {"amendments", &Image::amendments, false},
                                                  {"facts", &Image::facts, false},
                                                  {"records", &Image::records, false}}};

inline void append(Image& image, const Image& later) {
  for (const ImageTable& table : image_tables) {
    (later.*table.rows).each([&](const Row& row) { (image.*table.rows).add(row); });
  }
}

}  // namespace ilk
