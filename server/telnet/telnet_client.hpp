// A player on telnet. Every option is offered at once and nothing waits for an answer: a client that says
// nothing gets plain text, and each answer improves what follows it.
#pragma once

#include <array>
#include <cstdint>

#include "server/session/client.hpp"
#include "server/telnet/compressor.hpp"
#include "server/telnet/reader.hpp"

namespace ilk {

class TelnetClient final : public Client, private TelnetReader::Events {
 public:
  struct ToUnpack {};

  TelnetClient(Link& link, Lobby& lobby);
  TelnetClient(Link& link, Lobby& lobby, ToUnpack /*tag*/) : Client(link), lobby_(lobby) {}

  void receive(std::string_view bytes) override;
  void carry(Parcel& parcel) override;

  void show(std::string_view line, const Display& display) override;
  void prompt(std::string_view text, bool secret, const Display& display) override;
  void send_message(std::string_view message) override;
  void flush() override;
  void close() override;

 private:
  // A request is answered only when it changes the state, so negotiation cannot loop (RFC 1143).
  enum class Agreement : std::uint8_t { off, asked, on };

  void on_line(const std::optional<std::string>& line) override;
  void on_are_you_there() override { show("[Yes]", {}); }
  void on_negotiation(char verb, char option) override;
  void on_subnegotiation(char option, std::string_view bytes) override;

  void begin_option(char option);
  void end_option(char option);
  void read_terminal_type(std::string_view answer);
  void read_window_size(std::string_view bytes);
  void read_charset(std::string_view bytes);
  void send_facts();
  void send_plain_facts();
  void end_compression();
  void hide_typing(bool hidden);
  void leave_prompt();

  void negotiate(char verb, char option);
  void subnegotiate(char option, std::string_view bytes);
  Agreement& agreement(char option);

  Lobby& lobby_;
  TelnetReader reader_;
  std::string out_;
  std::unique_ptr<Compressor> compressor_;
  std::array<Agreement, 8> agreements_{};
  std::size_t last_terminal_type_ = 0;  // its hash
  std::uint8_t terminal_types_ = 0;
  bool charset_agreed_ = false;
  unsigned unanswered_echoes_ = 0;
  bool hidden_ = false;
  bool has_typed_ = false;
  bool at_prompt_ = false;  // whether the cursor stands after a prompt
};

}  // namespace ilk
