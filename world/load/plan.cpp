#include "world/load/plan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "world/load/load_error.hpp"

namespace ilk {
namespace {

constexpr std::size_t most_named = 20;

}  // namespace

void Subjects::add(std::string subject) {
  if (std::exchange(last_, subject) == subject && !named_.empty()) return;
  if (std::ranges::count(named_, subject) > 0) return;
  named_.size() < most_named ? named_.push_back(std::move(subject)) : void(++more_);
}

std::string Subjects::text() const {
  return fmt::format("{}{}", fmt::join(named_, ", "), more_ > 0 ? fmt::format(" and {} more", more_) : "");
}

Subjects& Plan::subjects_of(Lines& lines, const std::string& what, const std::string& remedy) {
  const auto [place, is_new] = lines.places.try_emplace(what, lines.in_order.size());
  if (is_new) lines.in_order.push_back({what, {}, remedy});
  return lines.in_order[place->second].subjects;
}

void Plan::put_at_stake(const std::string& what, std::string subject, const std::string& remedy) {
  subjects_of(stakes_, what, remedy).add(std::move(subject));
}

std::string Plan::text_of(const Lines& lines, std::string_view prefix) {
  std::string text;
  for (const auto& [what, subjects, remedy] : lines.in_order) {
    const std::string named = subjects.text();
    text += fmt::format("{}{}{}{}{}{}\n", prefix, what, named.empty() ? "" : ": ", named,
                        remedy.empty() ? "" : ". ", remedy);
  }
  return text;
}

std::string Plan::steps() const { return text_of(steps_, ""); }

void Plan::let_stakes_go() {
  for (const Line& line : std::exchange(stakes_, {}).in_order)
    note("lets go, since " + line.what, line.subjects.text());
}

void Plan::refuse_if_at_stake() const {
  if (!has_stakes()) return;
  throw LoadError(text_of(stakes_, "error: ") +
                  "Nothing has been changed. If this is a slip, put the files back as they were.\n");
}

}  // namespace ilk
