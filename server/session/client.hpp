// The seam between a transport and the session layer. Telnet and the browser are each a Client, so login,
// limits and output are written once, on the other side.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "server/display/display.hpp"
#include "server/net/link.hpp"

namespace ilk {

// What a client has told of itself.
struct Terminal {
  std::string name;
  Display display;
  bool gmcp = false;
  bool has_forms = false;  // it is our own page, which logs in and resumes by messages alone
};

// The part of a client's name for itself that is fit to show.
[[nodiscard]] std::string client_name(std::string_view given);

// Hears one Client.
class ClientListener {
 public:
  virtual ~ClientListener() = default;

  // Clean text, or nothing for a line that was too long.
  virtual void typed(const std::optional<std::string>& line) = 0;
  // A GMCP message as it came: "Package.Name JSON".
  virtual void received(std::string_view message) = 0;
  virtual void input_ended() = 0;
  virtual void drained() = 0;
  virtual void timed_out() = 0;
  // The Client is being destroyed.
  virtual void hung_up() = 0;
  virtual void carry(Parcel& /*parcel*/) {}
};

class Client;

// Where Clients arrive.
class Lobby {
 public:
  using Facts = std::vector<std::pair<std::string, std::string>>;

  virtual ~Lobby() = default;

  virtual std::shared_ptr<ClientListener> admit(Client& client) = 0;
  // After an upgrade: makes again the listener that packed this.
  virtual std::shared_ptr<ClientListener> readmit(Client* /*client*/, Parcel& /*parcel*/) { return nullptr; }
  // For MSSP.
  [[nodiscard]] virtual Facts facts() const = 0;
};

class Client : public Protocol {
 public:
  explicit Client(Link& link) : link_(link) {}
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client() override {
    if (listener_) listener_->hung_up();
  }

  // These gather output, and `flush` sends it in one write.
  virtual void show(std::string_view line, const Display& display) = 0;
  virtual void prompt(std::string_view text, bool secret, const Display& display) = 0;
  virtual void send_message(std::string_view message) = 0;
  virtual void flush() = 0;
  virtual void close() = 0;

  void input_ended() override { listener_ ? listener_->input_ended() : link_.close(); }
  void timed_out() override { listener_ ? listener_->timed_out() : link_.close(); }
  void drained() override {
    if (listener_) listener_->drained();
  }

  // With no listener, it must be closed.
  void hand_to(std::shared_ptr<ClientListener> listener) { listener_ = std::move(listener); }

  [[nodiscard]] Link& link() { return link_; }
  [[nodiscard]] Terminal& terminal() { return terminal_; }

 protected:
  // The terminal and the listener.
  void carry_player(Parcel& parcel, Lobby& lobby);

  Link& link_;
  Terminal terminal_;
  std::shared_ptr<ClientListener> listener_;
};

}  // namespace ilk
