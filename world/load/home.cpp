#include "world/load/home.hpp"

#include "functions/text/unicode.hpp"

namespace ilk {

Home::Home(const std::filesystem::path& world, const std::filesystem::path& state)
    : path(weakly_canonical(absolute(world))) {
  if (!is_directory(path) && to_lower(path.stem().string()) == "world") path = path.parent_path();
  from_state = path.lexically_relative(weakly_canonical(absolute(state)));
}

std::optional<Home> Home::of(const Image& saved) {
  ByteReader in(saved.facts.find(home_fact));
  if (!in.has_more()) return std::nullopt;
  Home home;
  home.path = in.text();
  home.from_state = in.text();
  return home;
}

std::string Home::row() const {
  std::string out;
  put_text(out, path.native());
  put_text(out, from_state.native());
  return out;
}

}  // namespace ilk
