#include "world/store/rows.hpp"

namespace ilk {
namespace {

void put_flags(std::string& out, bool first, bool second, bool third) {
  put_number(out, (first ? 1U : 0U) | (second ? 2U : 0U) | (third ? 4U : 0U));
}

std::array<bool, 3> read_flags(ByteReader& in) {
  const std::uint64_t flags = in.number();
  return {(flags & 1U) != 0, (flags & 2U) != 0, (flags & 4U) != 0};
}

}  // namespace

ClockFact ClockFact::of(const Image& image) {
  ClockFact fact;
  ByteReader in(image.facts.find(clock_fact));
  for (std::uint64_t* number : {&fact.now, &fact.next_entity, &fact.last_timer, &fact.history.last,
                                &fact.history.last_gap, &fact.history.last_migration}) {
    if (in.has_more()) *number = in.number();
  }
  return fact;
}

std::string ClockFact::row() const {
  std::string out;
  for (const std::uint64_t number :
       {now, next_entity, last_timer, history.last, history.last_gap, history.last_migration})
    put_number(out, number);
  return out;
}

Heading Heading::read(ByteReader& in) {
  const auto [is_connected, has_declared_shape, has_declared_location] = read_flags(in);
  return {is_connected,         in.text(), in.text(), in.number(), in.number(), has_declared_shape,
          has_declared_location};
}

void Heading::write(std::string& out) const {
  put_flags(out, is_connected, has_declared_shape, has_declared_location);
  write_shape(out);
  put_number(out, location);
  put_number(out, arrival);
}

void Heading::write_shape(std::string& out) const {
  put_text(out, kinds);
  put_text(out, aspects);
}

EntityStart EntityStart::read(ByteReader& in) {
  EntityStart start{Heading::read(in)};
  for (std::uint64_t left = in.number(); left > 0; --left) start.dropped.push_back(in.word());
  return start;
}

Declared Declared::read(std::string_view row) {
  ByteReader in(row);
  const std::uint64_t symbol = in.number();
  const auto [is_absent, is_destroyed, is_displaced] = read_flags(in);
  return {symbol,
          std::string(in.text()),
          std::string(in.text()),
          std::string(in.text()),
          is_absent,
          is_destroyed,
          is_displaced};
}

std::string Declared::row() const {
  std::string out;
  put_number(out, symbol);
  put_flags(out, is_absent, is_destroyed, is_displaced);
  for (const std::string* text : {&heading, &said, &lost}) put_text(out, *text);
  return out;
}

SavedDeclaration SavedDeclaration::read(std::string_view row) {
  ByteReader in(row);
  SavedDeclaration saved;
  saved.form = static_cast<Form>(in.number());
  saved.entity = in.number();
  saved.source = in.text();
  if (in.has_more()) saved.files_said = in.word();
  return saved;
}

std::string SavedDeclaration::row() const {
  std::string out;
  put_number(out, static_cast<std::uint64_t>(form));
  put_number(out, entity);
  put_text(out, source);
  if (files_said != 0) put_word(out, files_said);
  return out;
}

std::string_view SavedDeclaration::after_opening() const {
  if (form <= Form::function) return source;
  const bool is_named = form == Form::atom || source.starts_with("extend");
  return std::string_view(source).substr(is_named ? source.find(' ') : source.find_first_of("<{"));
}

void SavedDeclaration::follow_renames(const NameMap& new_names) {
  const std::string_view rest = after_opening();
  source = source.substr(0, source.size() - rest.size()) + with_names_replaced(rest, new_names);
}

DoneLines read_done_lines(std::string_view row) {
  DoneLines done;
  for (ByteReader in(row); in.has_more();) {
    std::set<std::string>& lines = done[std::string(in.text())];
    for (std::uint64_t left = in.number(); left > 0; --left) lines.emplace(in.text());
  }
  return done;
}

std::string row_of(const DoneLines& done) {
  std::string out;
  for (const auto& [package, lines] : done) {
    put_text(out, package);
    put_number(out, lines.size());
    for (const std::string& line : lines) put_text(out, line);
  }
  return out;
}

}  // namespace ilk
