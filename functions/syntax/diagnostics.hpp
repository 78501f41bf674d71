// Gathers what is wrong with a world, so that one run reports all of it, in file order.
#pragma once

#include <fmt/format.h>

#include "atoms/error.hpp"
#include "functions/syntax/sources.hpp"

namespace ilk {

// A mistake that ends the reading of a declaration.
struct SyntaxError {
  Location at = 0;
  std::string message;
  bool is_unfinished = false;  // more lines might put it right
};

class Diagnostics {
 public:
  struct Item {
    Location at = 0;
    std::string message;
    bool is_warning = false;
    Location see_also = 0;  // the other place, as of a name declared twice
  };

  template <class... Parts>
  void error(Location at, fmt::format_string<Parts...> message, Parts&&... parts) {
    add({at, fmt::format(message, std::forward<Parts>(parts)...)});
  }
  void add(Item item);
  void warn(Location at, std::string message) { add({at, std::move(message), true}); }

  // An error for something that was said before, at `first`.
  void repeated(Location at, Location first, std::string message) {
    add({at, std::move(message), false, first});
  }

  // Reports what the step throws, and gives false: a SyntaxError at its own place, and an Error at this one.
  bool attempt(Location at, const auto& step) {
    try {
      step();
      return true;
    } catch (SyntaxError& mistake) {
      add({mistake.at, std::move(mistake.message)});
    } catch (const Error& mistake) {
      add({at, mistake.what()});
    }
    return false;
  }

  // Removes the items after the first so many, and gives them.
  std::vector<Item> take_since(std::size_t count);

  void drop_warnings() {
    std::erase_if(items_, [](const Item& item) { return item.is_warning; });
  }

  [[nodiscard]] std::size_t error_count() const { return error_count_; }
  [[nodiscard]] bool has_errors() const { return error_count_ > 0; }
  [[nodiscard]] const std::vector<Item>& items() const { return items_; }

  // `FILE:LINE:COLUMN: error: …`, then the line with a caret under the place, for each error or each warning.
  [[nodiscard]] std::string errors(const Sources& sources) const { return render(sources, false); }
  [[nodiscard]] std::string warnings(const Sources& sources) const { return render(sources, true); }

 private:
  [[nodiscard]] std::string render(const Sources& sources, bool warnings) const;

  std::vector<Item> items_;
  std::size_t error_count_ = 0;
};

}  // namespace ilk
