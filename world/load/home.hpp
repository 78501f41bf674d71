// A store remembers where its world is, so that it is not opened by another which only has the same name.
#pragma once

#include <filesystem>

#include "world/store/rows.hpp"

namespace ilk {

struct Home {
  std::filesystem::path path;        // absolute. A `world.ilk` or `world.json` stands for its folder
  std::filesystem::path from_state;  // the same, from the state folder, since the two may be copied together

  Home(const std::filesystem::path& world, const std::filesystem::path& state);

  // Nothing if the image does not say.
  [[nodiscard]] static std::optional<Home> of(const Image& saved);
  [[nodiscard]] std::string row() const;

  [[nodiscard]] bool is_same(const Home& other) const {
    return path == other.path || from_state == other.from_state;
  }

  // If its old path is gone, a world has just moved.
  [[nodiscard]] bool is_still_elsewhere_than(const Home& other) const {
    return !is_same(other) && exists(path);
  }

 private:
  Home() = default;
};

}  // namespace ilk
