#include "world/store/saved_code.hpp"

#include <charconv>

namespace ilk {
namespace {

const Routine& routine_of(const Piece& piece) { return *static_cast<const RoutinePart&>(piece).routine; }

}  // namespace

CodeRow CodeRow::read(std::string_view row) {
  ByteReader in(row);
  return {std::string(in.text()), std::string(in.text()), std::string(in.text())};
}

std::string CodeRow::row() const {
  std::string row;
  for (const std::string* part : {&package, &place, &source}) put_text(row, *part);
  return row;
}

SavedCode::SavedCode(Runtime& runtime, const Symbols& symbols, const Rows& saved)
    : runtime_(runtime), symbols_(symbols) {
  add_saved(saved);
}

void SavedCode::add_saved(const Rows& saved) {
  saved.each([&](const Row& row) {
    rows_.try_emplace(row.number, CodeRow::read(*row.value));
    last_saved_ = std::max(last_saved_, row.number);
  });
}

void SavedCode::follow_renames(const NameMap& new_names) {
  for (auto& [number, row] : rows_) row.source = with_names_replaced(row.source, new_names);
}

const Piece& SavedCode::piece(std::uint64_t number, std::uint32_t part) {
  const Piece*& known = pieces_[{number, part}];
  if (known != nullptr) return *known;
  const auto found = rows_.find(number);
  if (found == rows_.end()) throw Damage("a function's code is missing");
  const CodeRow& row = found->second;

  // The code of a package that is no longer used sees what the world does.
  Reviver::Saved saved{
      .package = runtime_.names.top(), .source = row.source, .file = row.place, .part = part};
  for (PackageId package = 0; package < runtime_.names.top(); ++package) {
    if (symbols_.name_of(package) == row.package) saved.package = package;
  }
  if (const std::size_t colon = row.place.rfind(':'); colon != std::string::npos) {
    std::from_chars(saved.file.begin() + colon + 1, saved.file.end(), saved.line);
    saved.file = saved.file.substr(0, colon);
  }
  if (!reviver_) reviver_.emplace(runtime_);
  known = &reviver_->piece(saved);
  by_routine_.emplace(&routine_of(*known), number);
  return *known;
}

std::uint64_t SavedCode::number_of(const Piece& piece) {
  const Routine& routine = routine_of(piece);
  if (const auto known = by_routine_.find(&routine); known != by_routine_.end()) return known->second;
  const CodeRow row{symbols_.name_of(piece.package), runtime_.sources.file_and_line(routine.definition.at),
                    routine.source};
  const auto same = std::ranges::find_if(rows_, [&](const auto& one) { return one.second == row; });
  const std::uint64_t number = same != rows_.end() ? same->first
                               : rows_.empty()     ? 1
                                                   : rows_.rbegin()->first + 1;
  rows_[number] = row;
  for (const RoutinePart& part : routine.parts) pieces_.try_emplace({number, part.part}, &part);
  return by_routine_[&routine] = number;
}

void SavedCode::put_all(Rows& rows) {
  last_saved_ = 0;
  put_new(rows);
}

void SavedCode::put_new(Rows& rows) {
  for (auto one = rows_.upper_bound(last_saved_); one != rows_.end(); ++one)
    rows.put(last_saved_ = one->first, one->second.row());
}

}  // namespace ilk
