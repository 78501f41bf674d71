// Tags nest, but terminals and pages only know how the next letter looks. A Pen follows the tags of one
// text and keeps that look; closing a colour goes back to the one around it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "functions/text/style.hpp"

namespace ilk {

struct Ink {
  bool rgb = false;
  std::uint32_t colour = 0;

  bool operator==(const Ink&) const = default;
};

struct Look {
  std::uint8_t attributes = 0;  // a bit for each Style::Kind below `foreground`
  std::optional<Ink> foreground;
  std::optional<Ink> background;

  [[nodiscard]] bool has(Style::Kind kind) const { return (attributes >> static_cast<int>(kind) & 1) != 0; }
  bool operator==(const Look&) const = default;
};

class Pen {
 public:
  // Removes the leading styles of `text` and the plain run after them, and gives that run.
  std::string_view take_run(std::string_view& text);

  [[nodiscard]] const Look& look() const { return look_; }

 private:
  void apply(const Style& style);

  Look look_;
  std::array<int, static_cast<int>(Style::Kind::foreground)> depths_{};
  std::vector<Ink> foregrounds_;
  std::vector<Ink> backgrounds_;
};

}  // namespace ilk
