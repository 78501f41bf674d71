#include "functions/syntax/diagnostics.hpp"

#include <algorithm>
#include <tuple>

#include "functions/text/unicode.hpp"

namespace ilk {
namespace {

// Bytes shown on either side of the caret: generated files can be one line long.
constexpr std::size_t quoted_reach = 100;

bool continues_code_point(char byte) { return (byte & 0xC0) == 0x80; }

std::string quote_place(const Sources& sources, Location at, std::string_view label,
                        std::string_view message) {
  const Sources::Position position = sources.locate(at);
  std::size_t from = position.before.size() - std::min(position.before.size(), quoted_reach);
  while (from < position.before.size() && continues_code_point(position.before[from])) ++from;
  std::size_t to = std::min(position.after.size(), quoted_reach);
  while (to < position.after.size() && continues_code_point(position.after[to])) ++to;
  const std::string before = (from > 0 ? "…" : "") + sanitize(position.before.substr(from));
  const std::string after = sanitize(position.after.substr(0, to)) + (to < position.after.size() ? "…" : "");
  return fmt::format("{}:{}:{}: {}: {}\n  {}{}\n  {}^\n", position.file, position.line, position.column,
                     label, sanitize(message), before, after, std::string(display_width(before), ' '));
}

}  // namespace

void Diagnostics::add(Item item) {
  error_count_ += item.is_warning ? 0 : 1;
  items_.push_back(std::move(item));
}

std::vector<Diagnostics::Item> Diagnostics::take_since(std::size_t count) {
  std::vector<Item> taken(items_.begin() + static_cast<std::ptrdiff_t>(count), items_.end());
  items_.resize(count);
  error_count_ -= std::ranges::count(taken, false, &Item::is_warning);
  return taken;
}

std::string Diagnostics::render(const Sources& sources, bool warnings) const {
  std::vector<const Item*> chosen;
  for (const Item& item : items_) {
    if (item.is_warning == warnings) chosen.push_back(&item);
  }
  const auto identity = [](const Item* item) { return std::tie(item->at, item->message); };
  std::ranges::sort(chosen, {}, identity);
  // A line shared by several atoms, as in `atom a, b with`, is checked once for each.
  chosen.erase(std::ranges::unique(chosen, {}, identity).begin(), chosen.end());

  const std::string_view label = warnings ? "warning" : "error";
  std::string report;
  for (const Item* item : chosen) {
    report += item->at == 0 ? fmt::format("{}: {}\n", label, item->message)
                            : quote_place(sources, item->at, label, item->message);
    if (item->see_also != 0) report += quote_place(sources, item->see_also, "note", "the first one is here");
  }
  return report;
}

}  // namespace ilk
