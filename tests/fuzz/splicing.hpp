// A change to single bytes nearly always breaks a program's syntax. So most changes here put a word, a
// bracket or a line where another of its sort was, and one that does not read well is tried again.
#pragma once

#include <algorithm>
#include <cctype>
#include <functional>
#include <random>
#include <string>
#include <vector>

extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t most);

namespace ilk::testing {

using Pieces = std::vector<std::string_view>;

inline Pieces lines_in(std::string_view text) {
  Pieces lines;
  for (; !text.empty(); text.remove_prefix(lines.back().size()))
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
  return lines;
}

// Words and numbers, and each with the brackets that follow it.
inline Pieces operands_in(std::string_view text) {
  const auto is_letter = [&](std::size_t at) {
    return at < text.size() && (text[at] == '_' || std::isalnum(static_cast<unsigned char>(text[at])) != 0);
  };
  Pieces operands;
  std::vector<std::size_t> open;
  for (std::size_t at = 0, start = 0; at < text.size(); ++at) {
    if (is_letter(at) && !is_letter(at + 1)) operands.push_back(text.substr(start, at + 1 - start));
    if (text[at] == '(' || text[at] == '[') open.push_back(start);
    if ((text[at] == ')' || text[at] == ']') && !open.empty()) {
      operands.push_back(text.substr(open.back(), at + 1 - open.back()));
      open.pop_back();
    }
    if (!is_letter(at)) start = at + 1;
  }
  return operands;
}

inline std::string spliced(std::string_view text, std::string_view donor, std::minstd_rand& random) {
  const auto pieces_in = random() % 4 == 0 ? lines_in : operands_in;
  const Pieces places = pieces_in(text);
  const Pieces gifts = pieces_in(donor);
  if (places.empty() || gifts.empty()) return std::string(text);
  const std::string_view place = places[random() % places.size()];
  const bool only_adds = pieces_in == lines_in && random() % 2 == 0;
  return std::string(text).replace(place.data() - text.data(), only_adds ? 0 : place.size(),
                                   gifts[random() % gifts.size()]);
}

// Gives the new size. Now and then a broken change is let through, for the parser needs those.
inline std::size_t mutate(char* data, std::size_t size, std::size_t most, unsigned seed,
                          const std::function<bool(std::string_view)>& reads_well) {
  constexpr int most_tries = 8;
  static std::string donor;
  std::minstd_rand random(seed);
  const std::string original(data, size);
  std::string changed;
  for (int tries = random() % 8 == 0 ? 1 : most_tries; tries > 0; --tries) {
    changed = original;
    if (random() % 3 == 0) {
      changed.resize(most);
      changed.resize(LLVMFuzzerMutate(changed.data(), size, most));
    } else {
      changed = spliced(original, random() % 2 == 0 ? original : donor, random).substr(0, most);
    }
    if (changed != original && reads_well(changed)) break;
  }
  if (random() % 8 == 0) donor = original;
  return changed.copy(data, most);
}

}  // namespace ilk::testing
