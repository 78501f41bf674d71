// Tells the host how code ended that has no one to tell. Many entities meet one mistake at every period, so
// each line of code is reported once, until a definition changes.
#pragma once

#include <map>

#include "functions/runtime.hpp"
#include "world/host.hpp"

namespace ilk {

class Reporter {
 public:
  Reporter(Runtime& runtime, Host& host) : runtime_(runtime), host_(host) {}

  // Call straight after the transaction. `context` follows an error's summary.
  void report(const Outcome& outcome, const Atom* function, std::string_view context = {});

 private:
  Runtime& runtime_;
  Host& host_;
  std::uint64_t version_ = 0;  // of the table
  std::map<std::tuple<Outcome::Status, const Atom*, std::string>, ErrorReport> reported_;
};

}  // namespace ilk
