// What a world needs from whoever runs it: a server, or a terminal. Players are named by their entity's
// number. The first four are called as a transaction commits, and must not call back into the world.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "functions/value/value.hpp"

namespace ilk {

struct ClientInfo {
  int width = 0;  // zero if unknown
  int height = 0;
  int colours = 0;  // 0, 16, 256 or 16,777,216
  bool screen_reader = false;
  bool gmcp = false;
  std::string program;

  bool operator==(const ClientInfo&) const = default;
};

// A script's error, outside the console.
struct ErrorReport {
  std::string summary;
  std::string trace;
};

class Host {
 public:
  virtual ~Host() = default;

  // The text may hold styles and line feeds, and has no line end of its own.
  virtual void send(std::uint64_t player, const std::string& text) = 0;
  virtual void send_gmcp(std::uint64_t player, const std::string& name, const Value& value) = 0;

  // All that a player is told of a script's error.
  virtual void apologize(std::uint64_t player, const std::string& text) { send(player, text); }

  // The player is to be shown the prompt afresh, as after a line of their own.
  virtual void renew_prompt(std::uint64_t /*player*/) {}

  // The world asks for the session to end, or has destroyed the character. Answer later with
  // World::disconnect.
  virtual void close(std::uint64_t player) = 0;

  virtual void print(std::string_view text) = 0;
  virtual void report(const ErrorReport& error) = 0;
  // The same error has been reported before, and only its count is of interest.
  virtual void report_again(const ErrorReport& /*error*/) {}

  // A line for whoever keeps the world, which is no error; and one that admins should see at once.
  virtual void remark(const std::string& /*text*/) {}
  virtual void alert(const std::string& text) { remark(text); }

  // "guest", "player", "builder" or "admin"; empty for an entity that is no one's character.
  [[nodiscard]] virtual std::string_view role(std::uint64_t player) = 0;
  [[nodiscard]] virtual ClientInfo client(std::uint64_t player) = 0;
  [[nodiscard]] virtual std::optional<std::uint64_t> character(std::string_view name) = 0;
  // The account's or guest's name for a character; otherwise empty. It too is asked as a transaction commits.
  [[nodiscard]] virtual std::string name_of(std::uint64_t /*player*/) { return {}; }

  // Whether the date, too, is only what the world's clock makes it, so that every run is alike.
  [[nodiscard]] virtual bool is_make_believe() const { return false; }
};

// A host with no players, which ignores all that it is told: a base for one that wants only some of it.
class QuietHost : public Host {
 public:
  void send(std::uint64_t /*player*/, const std::string& /*text*/) override {}
  void send_gmcp(std::uint64_t /*player*/, const std::string& /*name*/, const Value& /*value*/) override {}
  void close(std::uint64_t /*player*/) override {}
  void print(std::string_view /*text*/) override {}
  void report(const ErrorReport& /*error*/) override {}
  std::string_view role(std::uint64_t /*player*/) override { return {}; }
  ClientInfo client(std::uint64_t /*player*/) override { return {}; }
  std::optional<std::uint64_t> character(std::string_view /*name*/) override { return std::nullopt; }
};

}  // namespace ilk
