// How a server meets the network. docs/running.md explains each.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "server/limits.hpp"

namespace ilk {

struct ServerOptions {
  std::string listen = "127.0.0.1";
  std::uint16_t port = 4000;
  std::optional<std::uint16_t> web_port;
  std::optional<std::uint16_t> tls_port;
  std::filesystem::path tls_cert;
  std::filesystem::path tls_key;
  std::vector<std::string> hostnames;
  bool behind_proxy = false;
  std::vector<std::string> metrics_readers;
  std::filesystem::path web_folder;
  ServerLimits limits;
};

}  // namespace ilk
