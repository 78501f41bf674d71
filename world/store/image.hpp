// Rows of the store, in memory. An Image is either all of a saved world, or a batch of changes to one, in
// which a later row overrides an earlier. It refers to no World, so it can cross to another thread.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "world/store/bytes.hpp"

namespace ilk {

struct Row {
  std::uint64_t number = 0;               // the key, in a numbered table
  std::string_view name;                  // and in any other
  std::optional<std::string_view> value;  // none erases the row

  using Key = std::pair<std::uint64_t, std::string_view>;
  [[nodiscard]] Key key() const { return {number, name}; }
};

// One table's rows share a string, so adding one allocates nothing.
class Rows {
 public:
  void put(std::uint64_t number, std::string_view value) { add({number, {}, value}); }
  void put(std::string_view name, std::string_view value) { add({0, name, value}); }
  void erase(std::uint64_t number) { add({number}); }
  void erase(std::string_view name) { add({0, name}); }

  void add(const Row& row) {
    // All or nothing, should memory run out.
    const std::size_t most =
        bytes_.size() + row.name.size() + row.value.value_or("").size() + 3 * longest_number;
    if (most > bytes_.capacity()) bytes_.reserve(std::max(most, 2 * bytes_.size()));
    put_number(bytes_, row.number << 1U | (row.value ? 1U : 0U));
    put_text(bytes_, row.name);
    if (row.value) put_text(bytes_, *row.value);
    ++count_;
  }

  void append(const Rows& later) {
    bytes_ += later.bytes_;
    count_ += later.count_;
  }

  [[nodiscard]] std::size_t size() const { return count_; }
  [[nodiscard]] std::size_t byte_count() const { return bytes_.size(); }

  // As one value of the store. `read` adds to these rows.
  void write(std::string& out) const {
    put_number(out, count_);
    if (count_ > 0) put_text(out, bytes_);
  }
  void read(ByteReader& in) {
    const std::uint64_t count = in.number();
    if (count > 0) bytes_ += in.text();
    count_ += count;
  }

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

// rows.hpp says what the rows hold. A whole Image has its numbered rows in order.
struct Image {
  Rows entities;     // by number
  Rows timers;       // by id
  Rows symbols;      // by the number that other rows use for the name
  Rows declared;     // by number: each entity that the files declare, or once did
  Rows definitions;  // by the number of the entity that they name, or zero: what the files have said
  Rows console;      // in order: what the console has declared
  Rows code;         // by the number that closures use for it
  Rows tuples;       // the values that are saved apart from any entity
  Rows facts;        // by name: one of each
  Rows records;      // the server's own, such as accounts

  // Of a batch: what made it so, by number (see change.hpp). The store keeps these apart, as its history.
  Rows changes;

  // The rest is never on the disk.
  bool replaces_world = false;  // of a batch: all but the records is written afresh
  enum class Origin : std::uint8_t { store, earlier_format, export_file } origin = Origin::store;
};

struct ImageTable {
  const char* name;
  Rows Image::* rows;
  bool is_numbered;
};

constexpr auto image_tables = std::to_array<ImageTable>({{"entities", &Image::entities, true},
                                                         {"timers", &Image::timers, true},
                                                         {"symbols", &Image::symbols, true},
                                                         {"declared", &Image::declared, true},
                                                         {"definitions", &Image::definitions, true},
                                                         {"console", &Image::console, true},
                                                         {"code", &Image::code, true},
                                                         {"tuples", &Image::tuples, false},
                                                         {"facts", &Image::facts, false},
                                                         {"records", &Image::records, false}});

void append(Image& image, const Image& later);

// The last row for each key, in the order of keys.
[[nodiscard]] std::vector<Row> latest_rows(const Rows& rows);

// A whole table, in order, as a batch leaves it.
[[nodiscard]] Rows merged(const Rows& whole, const Rows& batch);
[[nodiscard]] Image merged(const Image& whole, const Image& batch);

// Adds to a batch what turns one whole table into another.
void put_differences(Rows& batch, const Rows& before, const Rows& after);

}  // namespace ilk
