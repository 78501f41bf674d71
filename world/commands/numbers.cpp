#include <array>
#include <charconv>
#include <utility>

#include "world/commands/english.hpp"

namespace ilk::english {
namespace {

struct Numeral {
  std::int64_t value;
  std::string_view cardinal;
  std::string_view ordinal;
};

// clang-format off
constexpr auto numerals = std::to_array<Numeral>({
    {0, "zero", "zeroth"}, {1, "one", "first"}, {2, "two", "second"}, {3, "three", "third"},
    {4, "four", "fourth"}, {5, "five", "fifth"}, {6, "six", "sixth"}, {7, "seven", "seventh"},
    {8, "eight", "eighth"}, {9, "nine", "ninth"}, {10, "ten", "tenth"}, {11, "eleven", "eleventh"},
    {12, "twelve", "twelfth"}, {13, "thirteen", "thirteenth"}, {14, "fourteen", "fourteenth"},
    {15, "fifteen", "fifteenth"}, {16, "sixteen", "sixteenth"}, {17, "seventeen", "seventeenth"},
    {18, "eighteen", "eighteenth"}, {19, "nineteen", "nineteenth"}, {20, "twenty", "twentieth"},
    {30, "thirty", "thirtieth"}, {40, "forty", "fortieth"}, {50, "fifty", "fiftieth"},
    {60, "sixty", "sixtieth"}, {70, "seventy", "seventieth"}, {80, "eighty", "eightieth"},
    {90, "ninety", "ninetieth"}, {100, "hundred", "hundredth"}, {1'000, "thousand", "thousandth"},
    {1'000'000, "million", "millionth"},
});
// clang-format on

std::string name_of_numeral(std::int64_t value) {
  return std::string(std::ranges::find(numerals, value, &Numeral::value)->cardinal);
}

std::optional<std::int64_t> from_digits(std::string_view word) {
  std::string digits(word);
  for (std::size_t end = digits.size(); end > 4 && digits[end - 4] == ','; end -= 4) digits.erase(end - 4, 1);
  std::int64_t value = 0;
  const auto [stop, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return error == std::errc() && *stop == '\0' ? std::optional(value) : std::nullopt;
}

// Adds up "two thousand three hundred twenty one", and refuses "one two" and "twenty twelve".
class NumberInWords {
 public:
  bool add(std::int64_t value) {
    const bool is_first = std::exchange(is_empty_, false);
    if (value < 100) {
      if (value >= room_ || (value == 0 && !is_first)) return false;
      group_ += value;
      room_ = value >= 20 ? 10 : 0;
      return true;
    }
    if (is_first) group_ = 1;
    if (group_ == 0 || (value == 100 ? group_ >= 100 : value >= last_scale_)) return false;
    group_ *= value;
    room_ = 100;
    if (value > 100) {
      total_ += std::exchange(group_, 0);
      last_scale_ = value;
    }
    return true;
  }

  [[nodiscard]] bool may_take_and() const { return !is_empty_ && room_ == 100; }
  [[nodiscard]] std::int64_t value() const { return total_ + group_; }

 private:
  std::int64_t total_ = 0;
  std::int64_t group_ = 0;
  std::int64_t room_ = 100;  // the next small numeral must be less
  std::int64_t last_scale_ = numerals.back().value + 1;
  bool is_empty_ = true;
};

// The last numeral is in the form given, and the others are cardinals.
std::optional<std::int64_t> from_words(const Words& words, WordRange range,
                                       std::string_view Numeral::* last) {
  NumberInWords number;
  for (std::size_t at = range.begin; at < range.end; ++at) {
    const bool is_last_word = at + 1 == range.end;
    if (words[at] == "and" && !is_last_word && number.may_take_and() && words[at - 1] != "and") continue;
    for (std::string_view rest = words[at].folded;;) {
      const std::size_t hyphen = rest.find('-');
      const bool is_last_part = hyphen == std::string_view::npos;
      const auto form = is_last_word && is_last_part ? last : &Numeral::cardinal;
      const auto* numeral = std::ranges::find(numerals, rest.substr(0, hyphen), form);
      if (numeral == numerals.end() || !number.add(numeral->value)) return std::nullopt;
      if (is_last_part) break;
      rest.remove_prefix(hyphen + 1);
    }
  }
  return number.value();
}

bool is_in_digits(const Words& words, WordRange range) {
  const char first = words[range.begin].folded[0];
  return range.size() == 1 && first >= '0' && first <= '9';
}

}  // namespace

std::string number_word(std::int64_t number) {
  if (number < 0 || number > 100) return std::to_string(number);
  if (number == 100) return "one hundred";
  if (number < 20 || number % 10 == 0) return name_of_numeral(number);
  return name_of_numeral(number - number % 10) + "-" + name_of_numeral(number % 10);
}

std::optional<std::int64_t> cardinal(const Words& words, WordRange range) {
  if (is_in_digits(words, range)) return from_digits(words[range.begin].folded);
  if (range.size() > 1 && words[range.begin] == "a" &&
      is_one_of(words[range.begin + 1].folded, {"dozen", "hundred", "thousand", "million"})) {
    ++range.begin;
  }
  if (range.size() == 1 && words[range.begin] == "dozen") return 12;
  return from_words(words, range, &Numeral::cardinal);
}

std::optional<std::int64_t> ordinal(const Words& words, WordRange range) {
  if (!is_in_digits(words, range)) return from_words(words, range, &Numeral::ordinal);
  const std::string_view word = words[range.begin].folded;
  for (const std::string_view ending : {".", "st", "nd", "rd", "th"}) {
    if (word.ends_with(ending)) return from_digits(word.substr(0, word.size() - ending.size()));
  }
  return std::nullopt;
}

}  // namespace ilk::english
