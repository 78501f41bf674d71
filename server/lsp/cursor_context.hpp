// What the tokens of a half-written declaration say about the name that is being typed at their end.
#pragma once

#include "functions/syntax/outline.hpp"

namespace ilk::lsp {

class CursorContext {
 public:
  explicit CursorContext(std::string_view before_cursor);
  CursorContext(const CursorContext&) = delete;
  CursorContext& operator=(const CursorContext&) = delete;

  // The word or symbol so many tokens before the name; empty for anything else.
  [[nodiscard]] std::string_view before(std::size_t count) const;

  [[nodiscard]] std::vector<std::string_view> locals() const;

  // The kinds that the code says a local has, by its pattern or by `create`, `all` or `is`.
  [[nodiscard]] std::vector<std::string_view> kinds_of(std::string_view local) const;

  bool is_name = false;  // and not a part of a text or a comment
  std::string typed;     // in lower case
  Outline::Place place = Outline::Place::declaration;
  std::string_view first_word;
  std::vector<std::string_view> owners;     // of the `with` block, and their parents
  std::vector<std::string_view> positions;  // of the pattern or the `with` line so far: one atom for each

 private:
  void take(std::size_t index);
  [[nodiscard]] std::string_view word(std::size_t index) const;

  Source source_;
  std::vector<Token> tokens_;
  std::size_t cursor_ = 0;
  Outline outline_;
};

}  // namespace ilk::lsp
