// A world that would not load. Its message is the whole report, each line already saying what it is.
#pragma once

#include <sstream>
#include <stdexcept>

namespace ilk {

struct LoadError : std::runtime_error {
  using std::runtime_error::runtime_error;

  // Its errors on one line, without the lines that only show a place or give advice.
  [[nodiscard]] std::string gist() const {
    constexpr std::string_view label = "error: ";
    std::string gist;
    std::istringstream lines(what());
    for (std::string line; std::getline(lines, line);) {
      const std::size_t word = line.find(label);
      if (word != std::string::npos && !line.starts_with(' '))
        gist.append(gist.empty() ? "" : "; ").append(line.erase(word, label.size()));
    }
    return gist;
  }
};

}  // namespace ilk
