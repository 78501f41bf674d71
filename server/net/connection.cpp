#include "server/net/connection.hpp"

#include <linux/sockios.h>
#include <sys/ioctl.h>

#include <asio/post.hpp>

#include "server/buffer.hpp"
#include "server/parcel.hpp"

namespace ilk {

// The protocol that it is given matters only to calls that we never make.
StreamSocket socket_of(asio::io_context& context, int descriptor) {
  StreamSocket socket(context.get_executor(), {AF_UNSPEC, 0}, descriptor);
  socket.non_blocking(true);
  return socket;
}

Connection::Connection(StreamSocket socket, std::string address, const Service& service, Common& common,
                       Tally* tally)
    : socket_(std::move(socket)),
      address_(std::move(address)),
      service_(service),
      common_(common),
      tally_(tally) {
  if (tally_ != nullptr) tally_->add(address_);
}

void Connection::start() {
  asio::error_code ignored;
  socket_.non_blocking(true, ignored);
  if (service_.certificate != nullptr) {
    set_deadline(handshake_time);
  } else {
    protocol_ = service_.open(*this);
  }
  read(shared_from_this());
}

void Connection::check_deadline(TimePoint now) {
  check_silence(now);
  if (now < deadline_) return;
  deadline_ = TimePoint::max();
  if (closing_ || !protocol_) return drop();
  protocol_->timed_out();
}

void Connection::check_silence(TimePoint now) {
  if (std::exchange(has_heard_, false) || paused_) {
    silent_since_ = now;
    probes_ = 0;
  } else if (protocol_ && !closing_ && now - silent_since_ >= (probes_ + 1) * probe_after) {
    protocol_->fell_silent(++probes_ * probe_after);
  }
}

void Connection::abandon() {
  asio::error_code ignored;
  socket_.close(ignored);
  protocol_.reset();
}

void Connection::follow_freeze() {
  asio::error_code ignored;
  common_.is_frozen ? void(socket_.cancel(ignored)) : read(shared_from_this());
}

void Connection::carry(Parcel& parcel) {
  parcel.carry("address", address_);
  parcel.carry("is_secure", is_secure_);
  parcel.carry("deadline", deadline_);
  parcel.carry("is_paused", paused_);
  parcel.carry("input_ended", input_ended_);
  parcel.carry("is_closing", closing_);
  const bool is_player = parcel.carried("counts_as_player", tally_ == &common_.players);
  const bool is_page = parcel.carried("counts_as_page", tally_ == &common_.pages);
  // What is already encrypted stays with the Relay.
  std::string unsent = parcel.carried("unsent", tls_ ? "" : backlog_.substr(backlog_sent_));
  if (!parcel.is_unpacking()) {
    if (protocol_ && !closing_) parcel.part("protocol", [this](Parcel& part) { protocol_->carry(part); });
    return;
  }
  tally_ = is_player ? &common_.players : is_page ? &common_.pages : nullptr;
  if (tally_ != nullptr) tally_->add(address_);
  backlog_ = std::move(unsent);
  go_on();
  parcel.part("protocol", [this, deadline = deadline_](Parcel& part) {
    protocol_ = (service_.reopen ? service_.reopen : service_.open)(*this);
    deadline_ = deadline;
    protocol_->carry(part);
  });
  // The Relay finishes a handshake that had begun, and until then leaves our greeting unread.
  if (!protocol_ && is_secure_ && !closing_) protocol_ = service_.open(*this);
}

void Connection::take_tls_of(Connection& other) {
  tls_ = std::move(other.tls_);
  backlog_ = other.backlog_.substr(other.backlog_sent_);
  input_ended_ = other.input_ended_;
  closing_ = other.closing_;
  if (closing_ || !other.protocol_) deadline_ = other.deadline_;
  if (other.protocol_) protocol_ = service_.open(*this);
  go_on();
}

void Connection::go_on() {
  if (unsent() > 0) await_room();
  if (closing_ && unsent() == 0) finish_closing();
  read(shared_from_this());
}

void Connection::end_output() {
  output_ended_ = true;
  asio::error_code ignored;
  if (unsent() == 0) socket_.shutdown(StreamSocket::shutdown_send, ignored);
}

void Connection::write(std::string_view bytes) {
  if (closing_ || bytes.empty()) return;
  if (!tls_) return send(bytes);
  tls_->encrypt(bytes) ? send(tls_->take_output()) : drop();
}

// The system's own buffer is megabytes, so a slow reader may make no room in it for minutes.
void Connection::drop_if_not_reading() {
  int buffered = 0;
  if (!backed_up() || ioctl(socket_.native_handle(), SIOCOUTQ, &buffered) != 0) return;
  const TimePoint now = std::chrono::steady_clock::now();
  const std::uint64_t taken = bytes_sent_ - buffered;
  if (std::exchange(bytes_taken_, taken) != taken) taken_at_ = now;
  if (taken_at_ < now - patience_with_reader) drop();
}

void Connection::close() {
  if (std::exchange(closing_, true)) return;
  if (tls_) {
    tls_->end();
    send(tls_->take_output());
  }
  deadline_ = std::chrono::steady_clock::now() + linger_time;
  if (unsent() == 0) finish_closing();
}

void Connection::pause_input(bool paused) {
  paused_ = paused;
  if (!paused) read(shared_from_this());
}

void Connection::set_deadline(std::optional<Duration> from_now) {
  if (!closing_) deadline_ = from_now ? std::chrono::steady_clock::now() + *from_now : TimePoint::max();
}

std::string Connection::enrol_player(std::string address, bool secure) {
  if (common_.players.is_full_for(address)) return common_.players.refusal();
  if (tally_ != nullptr) tally_->remove(address_);
  address_ = std::move(address);
  is_secure_ = secure;
  tally_ = &common_.players;
  tally_->add(address_);
  return {};
}

void Connection::read(std::shared_ptr<Connection> self) {
  if (reading_ || paused_ || input_ended_ || common_.is_frozen || !socket_.is_open()) return;
  reading_ = true;
  socket_.async_read_some(asio::buffer(input_),
                          [this, self = std::move(self)](asio::error_code error, std::size_t count) mutable {
                            if (!socket_.is_open()) return;
                            if (error && error != asio::error::operation_aborted)
                              return error == asio::error::eof ? end_input() : drop();
                            if (!error && !closing_) receive({input_.data(), count});
                            reading_ = false;
                            read(std::move(self));
                          });
}

void Connection::receive(std::string_view bytes) {
  has_heard_ = true;
  if (!protocol_ && !tls_) {
    constexpr char tls_handshake = 22;
    if (bytes.front() != tls_handshake && service_.answers_plain) {
      protocol_ = service_.open(*this);
    } else {
      tls_ = std::make_unique<TlsStream>(*service_.certificate);
      is_secure_ = true;
    }
  }
  tls_ ? receive_encrypted(bytes) : protocol_->receive(bytes);
}

void Connection::receive_encrypted(std::string_view bytes) {
  std::string plain;
  const auto state = tls_->decrypt(bytes, plain);
  send(tls_->take_output());
  if (state == TlsStream::State::broken) return drop();
  // A peer that has begun a later handshake message is not `established`, though text came before it.
  if (!protocol_ && (tls_->established() || !plain.empty())) {
    set_deadline(std::nullopt);
    protocol_ = service_.open(*this);
  }
  if (!plain.empty()) protocol_->receive(plain);
  if (state == TlsStream::State::ended) end_input();
}

void Connection::end_input() {
  input_ended_ = true;
  if (!protocol_ || (closing_ && unsent() == 0)) return drop();
  if (!closing_) protocol_->input_ended();
}

void Connection::send(std::string_view bytes) {
  if (bytes.empty() || !socket_.is_open()) return;
  if (unsent() == 0) {
    bytes.remove_prefix(send_some(bytes));
    if (bytes.empty()) return;
    await_room();
  }
  excess_ = backed_up() ? excess_ + bytes.size() : 0;
  if (excess_ > max_unread_output) return drop();
  backlog_ += bytes;
}

std::size_t Connection::send_some(std::string_view bytes) {
  asio::error_code error;
  const std::size_t count = socket_.write_some(asio::buffer(bytes), error);
  if (error && error != asio::error::would_block) drop();
  bytes_sent_ += count;
  return count;
}

void Connection::await_room() {
  socket_.async_wait(StreamSocket::wait_write, [this, self = shared_from_this()](asio::error_code error) {
    (error && error != asio::error::operation_aborted) || !socket_.is_open() ? drop() : send_backlog();
  });
}

void Connection::send_backlog() {
  backlog_sent_ += send_some(std::string_view(backlog_).substr(backlog_sent_));
  if (backlog_sent_ > unsent()) backlog_.erase(0, std::exchange(backlog_sent_, 0));
  if (unsent() > 0) return await_room();
  recycle(backlog_);
  if (closing_) return finish_closing();
  if (output_ended_) end_output();
  if (protocol_) protocol_->drained();
}

// Closing a socket with unread input resets it, and the peer may lose our last words. So we end our half,
// and read on until the peer ends its own.
void Connection::finish_closing() {
  if (input_ended_) return drop();
  asio::error_code ignored;
  socket_.shutdown(StreamSocket::shutdown_send, ignored);
  pause_input(false);
}

void Connection::drop() {
  if (!socket_.is_open()) return;
  asio::error_code ignored;
  socket_.close(ignored);
  asio::post(socket_.get_executor(), [this, self = shared_from_this()] {
    protocol_.reset();
    if (tally_ != nullptr) tally_->remove(address_);
    common_.ended(*this);
  });
}

}  // namespace ilk
