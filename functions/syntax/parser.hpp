// Declarations: a whole file, a console entry, or the pieces of ilk that stand in a JSON file.
#pragma once

#include "functions/syntax/expression_parser.hpp"

namespace ilk {

class Parser {
 public:
  Parser(const Fragment& fragment, const Sources& sources, Module& module);

  // Reports each mistake and goes on with the next declaration. Gives false if it could not go on.
  bool file(Diagnostics& diagnostics);

  // After all has been read without a mistake. It is not for code that a store holds, which must open as it
  // was.
  void report_misreadings(Diagnostics& diagnostics, bool may_refuse) const {
    tokens_.report_misreadings(diagnostics, may_refuse);
  }

  // The rest throw a SyntaxError, and each reads the whole of its fragment.
  [[nodiscard]] bool starts_declaration();
  void declarations();

  // Takes a `forget` that stands before a whole declaration, as in `forget extend player is item`.
  bool accept_withdrawal();
  Expr statements();
  Pattern lone_pattern();
  std::vector<Expr> lone_tuple();        // <f x 3 "key">
  DefinitionDeclaration lone_heading();  // a pattern, perhaps after `also`
  Pattern lone_with_pattern(const Name& self);
  TypeDeclaration lone_type();

 private:
  void declaration();
  void keep_name_of_unread(const Token& first);
  void definition();
  void atoms(AtomDeclaration::Form form);
  void with_block(const Token& opening, std::span<const Name> owners);
  void field();
  void renames();
  void migration();
  void body(DefinitionDeclaration& definition);
  TypeDeclaration type();
  Name listed_name(std::string_view what);
  std::vector<Name> names(std::string_view what);
  Pattern pattern();
  Pattern with_pattern(const Name& self);
  void position(Pattern& pattern, std::size_t index);
  void expect_end();

  TokenStream tokens_;
  ExpressionParser expressions_;
  Module& module_;
};

// Adds a file of ilk to a module, and gives false if it could not be read to its end.
bool parse_file(Source& source, const Sources& sources, Module& module, Diagnostics& diagnostics);

// Whether it only names a function whose pattern had a mistake, so that the calls of it are not reported too.
[[nodiscard]] inline bool is_unread(const DefinitionDeclaration& definition) {
  return definition.body.kind == Expr::Kind::invalid && !definition.body.name.empty();
}

// Reports a file that is not UTF-8, and gives false.
bool check_encoding(const Source& source, Diagnostics& diagnostics);

}  // namespace ilk
