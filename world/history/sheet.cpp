#include "world/history/sheet.hpp"

#include <algorithm>

namespace ilk::history {

void Sheet::sort() {
  if (sorted_.empty()) sorted_ = latest_rows(whole_);
}

std::optional<std::string_view> Sheet::original(Row::Key key) {
  sort();
  const auto found = std::ranges::lower_bound(sorted_, key, {}, &Row::key);
  return found != sorted_.end() && found->key() == key ? found->value : std::nullopt;
}

std::optional<std::string_view> Sheet::get(std::uint64_t number, std::string_view name) {
  const auto found = changed_.find({number, std::string(name)});
  return found != changed_.end() ? std::optional<std::string_view>(found->second) : original({number, name});
}

void Sheet::set(const Row& row) {
  if (!row.value && !original(row.key())) return void(changed_.erase({row.number, std::string(row.name)}));
  changed_[{row.number, std::string(row.name)}] = std::optional<std::string>(row.value);
}

void Sheet::put_changes(Rows& batch) {
  for (const auto& [key, value] : changed_) {
    if (const Row row{key.first, key.second, value}; row.value != original(row.key())) batch.add(row);
  }
}

}  // namespace ilk::history
