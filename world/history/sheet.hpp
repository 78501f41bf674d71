// One table of an Image, with changes over it that can be read back, and given as a batch.
#pragma once

#include "world/store/image.hpp"

namespace ilk::history {

class Sheet {
 public:
  // The rows must outlast it.
  explicit Sheet(const Rows& whole) : whole_(whole) {}

  // It lasts until that row is next set.
  [[nodiscard]] std::optional<std::string_view> get(std::uint64_t number, std::string_view name = {});
  void set(const Row& row);

  // In no order. `visit` may not set a row.
  template <class Visit>
  void each(Visit visit) {
    whole_.each([&](const Row& row) {
      if (!changed_.contains({row.number, std::string(row.name)})) visit(row);
    });
    for (const auto& [key, value] : changed_) {
      if (value) visit(Row{key.first, key.second, *value});
    }
  }

  void put_changes(Rows& batch);

  // The first search does this, unless it has been done.
  void sort();

 private:
  [[nodiscard]] std::optional<std::string_view> original(Row::Key key);

  const Rows& whole_;
  std::vector<Row> sorted_;
  std::map<std::pair<std::uint64_t, std::string>, std::optional<std::string>> changed_;
};

}  // namespace ilk::history
