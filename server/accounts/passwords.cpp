#include "server/accounts/passwords.hpp"

#include <crypt.h>
#include <fmt/format.h>
#include <sodium.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <stdexcept>

#include "functions/text/unicode.hpp"
#include "server/limits.hpp"
#include "server/net/event_loop.hpp"

namespace ilk {
namespace {

using Verdict = Passwords::Verdict;

std::vector<unsigned char> from_base64(std::string_view text) {
  if (text.empty()) return {};  // libsodium takes no null buffer
  std::vector<unsigned char> bytes(text.size());
  std::size_t size = 0;
  const bool is_read = sodium_base642bin(bytes.data(), bytes.size(), text.data(), text.size(), nullptr, &size,
                                         nullptr, sodium_base64_VARIANT_ORIGINAL_NO_PADDING) == 0;
  bytes.resize(is_read ? size : 0);
  return bytes;
}

// crypto_pwhash_str_verify answers a lack of memory just as it does a wrong password, errno and all. So the
// hash is worked out again from its parts: "$argon2id$v=19$m=KIB,t=PASSES,p=1$SALT$DIGEST".
Verdict check_password(std::string_view password, const std::string& hash) {
  std::size_t kibibytes = 0;
  unsigned passes = 0;
  int salt_at = 0;
  std::sscanf(hash.c_str(), "$argon2id$v=19$m=%zu,t=%u,p=1$%n", &kibibytes, &passes, &salt_at);
  const std::size_t salt_end = hash.find('$', salt_at);
  if (salt_at == 0 || salt_end == std::string::npos) return Verdict::wrong;
  const auto salt = from_base64(hash.substr(salt_at, salt_end - salt_at));
  const auto wanted = from_base64(hash.substr(salt_end + 1));
  if (salt.size() != crypto_pwhash_SALTBYTES || wanted.size() < crypto_pwhash_BYTES_MIN)
    return Verdict::wrong;
  std::vector<unsigned char> digest(wanted.size());
  if (crypto_pwhash(digest.data(), digest.size(), password.data(), password.size(), salt.data(), passes,
                    kibibytes * 1024, crypto_pwhash_ALG_ARGON2ID13) != 0) {
    return Verdict::no_memory;
  }
  return sodium_memcmp(digest.data(), wanted.data(), digest.size()) == 0 ? Verdict::good : Verdict::wrong;
}

Passwords::Result make_hash(const std::string& password) {
  std::array<char, crypto_pwhash_STRBYTES> hash{};
  if (crypto_pwhash_str_alg(hash.data(), password.data(), password.size(), crypto_pwhash_OPSLIMIT_INTERACTIVE,
                            crypto_pwhash_MEMLIMIT_INTERACTIVE, crypto_pwhash_ALG_ARGON2ID13) != 0) {
    return {Verdict::no_memory};
  }
  return {Verdict::good, hash.data()};
}

// An account that was imported has crypt(3)'s weak hash until its password is next given.
Passwords::Result check_inherited(const std::string& password, const std::string& hash) {
  const auto scratch = std::make_unique<crypt_data>();
  const char* found = crypt_rn(password.c_str(), hash.c_str(), scratch.get(), sizeof(crypt_data));
  const bool fits = found != nullptr && same_secret(found, hash);
  sodium_memzero(scratch.get(), sizeof(crypt_data));
  if (!fits) return {Verdict::wrong, hash};
  const Passwords::Result renewed = make_hash(password);
  return {renewed.verdict, hash, renewed.hash};
}

Passwords::Result run_hash_job(const Passwords::Job& job) {
  if (!job.hash) return make_hash(job.password);
  if (is_inherited_hash(*job.hash)) return check_inherited(job.password, *job.hash);
  return {check_password(job.password, *job.hash), *job.hash};
}

}  // namespace

bool is_inherited_hash(std::string_view hash) {
  constexpr std::size_t length = 13;
  return hash.size() == length && !hash.starts_with('$');
}

Notice password_rules() { return Notice("server_password_rules", min_password_length, max_password_length); }

bool has_length_of_password(std::string_view text) {
  const std::size_t length = count_code_points(text);
  return length >= min_password_length && length <= max_password_length;
}

std::optional<Notice> objection_to_password(std::string_view password) {
  if (password.find(unreadable_letter) != std::string_view::npos)
    return Notice("server_new_password_garbled");
  if (!has_length_of_password(password)) return password_rules();
  return std::nullopt;
}

std::string digest_of_token(std::string_view token) {
  std::array<unsigned char, crypto_generichash_BYTES> digest{};
  crypto_generichash(digest.data(), digest.size(), reinterpret_cast<const unsigned char*>(token.data()),
                     token.size(), nullptr, 0);
  return fmt::format("{:02x}", fmt::join(digest, ""));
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
    Result result = run_hash_job(job);
    sodium_memzero(job.password.data(), job.password.size());
    loop_.post([done = std::move(job.done), result = std::move(result)] { done(result); });
  }
}

}  // namespace ilk
