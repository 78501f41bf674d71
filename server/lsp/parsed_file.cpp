#include "server/lsp/parsed_file.hpp"

#include "functions/syntax/parser.hpp"
#include "functions/text/unicode.hpp"
#include "world/files/files.hpp"

namespace ilk::lsp {
namespace {

bool is_plain_data(const Expr& expr) {
  if (expr.kind == Expr::Kind::literal || expr.kind == Expr::Kind::name) return true;
  return (expr.kind == Expr::Kind::list || expr.kind == Expr::Kind::map) &&
         std::ranges::all_of(expr.items, is_plain_data);
}

// In bytes; zero if no name goes on with what `text` starts with.
std::size_t letter_size(std::string_view text, bool is_json) {
  if (text.empty()) return 0;
  if (is_json && text.starts_with("\\u")) return std::min<std::size_t>(6, text.size());
  std::string_view rest = text;
  const char32_t point = take_code_point(rest);
  return point == '_' || is_letter_or_digit(point) ? text.size() - rest.size() : 0;
}

}  // namespace

bool is_world_file(const std::filesystem::path& path) {
  return has_ending(path, ".ilk") || has_ending(path, ".json");
}

ParsedFile::ParsedFile(std::filesystem::path file, Document text, Sources& sources)
    : path(std::move(file)),
      document(std::move(text)),
      source(sources.add(path.string(), with_line_feeds(document.text()))) {
  is_readable = is_json() ? read_json_file(source, sources, module, mistakes, saved)
                          : parse_file(source, sources, module, mistakes);
  kept_.swap(source.kept);  // a load would drop them
  for (const DefinitionDeclaration& definition : module.definitions) {
    if (definition.is_with_line && is_plain_data(definition.body)) {
      data[definition.pattern.function().text].push_back(&definition);
    } else {
      rules.push_back(&definition);
    }
  }
}

ParsedFile::~ParsedFile() {
  source.lines = LineIndex("");
  source.drop_text({});
}

bool ParsedFile::is_json() const { return has_ending(path, ".json"); }

Location ParsedFile::location_of(Position position) const {
  return source.start + std::max(document.offset_of(position), mark_size()) - mark_size();
}

Place ParsedFile::place_of(Location start, Location end) const {
  const auto position = [&](Location at) { return document.position_of(at - source.start + mark_size()); };
  return {path, {position(start), position(end)}};
}

std::pair<Location, Location> ParsedFile::name_around(Location at) const {
  const std::string_view text = source.text;
  const bool allows_escapes = is_json();
  std::size_t start = at - source.start;
  const auto letter_at = [&](std::size_t offset) { return letter_size(text.substr(offset), allows_escapes); };
  const auto before = [&](std::size_t offset) {
    --offset;
    while (offset > 0 && (text[offset] & 0xC0) == 0x80) --offset;
    return offset;
  };
  const auto follows_letter = [&] {
    const bool follows_escape = start > 1 && text[start - 2] == '\\';
    return start > 0 && !follows_escape && letter_size(text.substr(before(start)), false) > 0;
  };
  if (allows_escapes && text.substr(start).starts_with('"') && !follows_letter())
    start = std::min(text.find_first_not_of(' ', start + 1), text.size());
  while (follows_letter()) start = before(start);
  std::size_t end = start;
  while (letter_at(end) > 0) end += letter_at(end);
  return {source.start + start, source.start + end};
}

Place ParsedFile::place_of_name(Location at) const {
  const auto [start, end] = name_around(at);
  return place_of(start, end);
}

Place ParsedFile::place_of_token(Location at) const {
  std::string_view rest = std::string_view(source.text).substr(at - source.start);
  rest = rest.substr(0, rest.find_first_of("\r\n"));
  if (rest.empty()) return place_of(at, at);
  if (letter_size(rest, false) > 0) return place_of(at, std::max(name_around(at).second, at));
  const std::size_t closing = rest[0] == '"' ? rest.find('"', 1) : rest[0] == '<' ? rest.find('>') : 0;
  const bool is_closed = closing != 0 && closing != std::string_view::npos;
  return place_of(at, at + (is_closed ? closing + 1 : offset_of_code_point(rest, 1)));
}

}  // namespace ilk::lsp
