// The accounts in a store's records, for a load that runs with no server behind it. Changes to them are only
// listed.
#pragma once

#include "server/accounts/accounts.hpp"
#include "world/store/image.hpp"

namespace ilk {

class SavedAccounts final : private Ledger {
 public:
  explicit SavedAccounts(const Rows& records) : records_(records) {}

 private:
  std::map<std::string, std::string> records() override {
    std::map<std::string, std::string> all;
    records_.each([&](const Row& row) { all.emplace(row.name, *row.value); });
    return all;
  }
  void put(const std::string& key, std::string value) override { changes.put(key, value); }
  void erase(const std::string& key) override { changes.erase(key); }
  Ticket ticket() override { return 0; }

  const Rows& records_;

 public:
  Rows changes;
  Accounts accounts{*this};
};

}  // namespace ilk
