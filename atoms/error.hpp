// A builder's mistake, as opposed to ours: it undoes the transaction and is reported in words.
#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>

namespace ilk {

struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;

  std::string place;           // "file:line" of the innermost code that was running, if any was
  std::string trace;           // a line for each call in progress, innermost first
  bool is_past_limit = false;  // the code asked for more time, memory or depth than it may have
};

template <class... Parts>
[[noreturn, gnu::cold]] void refuse(fmt::format_string<Parts...> message, Parts&&... parts) {
  throw Error(fmt::format(message, std::forward<Parts>(parts)...));
}

template <class... Parts>
[[noreturn, gnu::cold]] void refuse_past_limit(fmt::format_string<Parts...> message, Parts&&... parts) {
  Error error(fmt::format(message, std::forward<Parts>(parts)...));
  error.is_past_limit = true;
  throw std::move(error);
}

}  // namespace ilk
