// The code of saved closures: a row for each routine, however many values hold it. A row is kept for good,
// since the history may still have such a value.
#pragma once

#include "functions/compiler/reviver.hpp"
#include "functions/syntax/names_in_code.hpp"
#include "world/store/symbols.hpp"

namespace ilk {

struct CodeRow {
  std::string package;  // as Symbols::name_of gives it
  std::string place;    // "inn.ilk:31"
  std::string source;   // see table/routine.hpp

  [[nodiscard]] static CodeRow read(std::string_view row);
  [[nodiscard]] std::string row() const;

  bool operator==(const CodeRow&) const = default;
};

// For an Encoder, which needs no more.
class CodeNumbers {
 public:
  virtual ~CodeNumbers() = default;
  virtual std::uint64_t number_of(const Piece& piece) = 0;
};

class SavedCode final : public CodeNumbers {
 public:
  SavedCode(Runtime& runtime, const Symbols& symbols, const Rows& saved);

  // Rows that the store has, or has gained since.
  void add_saved(const Rows& saved);

  // Before any piece is asked for.
  void follow_renames(const NameMap& new_names);

  // Once the world is linked.
  [[nodiscard]] const Piece& piece(std::uint64_t number, std::uint32_t part);

  std::uint64_t number_of(const Piece& piece) override;
  [[nodiscard]] const CodeRow& operator[](std::uint64_t number) const { return rows_.at(number); }

  // `put_new` gives only those that have been added since either was last called.
  void put_all(Rows& rows);
  void put_new(Rows& rows);

 private:
  Runtime& runtime_;
  const Symbols& symbols_;
  std::optional<Reviver> reviver_;
  std::map<std::uint64_t, CodeRow> rows_;
  std::map<std::pair<std::uint64_t, std::uint32_t>, const Piece*> pieces_;  // by row and part
  std::unordered_map<const Routine*, std::uint64_t> by_routine_;
  std::uint64_t last_saved_ = 0;
};

}  // namespace ilk
