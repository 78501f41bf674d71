#include "server/session/client.hpp"

#include "functions/text/unicode.hpp"

namespace ilk {

std::string client_name(std::string_view given) {
  constexpr std::size_t longest = 40;
  const std::string name = sanitize(trim(given));
  return name.substr(0, offset_of_code_point(name, longest));
}

}  // namespace ilk
