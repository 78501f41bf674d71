#include "world/store/image.hpp"

#include <algorithm>

namespace ilk {

void append(Image& image, const Image& later) {
  image.replaces_world |= later.replaces_world;
  for (const ImageTable& table : image_tables) (image.*table.rows).append(later.*table.rows);
  image.changes.append(later.changes);
}

std::vector<Row> latest_rows(const Rows& rows) {
  std::vector<Row> all;
  all.reserve(rows.size());
  rows.each([&](const Row& row) { all.push_back(row); });
  const auto is_before = [](const Row& a, const Row& b) {
    return a.number != b.number ? a.number < b.number : a.name < b.name;
  };
  if (!std::ranges::is_sorted(all, is_before)) std::ranges::stable_sort(all, is_before);
  const auto is_same = [](const Row& a, const Row& b) { return a.number == b.number && a.name == b.name; };
  all.erase(all.begin(), std::unique(all.rbegin(), all.rend(), is_same).base());
  return all;
}

Rows merged(const Rows& whole, const Rows& batch) {
  if (batch.size() == 0) return whole;
  Rows result;
  const auto keep = [&](const Row& row) {
    if (row.value) result.add(row);
  };
  const std::vector<Row> later = latest_rows(batch);
  auto next = later.begin();
  for (const Row& row : latest_rows(whole)) {
    while (next != later.end() && next->key() < row.key()) keep(*next++);
    keep(next != later.end() && next->key() == row.key() ? *next++ : row);
  }
  std::for_each(next, later.end(), keep);
  return result;
}

Image merged(const Image& whole, const Image& batch) {
  Image result{.origin = whole.origin};
  for (const ImageTable& table : image_tables)
    result.*table.rows = merged(whole.*table.rows, batch.*table.rows);
  return result;
}

void put_differences(Rows& batch, const Rows& before, const Rows& after) {
  const std::vector<Row> old = latest_rows(before);
  auto was = old.begin();
  for (const Row& row : latest_rows(after)) {
    for (; was != old.end() && was->key() < row.key(); ++was) batch.add({was->number, was->name});
    const bool is_known = was != old.end() && was->key() == row.key();
    if (!is_known || (was++)->value != row.value) batch.add(row);
  }
  for (; was != old.end(); ++was) batch.add({was->number, was->name});
}

}  // namespace ilk
