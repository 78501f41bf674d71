#include "server/lsp/json_context.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "functions/text/unicode.hpp"

namespace ilk::lsp {
namespace {

// An object or an array that is still open.
struct Level {
  bool is_object = false;
  bool awaits_key = false;
  std::string key;
  std::string lines;    // an array's strings so far
  std::string parents;  // an object's "is", each with a comma
};

// Gives false if the text ends first.
bool take_string(std::string_view& text, std::string& string) {
  string.clear();
  for (std::size_t i = 1; i < text.size(); ++i) {
    if (text[i] == '"' || text[i] == '\n') {
      text.remove_prefix(i + 1);
      return true;
    }
    const bool is_escape = text[i] == '\\' && i + 1 < text.size();
    string += !is_escape ? text[i] : text[++i] == 'n' ? '\n' : text[i];
  }
  return false;
}

void note_string(std::vector<Level>& open, const std::string& string) {
  Level& level = open.back();
  if (level.awaits_key) {
    level.key = to_lower(string);
    return;
  }
  if (!level.is_object) level.lines.append(string) += '\n';
  Level& object = level.is_object || open.size() == 1 ? level : open.end()[-2];
  if (object.key == "is") object.parents.append(string) += ',';
}

JsonContext context_in(const std::vector<Level>& open, const std::string& typed) {
  using Kind = JsonContext::Kind;
  std::vector<std::string_view> path;
  for (const Level& level : open) {
    if (level.is_object && !level.awaits_key) path.emplace_back(level.key);
  }
  const bool is_key = open.back().awaits_key;
  if (path.empty()) return {Kind::section};
  const std::string_view section = path[0];
  const std::string code = fmt::format("do\n{}{}", open.back().lines, typed);
  const bool is_code = path.back() == "code" && !is_key;
  if (section == "use") return {Kind::code, "use " + typed};
  if (section == "migrate") return is_code ? JsonContext{Kind::code, "<f>: " + code} : JsonContext{};
  if (section == "functions" || section == "replace" || section == "fields" || section == "forget") {
    if (path.size() == 1) return {Kind::code, typed};
    if (is_code) return {Kind::code, fmt::format("{}: {}", path[1], code)};
    const bool is_type = section == "fields" && !is_key && (path.size() == 2 || path[2] == "type");
    return is_type ? JsonContext{Kind::code, "field <f any>: " + typed} : JsonContext{};
  }
  if (section != "atoms" && section != "aspects" && section != "entities" && section != "extend") return {};
  if (path.size() == 1)
    return section == "extend" ? JsonContext{Kind::code, "extend " + typed} : JsonContext{};
  const bool is_link =
      path.size() == 2 ? !is_key : path[2] == "is" || path[2] == "before" || path[2] == "after";
  if (is_link) return {Kind::code, "atom a is " + typed};
  const std::string block =
      fmt::format("extend {}{} with\n", open[std::min<std::size_t>(2, open.size() - 1)].parents, path[1]);
  const std::string line =
      fmt::format("{}", fmt::join(path.begin() + 2, path.end() - (is_code && path.size() > 2 ? 1 : 0), " "));
  if (is_code) return {Kind::code, fmt::format("{}{}: {}", block, line, code)};
  if (path.size() == 2) return {Kind::property, block + typed};
  return {Kind::data, fmt::format("{}{}{} {}", block, line, is_key ? "" : ":", typed)};
}

}  // namespace

JsonContext json_context(std::string_view text) {
  std::vector<Level> open(1);
  std::string string;
  while (!text.empty()) {
    const char next = text[0];
    if (next == '"') {
      if (!take_string(text, string))
        return open.size() > 1 ? context_in({open.begin() + 1, open.end()}, string) : JsonContext{};
      note_string(open, string);
      continue;
    }
    const std::string_view comment_end = text.starts_with("//") ? "\n" : text.starts_with("/*") ? "*/" : "";
    text.remove_prefix(comment_end.empty() ? 1 : std::min(text.find(comment_end, 2), text.size()));
    if (next == '{' || next == '[') open.push_back({next == '{', next == '{'});
    if ((next == '}' || next == ']') && open.size() > 1) open.pop_back();
    if (next == ',' || next == ':') open.back().awaits_key = open.back().is_object && next == ',';
  }
  return {};
}

}  // namespace ilk::lsp
