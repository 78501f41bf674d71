#include "world/import/writer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "functions/text/style.hpp"
#include "functions/text/unicode.hpp"
#include "functions/value/show.hpp"

namespace ilk::areas {
namespace {

constexpr std::size_t page_width = 110;
constexpr std::size_t step = 2;

bool has_picture(std::string_view text) {
  std::string mark;
  append_style(mark, {.kind = Style::Kind::preformatted});
  return text.find(mark) != std::string_view::npos;
}

// A break and its indent are read back as one space, so only a lone space may become one.
std::string fold(std::string_view source, std::size_t column, std::size_t indent) {
  std::string folded;
  for (bool may_break = false; !source.empty();) {
    const std::string_view word = source.substr(0, source.find(' ', 1));
    if (may_break && word.size() > 1 && column + word.size() > page_width) {
      folded.append("\n").append(indent - 1, ' ');
      column = indent - 1;
    }
    folded += word;
    column += word.size();
    may_break = word != " ";
    source.remove_prefix(word.size());
  }
  return folded;
}

std::string on_one_line(const Datum& datum) {
  if (datum.form == Datum::Form::name) return datum.spelling;
  if (datum.form == Datum::Form::text) return literal(datum.spelling);
  std::string source;
  for (std::size_t i = 0; i < datum.parts.size(); ++i) {
    if (i > 0) source += datum.form == Datum::Form::table && i % 2 == 1 ? ": " : ", ";
    source += on_one_line(datum.parts[i]);
  }
  return source.empty() && datum.form == Datum::Form::table ? "[:]" : "[" + source + "]";
}

// A table, or a list of lists, gets a line for each entry.
std::string laid_out(const Datum& datum, std::size_t column, std::size_t indent) {
  if (datum.form == Datum::Form::text) return folded_literal(datum.spelling, column, indent);
  const bool is_table = datum.form == Datum::Form::table;
  if (datum.parts.empty() || indent > step || (!is_table && datum.parts[0].form != Datum::Form::list))
    return fold(on_one_line(datum), column, indent + step);
  std::vector<std::string> entries;
  for (auto part = datum.parts.begin(); part != datum.parts.end(); ++part) {
    const std::string key = is_table ? on_one_line(*part++) + ": " : "";
    entries.push_back(key + laid_out(*part, 2 * step + key.size(), 2 * step));
  }
  return "[\n    " + joined(entries, ",\n    ") + "]";
}

void write_declaration(std::string& source, const Declaration& declared) {
  if (!source.empty()) source += '\n';
  source +=
      fmt::format("{} {} is {}{}\n", declared.sort == Declaration::Sort::kind ? "atom" : "entity",
                  declared.name, joined(declared.parents, ", "), declared.properties.empty() ? "" : " with");
  for (const auto& [property, value] : declared.properties) {
    source.append(step, ' ').append(property).append(": ");
    source.append(laid_out(value, step + property.size() + 2, step)) += '\n';
  }
  if (!declared.properties.empty()) source += "end\n";
  source += declared.script;
}

std::string main_file(const Game& game) {
  std::string source =
      fmt::format("// Imported from {}. Each zone has a file, and {} lists what was left out.\n", game.origin,
                  report_file);
  for (const std::string& package : game.packages) source += fmt::format("use {}\n", package);
  source += "\n// The zones need none of these.\n";
  for (const std::string& package : game.optional_packages) source += fmt::format("use {}\n", package);
  if (!game.start.empty()) source += fmt::format("\n<start>: {}\n", game.start);
  return source;
}

}  // namespace

std::map<std::string, std::string> files_of(const Game& game) {
  std::map<std::string, std::string> files{{"world.ilk", main_file(game)}};
  for (const auto& [stem, area] : game.areas) {
    std::string& source = files[stem + ".ilk"];
    for (const std::string& note : area.notes) source += fmt::format("// {}\n", trim(note));
    for (const Declaration& declared : area.declarations) write_declaration(source, declared);
  }
  for (const auto& [name, hash] : game.members)
    files[std::string(accounts_file)] += fmt::format("{} {}\n", name, hash);
  return files;
}

std::string literal(std::string_view text) { return to_source(Value(text)); }

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  return fmt::to_string(fmt::join(parts, separator));
}

std::string folded_literal(std::string_view text, std::size_t column, std::size_t indent) {
  if (!has_picture(text)) return fold(literal(text), column, indent + step);
  std::vector<std::string> lines;
  for (std::size_t start = 0; start <= text.size();) {
    const std::string_view line = text.substr(start, std::min(text.find('\n', start), text.size()) - start);
    lines.push_back(has_picture(line) ? literal(line)
                                      : fold(literal(line), indent + step, indent + 2 * step));
    start += line.size() + 1;
  }
  if (lines.size() == 1) return lines[0];
  const std::string margin = "\n" + std::string(indent + step, ' ');
  return fmt::format(R"(join([{}{}], "\n"))", margin, joined(lines, "," + margin));
}

}  // namespace ilk::areas
