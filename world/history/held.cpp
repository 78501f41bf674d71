#include "world/history/held.hpp"

#include <utility>

namespace ilk::history {

void Held::take_apart() {
  if (mark_ != Mark::nil || bytes_.empty()) return;
  ByteReader in(bytes_);
  const SavedToken token = SavedToken::read(in);
  if (token.mark != Mark::text && token.mark != Mark::list && token.mark != Mark::map) return;
  mark_ = token.mark;
  while (in.has_more()) parts_.emplace_back(take_values(in));
  bytes_ = std::string(token.text);
}

const std::string& Held::bytes() {
  const Mark mark = std::exchange(mark_, Mark::nil);
  if (mark == Mark::nil) return bytes_;
  const std::string text = std::exchange(bytes_, std::string(1, static_cast<char>(mark)));
  mark == Mark::text ? put_text(bytes_, text)
                     : put_number(bytes_, parts_.size() / (mark == Mark::map ? 2 : 1));
  for (const std::string& part : std::exchange(parts_, {})) bytes_ += part;
  return bytes_;
}

void Held::set_element(std::size_t place, std::string_view value) {
  take_apart();
  if (mark_ == Mark::map) place = place * 2 + 1;
  if (place < parts_.size()) parts_[place] = value;
}

void Held::truncate(std::size_t size) {
  take_apart();
  if (mark_ == Mark::text) bytes_.resize(std::min(size, bytes_.size()));
  parts_.resize(std::min(mark_ == Mark::map ? size * 2 : size, parts_.size()));
}

}  // namespace ilk::history
