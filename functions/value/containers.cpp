#include "functions/value/containers.hpp"

#include <cmath>

#include "functions/text/short_texts.hpp"
#include "functions/text/unicode.hpp"
#include "functions/value/closure.hpp"

namespace ilk {
namespace {

constexpr std::int64_t most_unmixed = 1U << 20U;

bool is_small(auto number) { return number > -most_unmixed && number < most_unmixed; }

}  // namespace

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

void Text::append(Args texts, std::size_t their_size) {
  const std::size_t start = bytes_.size();
  bytes_.resize(start + their_size);
  char* end = bytes_.data() + start;
  for (const Value& text : texts) end = copy_bytes(text.as_string(), end);
  if (length_ != uncounted) length_ += count_code_points({bytes_.data() + start, their_size});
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

void List::drop_first(std::size_t count) {
  for (const Value& item : std::span(items_).first(count)) weigh_out(item);
  items_.erase(items_.begin(), items_.begin() + static_cast<std::ptrdiff_t>(count));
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

// The golden ratio spreads numbers that come in a row with hardly a clash. Large ones could be chosen to
// clash, and are mixed first.
[[gnu::always_inline]] inline std::size_t Map::first_bucket(const Value& key) const {
  const std::uint64_t bits =
      key.tag() == Tag::entity                 ? key.number()
      : key.is_int() && is_small(key.as_int()) ? key.as_int()
      : key.is_atom()                          ? ~std::uint64_t{key.as_atom()->id}
      : key.is_real() && is_small(key.as_real()) && key.as_real() == std::trunc(key.as_real())
          ? static_cast<std::int64_t>(key.as_real())
          : key.hash();
  return bits * 0x9E3779B97F4A7C15U >> static_cast<unsigned>(std::countl_zero(buckets_.size()) + 1);
}

[[gnu::always_inline]] inline Map::Place Map::search(const Value& key, const auto& matches) const {
  if (buckets_.empty()) {
    for (const Entry& entry : entries_) {
      if (matches(entry.key)) return {&entry};
    }
    return {};
  }
  for (std::size_t bucket = first_bucket(key);; bucket = (bucket + 1) & (buckets_.size() - 1)) {
    if (buckets_[bucket] == 0) return {nullptr, bucket};
    if (const Entry& entry = entries_[buckets_[bucket] - 1]; matches(entry.key)) return {&entry, bucket};
  }
}

// Apart, so that the kinds of key which need no call need no registers saved for one.
[[gnu::noinline]] Map::Place Map::place_of_other(const Value& key) const {
  if (!key.is_text()) return search(key, [&](const Value& mine) { return is_same_key(mine, key); });
  return search(key, [&](const Value& mine) {
    return mine.is_text() &&
           (&mine.as_text() == &key.as_text() || are_same_bytes(mine.as_string(), key.as_string()));
  });
}

[[gnu::always_inline]] inline Map::Place Map::place_of(const Value& key) const {
  if (key.tag() == Tag::entity)
    return search(key, [&](const Value& mine) { return mine.header() == key.header(); });
  if (key.is_int() && is_small(key.as_int())) {
    return search(key, [number = key.as_int()](const Value& mine) {
      return mine.is_int() ? mine.as_int() == number
                           : mine.is_real() && mine.as_real() == static_cast<double>(number);
    });
  }
  if (key.is_atom()) return search(key, [&](const Value& mine) { return key.is_identical(mine); });
  return place_of_other(key);
}

const Map::Entry* Map::entry_for(const Value& key) const { return place_of(key).entry; }

bool Map::set(const Value& key, Value value) {
  const Place place = place_of(key);
  if (place.entry != nullptr) {
    exchange(place.entry - entries_.data(), std::move(value));
    return false;
  }
  weigh_in(key);
  weigh_in(value);
  if (entries_.capacity() == 0) entries_.reserve(least_capacity);
  entries_.emplace_back(key, std::move(value));
  if (entries_.size() * 2 <= buckets_.size()) {
    buckets_[place.bucket] = entries_.size();
  } else if (entries_.size() > most_unindexed) {
    reindex();
  }
  return true;
}

void Map::truncate(std::size_t size) {
  for (; entries_.size() > size; entries_.pop_back()) {
    weigh_out(entries_.back().key);
    weigh_out(entries_.back().value);
    if (buckets_.empty()) continue;
    // The newest entry was indexed last, so no other was pushed past its bucket.
    std::size_t bucket = first_bucket(entries_.back().key);
    while (buckets_[bucket & (buckets_.size() - 1)] != entries_.size()) ++bucket;
    buckets_[bucket & (buckets_.size() - 1)] = 0;
  }
}

void Map::reindex() {
  buckets_.assign(std::bit_ceil(entries_.size() * 3), 0);
  for (std::size_t position = 0; position < entries_.size(); ++position) {
    std::size_t bucket = first_bucket(entries_[position].key);
    while (buckets_[bucket] != 0) bucket = (bucket + 1) & (buckets_.size() - 1);
    buckets_[bucket] = position + 1;
  }
}

}  // namespace ilk
