#include "server/session/mailbox.hpp"

#include <array>
#include <cassert>
#include <cstring>

#include "server/buffer.hpp"
#include "server/parcel.hpp"

namespace ilk {

void Mailbox::push(Mail mail) {
  const auto size = static_cast<std::uint32_t>(mail.text.size());
  std::array<char, header_size> header{static_cast<char>(mail.kind)};
  std::memcpy(&header[1], &size, sizeof size);
  items_.append(header.data(), header.size()).append(mail.text);
  ++pushed_;
}

void Mailbox::seal(Ticket ticket) {
  if (ticket != 0 && sealed_ < pushed_ && (holds_.empty() || holds_.back().ticket != ticket))
    holds_.push_back({ticket, sealed_});
  sealed_ = pushed_;
}

void Mailbox::hold_as_one() {
  if (!holds_.empty()) holds_ = {{holds_.back().ticket, popped_}};
}

void Mailbox::release(Ticket durable) {
  std::erase_if(holds_, [durable](const Hold& hold) { return hold.ticket <= durable; });
}

void Mailbox::drop_held() {
  Mailbox kept;
  for (; const auto mail = front(); pop()) kept.push(*mail);
  *this = std::move(kept);
}

void Mailbox::pop() {
  assert(front() && "look at the front before popping it");
  front_ += header_size + front_size();
  ++popped_;
  if (front_ == items_.size()) {
    recycle(items_);
    front_ = 0;
  } else if (front_ > items_.size() / 2) {
    items_.erase(0, front_);
    front_ = 0;
  }
}

void Mailbox::carry(Parcel& parcel) {
  std::vector<std::string> items;  // each is its kind as a byte, and then its text
  Mailbox all = *this;
  for (all.holds_.clear(); const auto mail = all.front(); all.pop())
    items.push_back(static_cast<char>(mail->kind) + std::string(mail->text));
  parcel.carry("items", items);
  if (!parcel.is_unpacking()) return;
  for (const std::string_view item : items) push({static_cast<Mail::Kind>(item.at(0)), item.substr(1)});
}

}  // namespace ilk
