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
  saved.each([&](const Row& row) { rows_[row.number] = CodeRow::read(*row.value); });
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
  use(number, *known);
  return *known;
}

std::uint64_t SavedCode::number_of(const Piece& piece) {
  const Routine& routine = routine_of(piece);
  if (const auto known = by_routine_.find(&routine); known != by_routine_.end()) return known->second;
  const std::uint64_t number = rows_.empty() ? 1 : rows_.rbegin()->first + 1;
  rows_[number] = {symbols_.name_of(piece.package), runtime_.sources.file_and_line(routine.definition.at),
                   routine.source};
  for (const RoutinePart& part : routine.parts) pieces_[{number, part.part}] = &part;
  use(number, piece);
  return number;
}

void SavedCode::use(std::uint64_t number, const Piece& piece) {
  by_routine_.emplace(&routine_of(piece), number);
  if (used_.insert(number).second) unsaved_.push_back(number);
}

void SavedCode::put_all(Rows& rows) {
  unsaved_.assign(used_.begin(), used_.end());
  put_new(rows);
}

void SavedCode::put_new(Rows& rows) {
  for (const std::uint64_t number : std::exchange(unsaved_, {})) rows.put(number, rows_.at(number).row());
}

}  // namespace ilk
