// Every text that a world was loaded from, laid end to end, so that a place in any of them is one number.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "functions/syntax/line_index.hpp"

namespace ilk {

// Zero is nowhere: the place of what C++ defines.
using Location = std::uint32_t;

struct Source {
  std::string name;
  mutable std::string text;
  Location start = 0;
  std::size_t size = text.size();

  // Storage for names and texts that differ from their spelling in the file, as lasting as the file's own.
  std::string_view keep(std::string text) { return kept.emplace_back(std::move(text)); }

  // Once all is linked, the text is wanted only to quote a mistake, and can be read again for that.
  void drop_text(std::function<std::string()> reader);
  [[nodiscard]] LineIndex::Line line_at(std::size_t offset) const;

  std::deque<std::string> kept;
  mutable std::function<std::string()> read_again;
  mutable LineIndex lines;  // filled when first needed
};

class Sources {
 public:
  struct Position {
    std::string_view file;
    std::size_t line = 0;
    std::size_t column = 0;   // in code points
    std::string_view before;  // the line, on either side of the place
    std::string_view after;
  };

  // Drops a byte-order mark.
  Source& add(std::string name, std::string text);

  // For a console entry that left no definition behind.
  void drop_last() { sources_.pop_back(); }

  // Once declarations are linked, nothing refers to what was kept for them.
  void drop_kept();

  [[nodiscard]] Position locate(Location at) const;

  // "inn.ilk:31", or "built-in".
  [[nodiscard]] std::string file_and_line(Location at) const;

 private:
  [[nodiscard]] const Source& source_of(Location at) const;

  std::deque<Source> sources_;
};

}  // namespace ilk
