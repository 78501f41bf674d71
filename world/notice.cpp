#include "world/notice.hpp"

#include "functions/text/unicode.hpp"

namespace ilk {

std::string Notice::usual_words() const {
  const std::string_view parameters = kind_->usage.substr(kind_->name().size());
  std::string words;
  std::string_view rest = kind_->words;
  for (std::size_t open = rest.find('{'); open != std::string_view::npos; open = rest.find('{')) {
    const std::string_view parameter = rest.substr(open + 1, rest.find('}') - open - 1);
    const auto position = std::ranges::count(parameters.substr(0, parameters.find(parameter)), ',');
    const Argument& argument = arguments_.at(position);
    const auto* count = std::get_if<std::int64_t>(&argument);
    const std::string text = count != nullptr ? std::to_string(*count) : std::get<std::string>(argument);
    words += rest.substr(0, open);
    if (parameter == "reason") words += text.empty() ? "." : ": ";
    words += text;
    rest.remove_prefix(open + parameter.size() + 2);
  }
  return words.append(rest);
}

std::string Notice::unless_blank(std::string words) const {
  return trim(sanitize(words)).empty() ? usual_words() : std::move(words);
}

}  // namespace ilk
