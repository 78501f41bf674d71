#include "server/session/client.hpp"

#include "functions/text/unicode.hpp"
#include "server/parcel.hpp"

namespace ilk {

std::string client_name(std::string_view given) {
  constexpr std::size_t longest = 40;
  const std::string name = sanitize(trim(given));
  return name.substr(0, offset_of_code_point(name, longest));
}

void Client::carry_player(Parcel& parcel, Lobby& lobby) {
  parcel.part("terminal", [this](Parcel& part) {
    Display& display = terminal_.display;
    part.carry("name", terminal_.name);
    part.carry("width", display.width);
    part.carry("height", display.height);
    part.carry("colours", display.colours);
    part.carry("is_utf8", display.utf8);
    part.carry("is_screen_reader", display.screen_reader);
    part.carry("speaks_gmcp", terminal_.gmcp);
    part.carry("has_forms", terminal_.has_forms);
  });
  if (parcel.is_unpacking()) {
    parcel.part("session", [&](Parcel& part) { listener_ = lobby.readmit(this, part); });
  } else if (listener_) {
    parcel.part("session", [this](Parcel& part) { listener_->carry(part); });
  }
}

}  // namespace ilk
