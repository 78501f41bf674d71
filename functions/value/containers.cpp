#include "functions/value/containers.hpp"

#include "functions/text/unicode.hpp"
#include "functions/value/closure.hpp"

namespace ilk {

std::size_t Text::length() const {
  if (length_ == uncounted) length_ = count_code_points(bytes_);
  return length_;
}

std::size_t Text::offset_of(std::size_t index, std::size_t& work) const {
  if (index >= length()) return bytes_.size();
  if (length() == bytes_.size()) return index;
  if (index < last_index_ / 2) last_index_ = last_offset_ = 0;
  const std::size_t start = last_offset_;
  while (last_index_ > index) last_index_ -= starts_code_point(bytes_[--last_offset_]) ? 1 : 0;
  last_offset_ += offset_of_code_point(std::string_view(bytes_).substr(last_offset_), index - last_index_);
  last_index_ = index;
  work += std::max<std::size_t>(start, last_offset_) - std::min<std::size_t>(start, last_offset_);
  return last_offset_;
}

void Text::append(std::string_view more) {
  if (length_ != uncounted) length_ += count_code_points(more);
  bytes_ += more;
}

void Text::truncate(std::size_t size) {
  bytes_.resize(size);
  length_ = uncounted;
  last_index_ = last_offset_ = 0;
}

List::List(std::vector<Value> items) : items_(std::move(items)) {
  for (const Value& item : items_) weigh_in(item);
}

void List::truncate(std::size_t size) {
  for (; items_.size() > size; items_.pop_back()) weigh_out(items_.back());
}

bool is_same_key(const Value& a, const Value& b) {
  if (a.tag() != b.tag()) return a.is_number() && a == b;
  if (a.tag() == Tag::entity) return a.number() == b.number();
  if (a.is_list()) return std::ranges::equal(a.as_list(), b.as_list(), is_same_key);
  if (a.is_function()) {
    return a.as_closure().piece() == b.as_closure().piece() &&
           std::ranges::equal(a.as_closure().values(), b.as_closure().values(), is_same_key);
  }
  if (!a.is_map()) return a == b;
  return a.as_map().size() == b.as_map().size() && std::ranges::all_of(a.as_map(), [&](const auto& entry) {
           const Value* other = b.as_map().find(entry.key);
           return other != nullptr && is_same_key(*other, entry.value);
         });
}

std::optional<std::size_t> Map::position_of(const Value& key) const {
  const auto matches = [&key, tag = key.tag()](const Value& mine) {
    if (tag == Tag::atom) return key.is_identical(mine);
    if (tag == Tag::entity) return mine.tag() == tag && mine.number() == key.number();
    if (tag == Tag::text) return mine.is_text() && mine.as_string() == key.as_string();
    return is_same_key(mine, key);
  };
  if (buckets_.empty()) {
    for (std::size_t position = 0; position < entries_.size(); ++position) {
      if (matches(entries_[position].key)) return position;
    }
    return std::nullopt;
  }
  for (std::size_t bucket = key.hash();; ++bucket) {
    const std::uint32_t found = buckets_[bucket & (buckets_.size() - 1)];
    if (found == 0) return std::nullopt;
    if (matches(entries_[found - 1].key)) return found - 1;
  }
}

const Value* Map::find(const Value& key) const {
  const auto position = position_of(key);
  return position ? &entries_[*position].value : nullptr;
}

void Map::set(const Value& key, Value value) {
  if (const auto position = position_of(key)) {
    exchange(*position, std::move(value));
    return;
  }
  weigh_in(key);
  weigh_in(value);
  if (entries_.capacity() == 0) entries_.reserve(least_capacity);
  entries_.push_back({key, std::move(value)});
  if (entries_.size() * 2 > buckets_.size()) {
    reindex();
  } else {
    index(entries_.size() - 1);
  }
}

void Map::truncate(std::size_t size) {
  for (; entries_.size() > size; entries_.pop_back()) {
    weigh_out(entries_.back().key);
    weigh_out(entries_.back().value);
    if (buckets_.empty()) continue;
    // The newest entry was indexed last, so no other was pushed past its bucket.
    std::size_t bucket = entries_.back().key.hash();
    while (buckets_[bucket & (buckets_.size() - 1)] != entries_.size()) ++bucket;
    buckets_[bucket & (buckets_.size() - 1)] = 0;
  }
}

void Map::index(std::size_t position) {
  std::size_t bucket = entries_[position].key.hash();
  while (buckets_[bucket & (buckets_.size() - 1)] != 0) ++bucket;
  buckets_[bucket & (buckets_.size() - 1)] = position + 1;
}

void Map::reindex() {
  if (entries_.size() <= most_unindexed) return;
  buckets_.assign(std::bit_ceil(entries_.size() * 3), 0);
  for (std::size_t position = 0; position < entries_.size(); ++position) index(position);
}

}  // namespace ilk
