#include "server/net/tls.hpp"

#include <fmt/format.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <array>
#include <cstring>
#include <stdexcept>

namespace ilk {
namespace {

[[noreturn]] void refuse_pem(std::string_view what, const std::filesystem::path& file) {
  const auto code = ERR_get_error();
  const char* reason =
      ERR_GET_LIB(code) == ERR_LIB_SYS ? std::strerror(ERR_GET_REASON(code)) : ERR_reason_error_string(code);
  ERR_clear_error();
  throw std::runtime_error(fmt::format("cannot use {} as the TLS {} (PEM, with no passphrase): {}",
                                       file.string(), what, reason != nullptr ? reason : "unknown format"));
}

}  // namespace

Certificate::Certificate(std::filesystem::path chain, std::filesystem::path key)
    : chain_(std::move(chain)), key_(std::move(key)) {
  reload();
}

void Certificate::reload() {
  std::shared_ptr<SSL_CTX> context(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  if (!context) throw std::runtime_error("cannot start OpenSSL");
  // The system's own settings may ask for more.
  if (SSL_CTX_get_min_proto_version(context.get()) < TLS1_2_VERSION)
    SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  SSL_CTX_set_options(context.get(), SSL_OP_NO_RENEGOTIATION);
  SSL_CTX_set_mode(context.get(), SSL_MODE_RELEASE_BUFFERS);
  // By default OpenSSL would stop the game to ask the terminal for a passphrase.
  SSL_CTX_set_default_passwd_cb(context.get(), [](char*, int, int, void*) { return 0; });
  ERR_clear_error();
  if (SSL_CTX_use_certificate_chain_file(context.get(), chain_.c_str()) != 1)
    refuse_pem("certificate", chain_);
  if (SSL_CTX_use_PrivateKey_file(context.get(), key_.c_str(), SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(context.get()) != 1) {
    refuse_pem("key", key_);
  }
  context_ = std::move(context);
}

// To OpenSSL an empty name has no length yet, and one that starts with a dot stands for any below it.
bool Certificate::covers(std::string_view host) const {
  return !host.empty() && host.front() != '.' &&
         X509_check_host(SSL_CTX_get0_certificate(context_.get()), host.data(), host.size(), 0, nullptr) == 1;
}

TlsStream::TlsStream(const Certificate& certificate) : ssl_(SSL_new(certificate.context_.get()), SSL_free) {
  if (!ssl_) return;
  SSL_set_bio(ssl_.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
  SSL_set_accept_state(ssl_.get());
  is_usable_ = SSL_get_rbio(ssl_.get()) != nullptr && SSL_get_wbio(ssl_.get()) != nullptr;
}

TlsStream::State TlsStream::decrypt(std::string_view bytes, std::string& plain) {
  ERR_clear_error();
  const int size = static_cast<int>(bytes.size());
  is_usable_ = is_usable_ && BIO_write(SSL_get_rbio(ssl_.get()), bytes.data(), size) == size;
  if (!is_usable_) return State::broken;
  std::array<char, 4096> chunk;
  int count = 0;
  while ((count = SSL_read(ssl_.get(), chunk.data(), chunk.size())) > 0) plain.append(chunk.data(), count);
  const int cause = SSL_get_error(ssl_.get(), count);
  if (cause == SSL_ERROR_WANT_READ) return State::open;
  is_usable_ = cause == SSL_ERROR_ZERO_RETURN;
  return is_usable_ ? State::ended : State::broken;
}

bool TlsStream::encrypt(std::string_view plain) {
  is_usable_ = is_usable_ && SSL_write(ssl_.get(), plain.data(), static_cast<int>(plain.size())) > 0;
  return is_usable_;
}

void TlsStream::end() {
  if (is_usable_) SSL_shutdown(ssl_.get());
}

std::string TlsStream::take_output() {
  constexpr std::size_t worth_keeping = 4096;
  BIO* output = ssl_ ? SSL_get_wbio(ssl_.get()) : nullptr;
  if (output == nullptr) return {};
  std::string bytes(BIO_ctrl_pending(output), '\0');
  BIO_read(output, bytes.data(), static_cast<int>(bytes.size()));
  // A memory BIO never shrinks, so one long reply would be paid for until the player left.
  if (BIO* fresh = bytes.size() > worth_keeping ? BIO_new(BIO_s_mem()) : nullptr)
    SSL_set0_wbio(ssl_.get(), fresh);
  return bytes;
}

bool TlsStream::established() const { return is_usable_ && SSL_is_init_finished(ssl_.get()) == 1; }

}  // namespace ilk
