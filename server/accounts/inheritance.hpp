// The accounts of a game that was imported, which `ilk import` lists in a file of the world.
#pragma once

#include <filesystem>

namespace ilk {

class Accounts;
class Log;

// Makes each that this store has never had. One with no usable hash stays shut until an admin sets a
// password.
void inherit_accounts(const std::filesystem::path& world, Accounts& accounts, Log& log);

}  // namespace ilk
