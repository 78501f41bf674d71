// Follows tokens one at a time, and knows what each is doing and which blocks are open. Unlike the parser it
// keeps no tree and takes any code, however broken, so it serves the layout and an editor's completion.
#pragma once

#include <span>

#include "functions/syntax/lexer.hpp"

namespace ilk {

class Outline {
 public:
  struct Role {
    bool follows_space = true;
    bool opens = false;    // a block or a bracket
    bool divides = false;  // `then`, `elif`, `else`, or a loop's `do`
    bool closes = false;
  };

  // What the next token would be a part of.
  enum class Place : std::uint8_t { declaration, names, pattern, with_line, type, code };

  // Give only the first token of a text with insertions. The one after a name must follow it in memory.
  Role take(const Token& token);

  [[nodiscard]] Place place() const { return place_; }
  [[nodiscard]] bool is_in_brackets() const { return open_.back().kind == Open::Kind::brackets; }

  // Whether a line that began now would carry on a statement. Directly inside brackets there are none.
  [[nodiscard]] bool is_mid_statement() const { return !is_in_brackets() && !starts_statement_; }

 private:
  struct Open {
    enum class Kind : std::uint8_t { file, with, heading, block, brackets };
    Kind kind;
    bool awaits_in = false;  // of a `for`, which is a name anywhere else
  };

  void end_line();
  void end_statement();
  Role in_declaration(const Token& token);
  Role in_names(const Token& token);
  Role in_pattern(const Token& token);
  Role in_code(const Token& token);
  Role keyword(const Token& token);
  Role symbol(const Token& token);
  Role open(Open::Kind kind);
  Role close();

  std::vector<Open> open_{{Open::Kind::file}};
  Place place_ = Place::declaration;
  bool starts_statement_ = true;
  bool follows_operand_ = false;
  bool binds_tightly_ = false;   // no space follows the latest token
  bool starts_position_ = true;  // of a pattern, where a parameter's name may stand
  bool names_parameter_ = false;
  bool is_field_ = false;
  bool may_end_ = false;  // after a pattern or a bare `return`, though no operand has come
};

// The index after the last token of the text that starts at `first`, with all of its insertions.
[[nodiscard]] std::size_t end_of_text(std::span<const Token> tokens, std::size_t first);

}  // namespace ilk
