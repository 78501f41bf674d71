// The way into a running server for `ilk console --state`: a Unix socket in the state folder, which only its
// owner may open.
#pragma once

#include <filesystem>

#include "server/live/admin.hpp"

namespace ilk {

class Network;

class ConsoleSocket {
 public:
  // The folder is this process's, so a socket that is already there is a dead server's.
  ConsoleSocket(Network& network, Admin& admin, const std::filesystem::path& state_folder);
  ConsoleSocket(const ConsoleSocket&) = delete;
  ConsoleSocket& operator=(const ConsoleSocket&) = delete;
  ~ConsoleSocket();

  // After an upgrade: for the visitor who asked the last program for it.
  void answer_those_waiting(const Console::Reply& reply);

 private:
  std::vector<Admin::Answer> waiting_;
  std::filesystem::path path_;
};

}  // namespace ilk
