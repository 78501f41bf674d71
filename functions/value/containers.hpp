// Texts, lists and maps. Each knows its weight and depth, so that a limit can refuse a monstrous value
// when it is made, and nothing that walks one later (==, printing, saving) can stall or overflow the stack.
#pragma once

#include <algorithm>
#include <optional>

#include "functions/value/value.hpp"

namespace ilk {

class Text : public Counted {
 public:
  explicit Text(std::string&& bytes) : bytes_(std::move(bytes)) {}
  explicit Text(std::string_view bytes) : bytes_(bytes) {}

  [[nodiscard]] const std::string& bytes() const { return bytes_; }

  // In code points, styles aside. When it equals the count of bytes, an index is an offset.
  [[nodiscard]] std::size_t length() const;

  // Where a code point starts, found from the last one asked for, so that a loop over a text is linear.
  // Adds the bytes passed over to `work`.
  [[nodiscard]] std::size_t offset_of(std::size_t index, std::size_t& work) const;

  void append(std::string_view more);
  void append(Args texts, std::size_t their_size);
  void truncate(std::size_t size);

 private:
  static constexpr std::uint32_t uncounted = ~0U;

  mutable std::uint32_t length_ = uncounted;
  mutable std::uint32_t last_index_ = 0;
  mutable std::uint32_t last_offset_ = 0;
  std::string bytes_;
};

class Nested : public Counted {
 public:
  [[nodiscard]] std::uint64_t weight() const { return weight_; }

  // Never less than the true depth, but taking an element out does not lower it.
  [[nodiscard]] std::uint32_t depth() const { return depth_; }

 protected:
  // What starts to grow seldom stops at one or two.
  static constexpr std::size_t least_capacity = 4;

  void weigh_in(const Value& value) {
    if (value.is_counted()) depth_ = std::max(depth_, value.depth() + 1);
    weight_ += value.is_counted() ? value.weight() : sizeof(Value);
  }
  void weigh_out(const Value& value) { weight_ -= value.is_counted() ? value.weight() : sizeof(Value); }

  Value exchange(Value& element, Value next) {
    weigh_out(element);
    weigh_in(next);
    std::swap(element, next);
    return next;
  }

 private:
  std::uint32_t depth_ = 1;
  std::uint64_t weight_ = sizeof(Value);
};

class List : public Nested {
 public:
  explicit List(std::vector<Value> items);

  [[nodiscard]] const std::vector<Value>& items() const { return items_; }
  [[nodiscard]] std::size_t size() const { return items_.size(); }
  [[nodiscard]] const Value& operator[](std::size_t index) const { return items_[index]; }
  [[nodiscard]] auto begin() const { return items_.begin(); }
  [[nodiscard]] auto end() const { return items_.end(); }

  void push(Value item) {
    weigh_in(item);
    if (items_.capacity() == 0) items_.reserve(least_capacity);
    items_.push_back(std::move(item));
  }
  // Does so if there is room, and the item is not counted.
  [[nodiscard, gnu::always_inline]] bool try_push(const Value& item) {
    if (item.is_counted() || items_.size() == items_.capacity()) return false;
    weigh_in(item);
    items_.push_back(item);
    return true;
  }
  // Replaces an element if neither is counted, which leaves the weight and depth as they are.
  [[nodiscard]] bool try_set(std::size_t index, const Value& item) {
    return index < size() && items_[index].try_copy(item);
  }
  Value exchange(std::size_t index, Value item) { return Nested::exchange(items_[index], std::move(item)); }
  void truncate(std::size_t size);
  void drop_first(std::size_t count);

 private:
  friend Value& own_element(Value& container, std::size_t place);

  std::vector<Value> items_;
};

// As ==, but that entities are told apart even once they are destroyed. So a key never comes to equal
// another, and never loses its entry.
[[nodiscard]] bool is_same_key(const Value& a, const Value& b);

// Keys keep the order in which they first came.
class Map : public Nested {
 public:
  struct Entry {
    Entry(Value key, Value value) : key(std::move(key)), value(std::move(value)) {}

    Value key;
    Value value;
  };

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] const Entry& entry(std::size_t position) const { return entries_[position]; }
  [[nodiscard]] auto begin() const { return entries_.begin(); }
  [[nodiscard]] auto end() const { return entries_.end(); }

  [[nodiscard]] std::optional<std::size_t> position_of(const Value& key) const {
    const Entry* entry = entry_for(key);
    return entry != nullptr ? std::optional<std::size_t>(entry - entries_.data()) : std::nullopt;
  }
  [[nodiscard]] const Value* find(const Value& key) const {
    const Entry* entry = entry_for(key);
    return entry != nullptr ? &entry->value : nullptr;
  }

  // Gives whether the key is new.
  bool set(const Value& key, Value value);
  Value exchange(std::size_t position, Value value) {
    return Nested::exchange(entries_[position].value, std::move(value));
  }
  void truncate(std::size_t size);

 private:
  friend Value& own_element(Value& container, std::size_t place);

  static constexpr std::size_t most_unindexed = 8;

  // Where a key's entry is, if anywhere; and if the map is indexed, the bucket that has it or would.
  struct Place {
    const Entry* entry;
    std::size_t bucket;
  };

  [[nodiscard]] const Entry* entry_for(const Value& key) const;
  [[nodiscard]] std::size_t first_bucket(const Value& key) const;
  [[nodiscard]] Place place_of(const Value& key) const;
  [[nodiscard]] Place place_of_other(const Value& key) const;
  [[nodiscard]] Place search(const Value& key, const auto& matches) const;
  void reindex();

  std::vector<Entry> entries_;
  std::vector<std::uint32_t> buckets_;  // a position plus one, or zero; empty while the map is small
};

// Of a list, a map or a text.
[[nodiscard]] inline std::size_t length_of(const Value& container) {
  if (container.is_list()) [[likely]] {
    return container.as_list().size();
  }
  return container.is_map() ? container.as_map().size() : container.as_text().length();
}

// Of a list, or among a map's values; null if it has none there.
[[nodiscard]] inline const Value* element_of(const Value& container, std::size_t place) {
  if (container.is_list()) return place < container.as_list().size() ? &container.as_list()[place] : nullptr;
  return container.is_map() && place < container.as_map().size() ? &container.as_map().entry(place).value
                                                                 : nullptr;
}

// One that is there, for a change that leaves its weight as it is.
[[nodiscard]] inline Value& own_element(Value& container, std::size_t place) {
  return container.is_list() ? container.own_list().items_[place] : container.own_map().entries_[place].value;
}

inline const std::string& Value::as_string() const { return as_text().bytes(); }

inline std::uint64_t Value::weight() const {
  if (is_text()) return sizeof(Value) + as_string().size();
  return is_counted() ? pointer<Nested>()->weight() : sizeof(Value);
}

inline std::uint32_t Value::depth() const {
  return is_counted() && !is_text() ? pointer<Nested>()->depth() : 0;
}

// A list of anything that makes a Value.
template <class Range>
[[nodiscard]] Value list_of(const Range& range) {
  return std::vector<Value>(range.begin(), range.end());
}

}  // namespace ilk
