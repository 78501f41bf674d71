// What one program tells the next across an upgrade. A part of the server lists its state once, in a `carry`
// that both packs and unpacks it.
//
//   parcel   for each field: its name as a text, then its value as a text (in the units of bytes.hpp)
//   value    a number; the bytes of a text; a parcel; or, for a list, each item's value as a text
//
// The reader is a later release. It skips a field that it does not know, and a field that is missing keeps
// its default. So add fields freely, but never give a name, or an enumerator's number, another meaning.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <type_traits>
#include <vector>

#include "server/limits.hpp"
#include "world/store/bytes.hpp"

namespace ilk {

class Parcel {
 public:
  // Those that the parcel and its parts name: to be left open by the packer, and not yet claimed by the
  // reader.
  using Descriptors = std::set<int>;

  // To pack.
  explicit Parcel(Descriptors& descriptors) : descriptors_(descriptors) {}
  // To unpack. The bytes must outlast it, and any call may throw Damage.
  Parcel(std::string_view bytes, Descriptors& descriptors) : descriptors_(descriptors), is_unpacking_(true) {
    for (ByteReader in(bytes); in.has_more();) {
      const std::string_view name = in.text();
      fields_[name] = in.text();
    }
  }

  [[nodiscard]] bool is_unpacking() const { return is_unpacking_; }
  [[nodiscard]] const std::string& bytes() const { return bytes_; }

  // A number, an enumerator, a text, a TimePoint, a type with a `carry(Parcel&)`, or a list of such.
  template <class Value>
  void carry(std::string_view name, Value& value) {
    if (!is_unpacking_) return put(name, encoded(value));
    if (const auto field = fields_.find(name); field != fields_.end()) decode(field->second, value);
  }
  template <class Value>
  void carry(std::string_view name, std::optional<Value>& value) {
    if (is_unpacking_ && fields_.contains(name)) value.emplace();
    if (value) carry(name, *value);
  }

  // For state that is not a member: packs `value` and gives it back, or gives what was packed.
  template <class Value>
  Value carried(std::string_view name, Value value = {}) {
    carry(name, value);
    return value;
  }

  // The reader owns it afterwards. Gives -1 if none was packed.
  int carried_descriptor(std::string_view name, int descriptor = -1) {
    descriptor = carried(name, descriptor);
    is_unpacking_ ? void(descriptors_.erase(descriptor)) : void(descriptors_.insert(descriptor));
    return descriptor;
  }
  // The reader makes its own copy, so that this one is still there for the old program if the start fails.
  int lent_descriptor(std::string_view name, int descriptor = -1) {
    return is_unpacking_ ? carried(name, descriptor) : carried_descriptor(name, descriptor);
  }

  // A parcel within this one. In unpacking, `work` is called only if it is there.
  template <class Work>
  void part(std::string_view name, Work work) {
    if (!is_unpacking_) return put(name, packed(work));
    if (const auto field = fields_.find(name); field != fields_.end()) unpack(field->second, work);
  }

  // A list of parcels: `work(parcel, item)` packs each, and `work(parcel)` unpacks each.
  template <class Items, class Work>
  void pack_each(std::string_view name, Items&& items, Work work) {
    std::string list;
    for (auto&& item : items) put_text(list, packed([&](Parcel& part) { work(part, item); }));
    put(name, list);
  }
  template <class Work>
  void unpack_each(std::string_view name, Work work) {
    for (ByteReader in(fields_[name]); in.has_more();) unpack(in.text(), work);
  }
  template <class Item, class Work>
  void carry_each(std::string_view name, std::vector<Item>& items, Work work) {
    is_unpacking_ ? unpack_each(name, [&](Parcel& part) { work(part, items.emplace_back()); })
                  : pack_each(name, items, work);
  }

 private:
  void put(std::string_view name, std::string_view value) {
    put_text(bytes_, name);
    put_text(bytes_, value);
  }

  template <class Work>
  std::string packed(Work work) {
    Parcel part(descriptors_);
    work(part);
    return std::move(part.bytes_);
  }
  template <class Work>
  void unpack(std::string_view bytes, Work work) {
    Parcel part(bytes, descriptors_);
    work(part);
  }

  // The steady clock is the system's, and runs on through an exec.
  template <class Value>
  std::string encoded(Value& value) {
    std::string bytes;
    if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
      put_number(bytes, static_cast<std::uint64_t>(value));
    } else if constexpr (std::is_same_v<Value, TimePoint>) {
      put_number(bytes, std::chrono::nanoseconds(value.time_since_epoch()).count());
    } else if constexpr (std::is_same_v<Value, std::string>) {
      bytes = value;
    } else if constexpr (requires { value.emplace_back(); }) {
      for (auto& item : value) put_text(bytes, encoded(item));
    } else {
      bytes = packed([&](Parcel& part) { value.carry(part); });
    }
    return bytes;
  }

  template <class Value>
  void decode(std::string_view bytes, Value& value) {
    if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
      value = static_cast<Value>(ByteReader(bytes).number());
    } else if constexpr (std::is_same_v<Value, TimePoint>) {
      value = TimePoint(std::chrono::nanoseconds(ByteReader(bytes).number()));
    } else if constexpr (std::is_same_v<Value, std::string>) {
      value = bytes;
    } else if constexpr (requires { value.emplace_back(); }) {
      value.clear();
      for (ByteReader in(bytes); in.has_more();) decode(in.text(), value.emplace_back());
    } else {
      unpack(bytes, [&](Parcel& part) { value.carry(part); });
    }
  }

  Descriptors& descriptors_;
  bool is_unpacking_ = false;
  std::string bytes_;
  std::map<std::string_view, std::string_view> fields_;
};

}  // namespace ilk
