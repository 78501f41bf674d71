// One socket as a Link. Output is written at once, with no handler and no copy; only what the peer cannot
// take yet is kept. This header brings Asio, so it is for server/net alone.
#pragma once

#include <utility>  // before Asio 1.22, which needs it

#include <array>
#include <asio/generic/stream_protocol.hpp>
#include <asio/io_context.hpp>

#include "server/net/network.hpp"
#include "server/net/tally.hpp"
#include "server/net/tls.hpp"

namespace ilk {

using StreamSocket =
    asio::basic_stream_socket<asio::generic::stream_protocol, asio::io_context::executor_type>;

// Takes over an open socket of any family.
[[nodiscard]] StreamSocket socket_of(asio::io_context& context, int descriptor);

class Connection final : public Link, public std::enable_shared_from_this<Connection> {
 public:
  // What all connections share.
  struct Common {
    Tally players;
    Tally pages;
    std::function<void(Connection&)> ended;
    bool is_frozen = false;  // then none reads
  };

  // It counts in `tally`, if there is one, until it ends or is enrolled.
  Connection(StreamSocket socket, std::string address, const Service& service, Common& common, Tally* tally);

  void start();
  void check_deadline(TimePoint now);
  // For when the loop has stopped, and will not run what `drop` posts.
  void abandon();

  // For an upgrade: see Network. Unpacking takes the place of `start`.
  void follow_freeze();
  [[nodiscard]] bool is_still() const { return socket_.is_open() && (!reading_ || input_ended_); }
  void carry(Parcel& parcel);

  // For the Relay. The first takes the place of `start`, and the second ends our half of the stream alone.
  void take_tls_of(Connection& other);
  void end_output();

  [[nodiscard]] const Service& service() const { return service_; }
  [[nodiscard]] int descriptor() { return socket_.native_handle(); }
  [[nodiscard]] bool has_tls() const { return tls_ != nullptr; }

  void write(std::string_view bytes) override;
  void drop_if_not_reading() override;
  void close() override;
  void pause_input(bool paused) override;
  void set_deadline(std::optional<Duration> from_now) override;
  [[nodiscard]] std::string enrol_player(std::string address, bool secure) override;

  [[nodiscard]] bool backed_up() const override { return unsent() > backed_up_output; }
  [[nodiscard]] bool secure() const override { return is_secure_; }
  [[nodiscard]] const std::string& address() const override { return address_; }
  [[nodiscard]] std::size_t unsent() const { return backlog_.size() - backlog_sent_; }

 private:
  void go_on();
  void read(std::shared_ptr<Connection> self);
  void receive(std::string_view bytes);
  void receive_encrypted(std::string_view bytes);
  void check_silence(TimePoint now);
  void end_input();
  void send(std::string_view bytes);
  std::size_t send_some(std::string_view bytes);
  void await_room();
  void send_backlog();
  void finish_closing();
  void drop();

  StreamSocket socket_;
  std::string address_;
  const Service& service_;
  Common& common_;
  Tally* tally_;
  std::unique_ptr<TlsStream> tls_;
  std::string backlog_;
  std::size_t backlog_sent_ = 0;
  std::size_t excess_ = 0;  // written while it was backed up, since it last was not
  std::uint64_t bytes_sent_ = 0;
  std::uint64_t bytes_taken_ = 0;  // of those, what the peer had acknowledged by `taken_at_`
  TimePoint taken_at_ = TimePoint::max();
  TimePoint deadline_ = TimePoint::max();
  TimePoint silent_since_;
  int probes_ = 0;
  bool has_heard_ = true;  // since the last check
  bool is_secure_ = false;
  bool reading_ = false;
  bool paused_ = false;
  bool input_ended_ = false;
  bool output_ended_ = false;
  bool closing_ = false;
  // Small, because every idle connection has one, and so that a flood is read in turns with the rest.
  std::array<char, 512> input_;
  std::unique_ptr<Protocol> protocol_;
};

}  // namespace ilk
