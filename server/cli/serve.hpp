// `ilk serve`: joins a world, its console and its ports, and runs them until told to stop.
#pragma once

#include "functions/state/quota.hpp"
#include "server/options.hpp"

namespace ilk {

struct ServeOptions {
  std::filesystem::path world;  // the bundled one if empty
  std::filesystem::path state;  // the default one if empty
  bool watches_files = false;
  std::string history = "7d,1GB";
  std::size_t backups = 7;
  std::int64_t steps = Limits().steps;
  Quotas quotas;
  ServerOptions server;
};

int run_serve(ServeOptions options);

}  // namespace ilk
