#include "server/telnet/telnet_client.hpp"

#include <algorithm>

#include "functions/text/unicode.hpp"
#include "server/buffer.hpp"
#include "server/display/render.hpp"
#include "server/parcel.hpp"
#include "server/telnet/codes.hpp"
#include "server/telnet/terminal_type.hpp"

namespace ilk {
namespace {

struct TelnetOption {
  char code;
  bool ours;  // whether the server performs it (WILL), or the client (DO)
};

// SGA is not among them: without it a plain telnet edits its own lines, and every prompt can be marked.
constexpr auto telnet_options = std::to_array<TelnetOption>({
    {telnet::terminal_type, false},
    {telnet::window_size, false},
    {telnet::charset, true},
    {telnet::end_of_record, true},
    {telnet::gmcp, true},
    {telnet::mssp, true},
    {telnet::mccp2, true},
    {telnet::echo, true},
});

constexpr int answers_of_mtts = 3;

const TelnetOption* find_telnet_option(char code) {
  const auto* found = std::ranges::find(telnet_options, code, &TelnetOption::code);
  return found == telnet_options.end() ? nullptr : found;
}

}  // namespace

TelnetClient::TelnetClient(Link& link, Lobby& lobby) : Client(link), lobby_(lobby) {
  static_assert(telnet_options.size() == std::tuple_size_v<decltype(agreements_)>);
  for (const auto [code, ours] : telnet_options) {
    if (code == telnet::echo) continue;
    negotiate(ours ? telnet::will : telnet::do_, code);
    agreement(code) = Agreement::asked;
  }
  listener_ = lobby.admit(*this);
}

void TelnetClient::receive(std::string_view bytes) {
  reader_.read(bytes, *this);
  flush();
}

void TelnetClient::carry(Parcel& parcel) {
  parcel.carry("reader", reader_);
  parcel.carry("unflushed", out_);
  parcel.part("options", [this](Parcel& options) {
    for (const TelnetOption& option : telnet_options)
      options.carry(std::to_string(static_cast<std::uint8_t>(option.code)), agreement(option.code));
  });
  if (compressor_ || parcel.is_unpacking()) {
    parcel.part("compressor", [this](Parcel& part) {
      if (!compressor_) compressor_ = std::make_unique<Compressor>();
      compressor_->carry(part);
    });
  }
  parcel.carry("last_terminal_type", last_terminal_type_);
  parcel.carry("terminal_types", terminal_types_);
  parcel.carry("is_charset_agreed", charset_agreed_);
  parcel.carry("unanswered_echoes", unanswered_echoes_);
  parcel.carry("is_hidden", hidden_);
  parcel.carry("has_typed", has_typed_);
  parcel.carry("is_at_prompt", at_prompt_);
  carry_player(parcel, lobby_);
}

void TelnetClient::show(std::string_view line, const Display& display) {
  leave_prompt();
  render(out_, line, display);
  out_ += "\r\n";
}

void TelnetClient::prompt(std::string_view text, bool secret, const Display& display) {
  leave_prompt();
  hide_typing(secret);
  render(out_, text, display);
  out_ += {telnet::iac,
           agreement(telnet::end_of_record) == Agreement::on ? telnet::record_mark : telnet::go_ahead};
  at_prompt_ = !text.empty();
}

void TelnetClient::send_message(std::string_view message) {
  if (terminal_.gmcp) subnegotiate(telnet::gmcp, message);
}

void TelnetClient::flush() {
  if (out_.empty()) return;
  compressor_ ? link_.write(compressor_->compress(out_, false)) : link_.write(out_);
  recycle(out_);
}

void TelnetClient::close() {
  hide_typing(false);
  end_compression();
  flush();
  link_.close();
}

void TelnetClient::on_line(const std::optional<std::string>& line) {
  if (!hidden_) at_prompt_ = false;  // the client has echoed the line's end
  if (line == "MSSP-REQUEST" && !has_typed_) return send_plain_facts();
  has_typed_ |= line != "";
  listener_->typed(line);
}

void TelnetClient::on_negotiation(char verb, char option) {
  const bool ours = verb == telnet::do_ || verb == telnet::dont;
  const bool wanted = verb == telnet::do_ || verb == telnet::will;
  const char accept = ours ? telnet::will : telnet::do_;
  const char refuse = ours ? telnet::wont : telnet::dont;
  // To take a late answer for a request would start the endless exchange that RFC 1143 describes.
  if (ours && option == telnet::echo && unanswered_echoes_ > 0) {
    --unanswered_echoes_;
    agreement(option) = wanted && hidden_ ? Agreement::on : Agreement::off;
    return;
  }
  const TelnetOption* known = find_telnet_option(option);
  if (known == nullptr || known->ours != ours || (option == telnet::echo && !hidden_)) {
    if (wanted) negotiate(refuse, option);
    return;
  }
  const Agreement before = std::exchange(agreement(option), wanted ? Agreement::on : Agreement::off);
  if (wanted && before != Agreement::on) {
    if (before == Agreement::off) negotiate(accept, option);
    begin_option(option);
  } else if (!wanted && before == Agreement::on) {
    end_option(option);
    negotiate(refuse, option);
  }
}

void TelnetClient::on_subnegotiation(char option, std::string_view bytes) {
  if (find_telnet_option(option) == nullptr || agreement(option) == Agreement::off) return;
  switch (option) {
    case telnet::window_size: return read_window_size(bytes);
    case telnet::charset: return read_charset(bytes);
    case telnet::gmcp: return listener_->received(bytes);
    case telnet::terminal_type:
      if (bytes.starts_with('\0')) read_terminal_type(bytes.substr(1));
      return;
    default: return;
  }
}

void TelnetClient::begin_option(char option) {
  switch (option) {
    case telnet::terminal_type:
      last_terminal_type_ = terminal_types_ = 0;  // a client that turns it on again starts its list again
      return subnegotiate(option, "\1");
    case telnet::charset: return subnegotiate(option, "\1;UTF-8;US-ASCII;ASCII");
    case telnet::mssp: return send_facts();
    case telnet::gmcp: terminal_.gmcp = true; return;
    case telnet::mccp2:
      subnegotiate(option, "");
      flush();
      compressor_ = std::make_unique<Compressor>();
      return;
    default: return;
  }
}

void TelnetClient::end_option(char option) {
  if (option == telnet::gmcp) terminal_.gmcp = false;
  if (option == telnet::mccp2) end_compression();
  if (option == telnet::window_size) terminal_.display.width = terminal_.display.height = 0;
}

void TelnetClient::read_terminal_type(std::string_view answer) {
  const std::size_t hash = std::hash<std::string_view>()(answer);
  if (terminal_types_ == answers_of_mtts || std::exchange(last_terminal_type_, hash) == hash) return;
  const bool utf8 = terminal_.display.utf8;
  learn_terminal_type(terminal_, answer);
  if (charset_agreed_) terminal_.display.utf8 = utf8;
  if (++terminal_types_ < answers_of_mtts) subnegotiate(telnet::terminal_type, "\1");
}

void TelnetClient::read_window_size(std::string_view bytes) {
  if (bytes.size() != 4) return;
  const auto size_at = [bytes](int at) {
    return static_cast<std::uint8_t>(bytes[at]) << 8 | static_cast<std::uint8_t>(bytes[at + 1]);
  };
  terminal_.display.width =
      size_at(0) == 0 ? 0 : std::clamp(size_at(0), min_display_width, max_display_width);
  terminal_.display.height = size_at(2);
}

void TelnetClient::read_charset(std::string_view bytes) {
  constexpr char request = 1, accepted = 2, rejected = 3;
  const bool names_utf8 = to_lower(bytes).find("utf-8") != std::string::npos;
  if (bytes.starts_with(request)) {
    subnegotiate(telnet::charset, names_utf8 ? "\2UTF-8" : "\3");
  } else if (!bytes.starts_with(accepted) && !bytes.starts_with(rejected)) {
    return;
  }
  charset_agreed_ = names_utf8 || bytes.starts_with(accepted);
  // A refusal leaves what MTTS says, whichever of the two comes first.
  if (charset_agreed_ || terminal_types_ < answers_of_mtts) terminal_.display.utf8 = names_utf8;
}

void TelnetClient::send_facts() {
  std::string bytes;
  for (const auto& [name, value] : lobby_.facts())
    bytes.append("\1").append(name).append("\2").append(sanitize(value));
  subnegotiate(telnet::mssp, bytes);
}

// For crawlers that speak no telnet.
void TelnetClient::send_plain_facts() {
  out_ += "\r\nMSSP-REPLY-START\r\n";
  for (const auto& [name, value] : lobby_.facts()) out_.append(name + '\t' + sanitize(value)) += "\r\n";
  out_ += "MSSP-REPLY-END\r\n";
}

void TelnetClient::end_compression() {
  if (!compressor_) return;
  link_.write(compressor_->compress(out_, true));
  recycle(out_);
  compressor_.reset();
}

// A client stops echoing when the server says that it will; and the server then does not.
void TelnetClient::hide_typing(bool hidden) {
  if (std::exchange(hidden_, hidden) == hidden) return;
  negotiate(hidden ? telnet::will : telnet::wont, telnet::echo);
  ++unanswered_echoes_;
  agreement(telnet::echo) = hidden ? Agreement::asked : Agreement::off;
}

void TelnetClient::leave_prompt() {
  if (std::exchange(at_prompt_, false)) out_ += "\r\n";
}

void TelnetClient::negotiate(char verb, char option) { out_ += {telnet::iac, verb, option}; }

void TelnetClient::subnegotiate(char option, std::string_view bytes) {
  out_ += {telnet::iac, telnet::begin_sub, option};
  for (auto at = bytes.find(telnet::iac); at != std::string_view::npos; at = bytes.find(telnet::iac)) {
    out_.append(bytes.substr(0, at + 1)) += telnet::iac;
    bytes.remove_prefix(at + 1);
  }
  out_.append(bytes) += {telnet::iac, telnet::end_sub};
}

TelnetClient::Agreement& TelnetClient::agreement(char option) {
  return agreements_.at(find_telnet_option(option) - telnet_options.data());
}

}  // namespace ilk
