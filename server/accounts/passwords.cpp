#include "server/accounts/passwords.hpp"

#include <fmt/core.h>
#include <sodium.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "functions/text/unicode.hpp"
#include "server/limits.hpp"
#include "server/net/event_loop.hpp"

namespace ilk {
namespace {

std::optional<std::string> run_hash_job(const Passwords::Job& job) {
  const std::string& password = job.password;
  if (!job.hash.empty()) {
    if (crypto_pwhash_str_verify(job.hash.c_str(), password.data(), password.size()) != 0)
      return std::nullopt;
    return job.hash;
  }
  std::array<char, crypto_pwhash_STRBYTES> hash{};
  if (crypto_pwhash_str_alg(hash.data(), password.data(), password.size(), crypto_pwhash_OPSLIMIT_INTERACTIVE,
                            crypto_pwhash_MEMLIMIT_INTERACTIVE, crypto_pwhash_ALG_ARGON2ID13) != 0) {
    return std::nullopt;
  }
  return hash.data();
}

}  // namespace

std::string objection_to_password(std::string_view password) {
  const std::size_t length = count_code_points(password);
  if (length >= min_password_length && length <= max_password_length) return {};
  return fmt::format("A password has from {} to {} characters.", min_password_length, max_password_length);
}

std::string random_secret(std::size_t length) {
  constexpr std::string_view alphabet = "abcdefghijkmnpqrstuvwxyz23456789";
  std::string secret(length, ' ');
  for (char& letter : secret) letter = alphabet[randombytes_uniform(alphabet.size())];
  return secret;
}

bool same_secret(std::string_view a, std::string_view b) {
  return a.size() == b.size() && sodium_memcmp(a.data(), b.data(), a.size()) == 0;
}

Passwords::Passwords(EventLoop& loop) : loop_(loop) {
  if (sodium_init() < 0) throw std::runtime_error("cannot start libsodium");
  const unsigned count = std::clamp(std::thread::hardware_concurrency() / 2, 1U, 4U);
  while (workers_.size() < count) workers_.emplace_back([this] { work(); });
}

Passwords::~Passwords() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  for (std::thread& worker : workers_) worker.join();
}

bool Passwords::submit(Job job) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(jobs_, [](const Job& waiting) { return waiting.owner.expired(); });
  if (jobs_.size() >= max_waiting_hashes) return false;
  jobs_.push_back(std::move(job));
  changed_.notify_one();
  return true;
}

void Passwords::work() {
  for (;;) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return stopping_ || !jobs_.empty(); });
    if (stopping_) return;
    Job job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    if (job.owner.expired()) continue;
    auto hash = run_hash_job(job);
    sodium_memzero(job.password.data(), job.password.size());
    loop_.post([done = std::move(job.done), hash = std::move(hash)] { done(hash); });
  }
}

}  // namespace ilk
