// A session's queue of input or output. All its items share one string, so that queueing allocates nothing:
//
//   kind:1 size:4 text | kind:1 size:4 text | …
//
// Output that tells of a change is held behind that change's ticket, and so is all that follows it.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/accounts/ledger.hpp"

namespace ilk {

class Parcel;

struct Mail {
  enum class Kind : std::uint8_t { line, message, overlong_line, prompt, secret_prompt, close, gap };

  Kind kind = Kind::line;
  std::string_view text;
};

class Mailbox {
 public:
  void push(Mail mail);

  // What was pushed since the last call waits for `ticket`, unless that is 0.
  void seal(Ticket ticket);
  // What is free waits too, for the last ticket that anything waits for, so that all may leave in one write.
  void hold_as_one();
  void release(Ticket durable);
  void drop_held();

  // Nothing when empty or held. The text lasts until the next change.
  [[nodiscard]] std::optional<Mail> front() const {
    if (popped_ >= (holds_.empty() ? pushed_ : holds_.front().first_item)) return std::nullopt;
    return Mail{static_cast<Mail::Kind>(items_[front_]), {&items_[front_ + header_size], front_size()}};
  }
  void pop();

  // Nothing is held once it is unpacked, so pack it only when all is saved.
  void carry(Parcel& parcel);

  [[nodiscard]] bool is_held() const { return !holds_.empty(); }
  [[nodiscard]] std::uint64_t count() const { return pushed_ - popped_; }
  [[nodiscard]] std::size_t bytes() const { return items_.size() - front_; }

 private:
  struct Hold {
    Ticket ticket;
    std::uint64_t first_item;
  };

  static constexpr std::size_t header_size = 1 + sizeof(std::uint32_t);

  [[nodiscard]] std::uint32_t front_size() const {
    std::uint32_t size = 0;
    std::memcpy(&size, &items_[front_ + 1], sizeof size);
    return size;
  }

  std::string items_;
  std::size_t front_ = 0;
  // Counts of items, over the mailbox's whole life.
  std::uint64_t pushed_ = 0;
  std::uint64_t sealed_ = 0;
  std::uint64_t popped_ = 0;
  std::vector<Hold> holds_;
};

}  // namespace ilk
