// What mudload is asked to do.
//
//   --port P             server port (required)
//   --clients N          connections to open (default 1)
//   --active K           only the first K clients send; the others just read (default all)
//   --seconds S          length of the measured run (default 5)
//   --pid PID            report this process's CPU time and RSS, descendants included
//   --login EXPECT=>SEND wait for EXPECT (may be empty), then send SEND; repeatable, in order
//   --ready TEXT         text that ends the login (default: ready after the last step)
//   --command TEXT       line to send; repeatable, cycled from a different start by each client
//   --until TEXT         text that ends a reply; it must occur exactly once per command
//   --rate R             open loop, R commands/s per active client, latency counted from when
//                        each was due (default: closed loop, one command in flight per client)
//   --login-seconds S    give up on logins not finished by then (default 60)
//   --login-parallel N   logins in progress at once (default 4; listen backlogs can be small)
//   --trace              copy the first client's traffic to stderr
//
// In any text, {name} is a letters-only name unique to the client and the same on every run,
// {n} is the client's number from 0, and \n, \r and \\ are escapes. Telnet options are refused.
#pragma once

#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace mudload {

struct LoginStep {
  std::string expect, send;
};

struct Options {
  int port = 0, clients = 1, active = -1, pid = 0, login_parallel = 4;
  double seconds = 5, rate = 0, login_seconds = 60;
  bool trace = false;
  std::vector<LoginStep> login;
  std::vector<std::string> commands;
  std::string ready, until;
};

inline Options parse_options(int argc, char** argv) {
  Options o;
  for (int i = 1; i < argc; ++i) {
    const std::string flag = argv[i];
    if (flag == "--trace") {
      o.trace = true;
      continue;
    }
    if (++i == argc) throw std::invalid_argument(flag + " needs a value");
    const std::string value = argv[i];
    auto number = [&] {
      std::istringstream in(value);
      double n = 0;
      if (!(in >> n) || !in.eof() || n < 0 || n > 1e9)
        throw std::invalid_argument(flag + " needs a non-negative number");
      return n;
    };
    if (flag == "--port")
      o.port = static_cast<int>(number());
    else if (flag == "--clients")
      o.clients = static_cast<int>(number());
    else if (flag == "--active")
      o.active = static_cast<int>(number());
    else if (flag == "--pid")
      o.pid = static_cast<int>(number());
    else if (flag == "--login-parallel")
      o.login_parallel = static_cast<int>(number());
    else if (flag == "--seconds")
      o.seconds = number();
    else if (flag == "--rate")
      o.rate = number();
    else if (flag == "--login-seconds")
      o.login_seconds = number();
    else if (flag == "--ready")
      o.ready = value;
    else if (flag == "--until")
      o.until = value;
    else if (flag == "--command")
      o.commands.push_back(value);
    else if (flag == "--login") {
      const auto arrow = value.rfind("=>");
      if (arrow == std::string::npos) throw std::invalid_argument("--login needs EXPECT=>SEND");
      o.login.push_back({value.substr(0, arrow), value.substr(arrow + 2)});
    } else
      throw std::invalid_argument("unknown flag " + flag);
  }
  if (o.port < 1 || o.port > 65535) throw std::invalid_argument("--port must be 1 to 65535");
  if (o.clients < 1 || o.login_parallel < 1)
    throw std::invalid_argument("--clients and --login-parallel must be at least 1");
  if (!o.commands.empty() && o.until.empty()) throw std::invalid_argument("--command needs --until");
  if (o.active < 0 || o.active > o.clients) o.active = o.clients;
  if (o.commands.empty()) o.active = 0;
  return o;
}

// Consonants only after the prefix, so that no name spells a word that a server would refuse.
inline std::string client_name(int number) {
  constexpr std::string_view letters = "bcdfghjklmnpqrstvwxz";
  std::string name = "Lo....";
  for (int i = 5; i >= 2; --i, number /= 20) name[i] = letters[number % 20];
  return name;
}

inline std::string expand(std::string_view text, int number) {
  std::string out;
  auto take = [&](std::string_view token) {
    if (!text.starts_with(token)) return false;
    text.remove_prefix(token.size());
    return true;
  };
  while (!text.empty()) {
    if (take("{name}"))
      out += client_name(number);
    else if (take("{n}"))
      out += std::to_string(number);
    else if (take("\\n"))
      out += '\n';
    else if (take("\\r"))
      out += '\r';
    else if (take("\\\\"))
      out += '\\';
    else {
      out += text.front();
      text.remove_prefix(1);
    }
  }
  return out;
}

}  // namespace mudload
