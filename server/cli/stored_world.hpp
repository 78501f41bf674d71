// A saved world as a server would load it, for the commands that only look at one. Nothing is written.
#pragma once

#include "server/accounts/accounts.hpp"
#include "world/load/restore.hpp"

namespace ilk {

// With no `state` it is the default folder. Throws a LoadError if the load would be refused.
void with_stored_world(const std::filesystem::path& world, const std::filesystem::path& state,
                       bool keeps_built, const std::function<void(Restored&, const Accounts&)>& use,
                       const std::function<void(World&)>& prepare = {});

}  // namespace ilk
