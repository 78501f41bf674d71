#include "server/play/wildcards.hpp"

#include <algorithm>
#include <functional>
#include <tuple>

#include "functions/text/unicode.hpp"

namespace ilk {
namespace {

// Wildcard matching, for characters in a line and for lines in a reply. It goes back only to the last gap.
template <class IsGap, class Matches>
bool matches_with_gaps(std::size_t pattern_size, std::size_t size, IsGap gap_length, Matches matches) {
  std::size_t wanted = 0;
  std::optional<std::pair<std::size_t, std::size_t>> retry;
  for (std::size_t at = 0; at < size || wanted < pattern_size;) {
    if (const std::size_t length = wanted < pattern_size ? gap_length(wanted) : 0; length > 0) {
      retry = {wanted += length, at};
    } else if (wanted < pattern_size && at < size && matches(wanted, at)) {
      ++wanted, ++at;
    } else if (retry && retry->second < size) {
      std::tie(wanted, at) = std::pair(retry->first, ++retry->second);
    } else {
      return false;
    }
  }
  return true;
}

// Past this many pairs of lines or words, a reply is written afresh and not aligned with the old one.
constexpr std::size_t most_pairs_aligned = 1'000'000;

Lines words_of(std::string_view line) {
  Lines words;
  for (std::size_t end = 0; end != std::string_view::npos; line.remove_prefix(std::min(end + 1, line.size())))
    words.emplace_back(line.substr(0, end = line.find(' ')));
  return words;
}

// From 0 to 1: how much of the two is the same at either end.
double likeness(std::string_view one, std::string_view other) {
  const auto head = std::ranges::mismatch(one, other).in1 - one.begin();
  const auto tail =
      std::mismatch(one.rbegin(), one.rend(), other.rbegin(), other.rend()).first - one.rbegin();
  return std::min(
      1.0, static_cast<double>(head + tail) / static_cast<double>(std::max(one.size(), other.size()) + 1));
}

// The cheapest edit of a pattern, in lines or in words, that makes it match. Changing a part costs less than
// dropping it, so that what was checked before stays checked, and does not sink into a gap beside it.
class Alignment {
 public:
  using Rewrite = std::function<std::string(const std::string& was, const std::string& now)>;

  Alignment(const Lines& pattern, const Lines& actual, const Lines& outspoken)
      : pattern_(pattern), actual_(actual), outspoken_(outspoken) {}

  std::vector<Refitted> edit(const Rewrite& rewrite) {
    std::vector<Refitted> result;
    if (pattern_.size() * actual_.size() > most_pairs_aligned) {
      for (const std::string& part : actual_) result.push_back({part});
      return result;
    }
    cells_.resize((pattern_.size() + 1) * (actual_.size() + 1));
    for (std::size_t wanted = pattern_.size() + 1; wanted-- > 0;) {
      for (std::size_t at = actual_.size() + 1; at-- > 0;) cell(wanted, at) = cheapest(wanted, at);
    }
    for (std::size_t wanted = 0, at = 0; wanted < pattern_.size() || at < actual_.size();) {
      const Move move = cell(wanted, at).move;
      if (move == Move::insert) result.push_back({actual_[at]});
      if (move == Move::keep || move == Move::end_gap) result.push_back({pattern_[wanted], wanted});
      if (move == Move::change) result.push_back({rewrite(pattern_[wanted], actual_[at]), wanted});
      if (move != Move::insert && move != Move::absorb) ++wanted;
      if (move != Move::drop && move != Move::end_gap) ++at;
    }
    return result;
  }

 private:
  enum class Move : std::uint8_t { none, keep, change, drop, insert, absorb, end_gap };
  struct Cell {
    double cost = 0;  // of all that is left
    Move move = Move::none;
  };

  Cell& cell(std::size_t wanted, std::size_t at) { return cells_[wanted * (actual_.size() + 1) + at]; }

  Cell cheapest(std::size_t wanted, std::size_t at) {
    Cell best;
    const auto consider = [&](Move move, double cost, const Cell& next) {
      if (best.move == Move::none || cost + next.cost < best.cost) best = {cost + next.cost, move};
    };
    const bool has_more = at < actual_.size();
    if (wanted < pattern_.size() && is_gap(pattern_[wanted])) {
      if (has_more && std::ranges::count(outspoken_, actual_[at]) == 0)
        consider(Move::absorb, 0, cell(wanted, at + 1));
      consider(Move::end_gap, 0, cell(wanted + 1, at));
    } else if (wanted < pattern_.size()) {
      if (has_more && line_matches(pattern_[wanted], actual_[at])) {
        consider(Move::keep, 0, cell(wanted + 1, at + 1));
      } else if (has_more) {
        consider(Move::change, 10 - 7 * likeness(pattern_[wanted], actual_[at]), cell(wanted + 1, at + 1));
      }
      consider(Move::drop, 12, cell(wanted + 1, at));
    }
    if (has_more) consider(Move::insert, 4, cell(wanted, at + 1));
    return best;
  }

  const Lines& pattern_;
  const Lines& actual_;
  const Lines& outspoken_;
  std::vector<Cell> cells_;
};

std::string refit_line(const std::string& pattern, const std::string& line) {
  if (pattern.find(wildcard) == std::string::npos) return line;
  std::string result;
  for (const Refitted& word :
       Alignment(words_of(pattern), words_of(line), {}).edit([](auto&, auto& now) { return now; })) {
    result.append(word.text) += ' ';
  }
  result.pop_back();
  return line_matches(result, line) && !is_gap(result) ? result : line;
}

}  // namespace

bool is_gap(std::string_view line) { return trim(line) == wildcard; }

bool line_matches(std::string_view pattern, std::string_view line) {
  // Of a longer run of dots, the last three are the gap.
  const auto gap_length = [&](std::size_t at) {
    return pattern.substr(at).starts_with(wildcard) && !pattern.substr(at + 1).starts_with(wildcard)
               ? wildcard.size()
               : 0;
  };
  const auto gap_first = [&](std::size_t at) {
    return pattern.substr(at).starts_with(wildcard) ? wildcard.size() : 0;
  };
  const auto same = [&](std::size_t wanted, std::size_t at) { return pattern[wanted] == line[at]; };
  return matches_with_gaps(pattern.size(), line.size(), gap_length, same) ||
         matches_with_gaps(pattern.size(), line.size(), gap_first, same);
}

bool reply_matches(const Lines& expected, const Lines& actual) {
  return matches_with_gaps(
      expected.size(), actual.size(), [&](std::size_t at) { return is_gap(expected[at]) ? 1 : 0; },
      [&](std::size_t wanted, std::size_t at) { return line_matches(expected[wanted], actual[at]); });
}

std::vector<Refitted> refit(const Lines& expected, const Lines& actual, const Lines& outspoken) {
  return Alignment(expected, actual, outspoken).edit(refit_line);
}

}  // namespace ilk
