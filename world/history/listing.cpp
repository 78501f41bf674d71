#include "world/history/listing.hpp"

#include "world/history/written.hpp"
#include "world/store/rows.hpp"

namespace ilk::history {
namespace {

constexpr std::size_t most_lines = 20;
constexpr std::size_t most_edits_a_line = 8;

// A load numbers the console's declarations afresh, and keeps books of its own.
bool is_worth_telling(const Change& change, const Edit& edit) {
  using enum Edit::Kind;
  if (edit.kind != console) return edit.kind != dropped && edit.kind != declared && edit.kind != fact;
  const std::string_view row = edit.after.empty() ? edit.before : edit.after;
  return change.nature != Change::Nature::load &&
         SavedDeclaration::read(row).form > ConsoleDeclaration::Form::function;
}

}  // namespace

Listing::Listing(Database& database, const Query& query) {
  std::vector<Topic> wanted = query.topics;
  std::ranges::sort(wanted);
  std::vector<Topic> topics;
  const auto is_wanted = [&](const Edit& edit) {
    topics.clear();
    add_topics(topics, edit);
    return std::ranges::any_of(topics, [&](Topic one) { return std::ranges::binary_search(wanted, one); });
  };
  const Search search{.until = query.until, .topics = query.author ? std::vector{*query.author} : wanted};
  database.search(search, [&](const Change& change) {
    if (query.author && topic_of_author(change.author) != *query.author) return true;
    Line line;
    std::size_t count = 0;
    change.each_edit([&](const Edit& edit) {
      if ((!wanted.empty() && !is_wanted(edit)) || !is_worth_telling(change, edit)) return;
      ++count <= most_edits_a_line ? edit.write(line.edits) : void(++line.more);
    });
    if (count == 0 && (!wanted.empty() || change.nature == Change::Nature::clock)) return true;
    line.start = fmt::format("{} {} {}", change.number, text_of(change.time), change.author);
    if (!change.doing.empty()) line.start += fmt::format(" ({})", change.doing);
    lines_.push_back(std::move(line));
    return lines_.size() < most_lines;
  });
}

std::string Listing::lines(const Legend& legend) const {
  std::string text;
  for (const Line& line : lines_) {
    text += line.start;
    const char* joint = ": ";
    Change{.edits = line.edits}.each_edit(
        [&](const Edit& edit) { text.append(std::exchange(joint, "; ")).append(legend.edit(edit)); });
    text += line.more > 0 ? fmt::format("; and {} more\n", line.more) : "\n";
  }
  return text.empty() ? "The history has no such change." : text;
}

}  // namespace ilk::history
