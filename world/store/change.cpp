#include "world/store/change.hpp"

#include <algorithm>

namespace ilk::history {
namespace {

enum Part : std::uint8_t { has_index = 1, has_key = 2, has_before = 4, has_after = 8 };
constexpr unsigned kind_shift = 4;

}  // namespace

Edit Edit::read(ByteReader& in) {
  const std::uint64_t head = in.number();
  if (head >> kind_shift > static_cast<unsigned>(Kind::rename)) throw Damage("an edit is of no known kind");
  Edit edit{static_cast<Kind>(head >> kind_shift), in.number()};
  if ((head & has_index) != 0) edit.index = in.number();
  if ((head & has_key) != 0) edit.key = in.text();
  if ((head & has_before) != 0) edit.before = in.text();
  if ((head & has_after) != 0) edit.after = in.text();
  return edit;
}

void Edit::write(std::string& out) const {
  if (!only_restates()) write_anyway(out);
}

void Edit::write_anyway(std::string& out) const {
  const auto flag = [](bool is_there, Part part) { return is_there ? unsigned{part} : 0U; };
  put_number(out, static_cast<unsigned>(kind) << kind_shift | flag(index != 0, has_index) |
                      flag(!key.empty(), has_key) | flag(!before.empty(), has_before) |
                      flag(!after.empty(), has_after));
  put_number(out, number);
  if (index != 0) put_number(out, index);
  const bool is_cut = is_of_value() && after.size() > longest_after;
  for (const std::string_view part : {key, before, is_cut ? too_long : after}) {
    if (!part.empty()) put_text(out, part);
  }
}

Place Place::of(std::string_view bytes) {
  ByteReader in(bytes);
  return in.has_more() ? Place{in.number(), in.number()} : Place{};
}

std::string Place::bytes() const {
  std::string out;
  if (holder == 0) return out;
  put_number(out, holder);
  put_number(out, arrival);
  return out;
}

Change Change::read(std::uint64_t number, std::string_view row) {
  ByteReader in(row);
  return {number,
          Time(Time::duration(in.number())),
          in.number(),
          in.number(),
          static_cast<Nature>(in.number()),
          in.number(),
          in.text(),
          in.text(),
          in.rest()};
}

std::vector<Edit> Change::edits_backwards() const {
  std::vector<Edit> all;
  for (ByteReader in(edits); in.has_more();) all.push_back(Edit::read(in));
  std::ranges::reverse(all);
  return all;
}

void Change::write(std::string& out) const {
  put_number(out, time.time_since_epoch().count());
  for (const std::uint64_t part : {now, last_timer, static_cast<std::uint64_t>(nature), undoes})
    put_number(out, part);
  put_text(out, author);
  put_text(out, doing);
  out += edits;
}

}  // namespace ilk::history
