// Argon2id, through libsodium. One hash takes a tenth of a second and 64 MB, so a few threads of their own
// work through a bounded queue while the game goes on.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "world/notice.hpp"

namespace ilk {

class EventLoop;

// What each byte of a line that is not UTF-8 becomes.
constexpr std::string_view unreadable_letter = "\uFFFD";

// Whether it has the form of crypt(3)'s, which only an imported account has.
[[nodiscard]] bool is_inherited_hash(std::string_view hash);

[[nodiscard]] Notice password_rules();
[[nodiscard]] bool has_length_of_password(std::string_view text);
// Why a password may not be chosen, or nothing.
[[nodiscard]] std::optional<Notice> objection_to_password(std::string_view password);

// Letters and digits that no one can guess, five bits to each.
[[nodiscard]] std::string random_secret(std::size_t length);

// What is kept of a token. It is as hard to guess as a key, so a quick hash will do.
[[nodiscard]] std::string digest_of_token(std::string_view token);

// Takes the same time wherever they differ.
[[nodiscard]] bool same_secret(std::string_view a, std::string_view b);

class Passwords {
 public:
  enum class Verdict { good, wrong, no_memory };
  struct Result {
    Verdict verdict;
    std::string hash;     // the one that was made, or checked against
    std::string renewed;  // to keep in its place, if that was another server's
  };

  struct Job {
    std::string password;
    std::optional<std::string> hash;  // to check against; or none, to make one
    // If this has expired when its turn comes, the job is dropped.
    std::weak_ptr<const void> owner;
    std::function<void(const Result&)> done;  // on the loop
  };

  explicit Passwords(EventLoop& loop);
  ~Passwords();

  // Gives false when the queue is full.
  [[nodiscard]] bool submit(Job job);

 private:
  void work();

  EventLoop& loop_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Job> jobs_;
  bool stopping_ = false;
  std::vector<std::thread> workers_;
};

}  // namespace ilk
