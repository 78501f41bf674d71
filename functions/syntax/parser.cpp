#include "functions/syntax/parser.hpp"

#include "atoms/suggest.hpp"
#include "functions/text/unicode.hpp"
#include "functions/value/budget.hpp"

namespace ilk {

Parser::Parser(const Fragment& fragment, const Sources& sources, Module& module)
    : tokens_(fragment, sources), expressions_(tokens_, module.keys), module_(module) {}

bool Parser::file(Diagnostics& diagnostics) {
  for (tokens_.skip_separators(); !tokens_.sees(Token::Kind::end); tokens_.skip_separators()) {
    const Token* first = &tokens_.peek();
    const auto count_functions = [this] { return module_.definitions.size() + module_.fields.size(); };
    const std::size_t functions_before = count_functions();
    if (diagnostics.attempt(tokens_.here(), [&] { declaration(); })) continue;
    if (tokens_.has_lost_a_quote()) return false;
    if (count_functions() == functions_before) keep_name_of_unread(*first);
    tokens_.skip_to_declaration_after(*first);
  }
  return true;
}

void Parser::keep_name_of_unread(const Token& first) {
  const Token* token = &first;
  for (const std::string_view opening : {"transient", "field", "also", "replace", "<", "{"})
    token += TokenStream::spells(*token, opening) ? 1 : 0;
  if (token == &first || token->kind != Token::Kind::name) return;
  const Name function{token->text, tokens_.locate(*token)};
  module_.definitions.push_back(
      {.pattern = {.terms = {{function}}, .at = function.at, .source = function.text},
       .body = {.at = function.at, .name = function.text}});
}

bool Parser::starts_declaration() {
  tokens_.skip_separators();
  return tokens_.sees_declaration();
}

bool Parser::accept_withdrawal() {
  tokens_.skip_separators();
  const Token* next = &tokens_.peek_after(1);
  bool is_whole = next->kind == Token::Kind::name && std::ranges::count(declaring_words, next->text) > 0;
  if (TokenStream::spells(*next, "<")) {
    while (next->kind != Token::Kind::end && !TokenStream::spells(*next, ">")) ++next;
    is_whole = next->kind != Token::Kind::end && TokenStream::spells(next[1], ":");
  }
  return is_whole && tokens_.accept("forget");
}

void Parser::declarations() {
  for (tokens_.skip_separators(); !tokens_.sees(Token::Kind::end); tokens_.skip_separators()) declaration();
}

void Parser::expect_end() {
  if (!tokens_.sees(Token::Kind::end)) tokens_.expected("nothing more");
}

Expr Parser::statements() {
  Expr block = expressions_.block();
  expect_end();
  return block;
}

Pattern Parser::lone_pattern() {
  Pattern made = pattern();
  expect_end();
  return made;
}

std::vector<Expr> Parser::lone_tuple() {
  tokens_.expect("<", "to start the tuple");
  const Name function = tokens_.expect_name("a function");
  std::vector<Expr> parts{{.kind = Expr::Kind::name, .at = function.at, .name = function.text}};
  while (!tokens_.accept(">")) {
    if (parts.size() > max_arity) tokens_.expected("`>`");
    parts.push_back(expressions_.operand());
  }
  expect_end();
  return parts;
}

DefinitionDeclaration Parser::lone_heading() {
  const bool is_also = tokens_.accept("also");
  return {.pattern = lone_pattern(), .is_also = is_also};
}

Pattern Parser::lone_with_pattern(const Name& self) {
  Pattern made = with_pattern(self);
  expect_end();
  return made;
}

TypeDeclaration Parser::lone_type() {
  TypeDeclaration made = type();
  expect_end();
  return made;
}

void Parser::declaration() {
  using Form = AtomDeclaration::Form;
  if (tokens_.accept("atom")) {
    atoms(Form::atom);
  } else if (tokens_.accept("aspect")) {
    atoms(Form::aspect);
  } else if (tokens_.accept("entity")) {
    atoms(Form::entity);
  } else if (tokens_.accept("extend")) {
    atoms(Form::extend);
  } else if (tokens_.accept("use")) {
    std::ranges::copy(names("a package's name"), std::back_inserter(module_.uses));
  } else if (tokens_.accept("reserve")) {
    std::ranges::copy(names("a name to reserve"), std::back_inserter(module_.reserved));
  } else if (tokens_.accept("forget")) {
    module_.forgets.push_back(pattern());
  } else if (tokens_.sees("field") || tokens_.sees("transient")) {
    field();
  } else if (tokens_.accept("replace")) {
    definition();
    module_.definitions.back().replaces = true;
  } else if (tokens_.accept("also")) {
    definition();
    module_.definitions.back().is_also = true;
  } else if (tokens_.accept("rename")) {
    renames();
  } else if (tokens_.accept("retire")) {
    std::ranges::copy(names("a name to retire"), std::back_inserter(module_.evolution.retired));
  } else if (tokens_.accept("migrate")) {
    migration();
  } else {
    definition();
  }
  if (!tokens_.sees_separator() && !tokens_.sees(Token::Kind::end)) tokens_.expected("the end of the line");
}

void Parser::definition() {
  if (!TokenStream::opens_pattern(tokens_.peek())) {
    NearName near(tokens_.sees(Token::Kind::name) ? tokens_.peek().text : "");
    for (const std::string_view word : declaring_words) near.consider(word);
    tokens_.expected(near.best().empty() ? "a declaration or a definition"
                                         : fmt::format("a declaration, such as `{}`", near.best()));
  }
  // Added before its body is read, so that a mistake there does not make every call of it one too.
  DefinitionDeclaration& added = module_.definitions.emplace_back(DefinitionDeclaration{pattern()});
  tokens_.expect(":", "after the pattern");
  body(added);
}

void Parser::renames() {
  do {
    const Name from = listed_name("a name to rename");
    tokens_.expect("to", "and then the new name");
    module_.evolution.renames.push_back({from, listed_name("the new name")});
  } while (tokens_.accept(","));
}

void Parser::migration() {
  if (!tokens_.sees(Token::Kind::text)) tokens_.expected(R"(a label, as in `migrate "pence": …`)");
  const Token& label = tokens_.take();
  tokens_.expect(":", "after the label");
  tokens_.skip_newlines();
  module_.evolution.migrations.push_back(
      {std::string(label.text), tokens_.locate(label), expressions_.statement()});
}

// The list may go on to the next line, unless a declaration starts there: then a name has been forgotten.
Name Parser::listed_name(std::string_view what) {
  if (tokens_.sees(Token::Kind::newline)) {
    const Location line_end = tokens_.here();
    tokens_.skip_newlines();
    if (tokens_.sees_declaration_at_margin())
      TokenStream::reject(line_end, fmt::format("expected {}, but found the end of the line", what));
  }
  return tokens_.expect_name(what);
}

std::vector<Name> Parser::names(std::string_view what) {
  std::vector<Name> found;
  do {
    found.push_back(listed_name(what));
  } while (tokens_.accept(","));
  return found;
}

void Parser::atoms(AtomDeclaration::Form form) {
  const std::vector<Name> declared = names("a name");
  const std::size_t first = module_.atoms.size();
  for (const Name& name : declared) module_.atoms.push_back({form, name});
  const auto clause = [&](std::string_view word, std::vector<Name> AtomDeclaration::* list) {
    if (!tokens_.accept(word)) return false;
    const std::vector<Name> linked = names(fmt::format("a name after `{}`", word));
    for (auto& atom : std::span(module_.atoms).subspan(first))
      std::ranges::copy(linked, std::back_inserter(atom.*list));
    return true;
  };
  const Token& first_link = tokens_.peek();
  while (clause("is", &AtomDeclaration::parents) || clause("before", &AtomDeclaration::before) ||
         clause("after", &AtomDeclaration::after)) {
    for (auto& atom : std::span(module_.atoms).subspan(first)) atom.links = tokens_.source_since(first_link);
  }
  if (tokens_.sees("with")) with_block(tokens_.take(), declared);
}

void Parser::with_block(const Token& opening, std::span<const Name> owners) {
  for (tokens_.skip_separators(); tokens_.sees(Token::Kind::name); tokens_.skip_separators()) {
    // A declaration at the margin means that the `end` is missing, unless it reads as a line of the block.
    if (tokens_.sees_declaration_at_margin() && !TokenStream::spells(tokens_.peek_after(2), ":")) break;
    DefinitionDeclaration line{.pattern = with_pattern(owners.front()), .is_with_line = true};
    tokens_.expect(":",
                   line.pattern.parameters.size() > 1 ? "and a space before the body" : "before the body");
    body(line);
    if (!tokens_.sees_separator() && !tokens_.sees("end") && !tokens_.sees(Token::Kind::end)) {
      tokens_.expected("the end of the line");
    }
    module_.definitions.push_back(std::move(line));
    for (const Name& owner : owners.subspan(1)) {
      Pattern& copy = module_.definitions.emplace_back(module_.definitions.back()).pattern;
      std::ranges::find(copy.terms, 1, &Pattern::Part::position)->name = owner;
    }
  }
  tokens_.expect_closing("end", opening);
}

void Parser::field() {
  const Token& first = tokens_.peek();
  const bool is_transient = tokens_.accept("transient");
  tokens_.expect("field", "after `transient`");
  FieldDeclaration& field = module_.fields.emplace_back(FieldDeclaration{{pattern()}, {}, is_transient});
  field.definition.body = {.kind = Expr::Kind::literal, .at = field.definition.pattern.at};
  if (tokens_.accept(":")) field.type = type();
  if (tokens_.accept("=")) body(field.definition);
  field.source = tokens_.source_since(first);
}

TypeDeclaration Parser::type() {
  TypeDeclaration made;
  while (made.brackets.size() < max_value_depth && tokens_.accept("[")) {
    Name& key = made.brackets.emplace_back();
    if (!TokenStream::spells(tokens_.peek_after(1), ":")) continue;
    key = tokens_.expect_name("the type of the keys");
    tokens_.take();
  }
  made.name = tokens_.expect_name("a type");
  for (std::size_t i = 0; i < made.brackets.size(); ++i) tokens_.expect("]", "to close the type");
  return made;
}

void Parser::body(DefinitionDeclaration& definition) {
  tokens_.skip_newlines();
  const Token& first = tokens_.peek();
  definition.body = expressions_.statement();
  definition.source = tokens_.source_since(first);
}

Pattern Parser::pattern() {
  if (!TokenStream::opens_pattern(tokens_.peek())) tokens_.expected("a pattern, such as <name thing>");
  const Token& opening = tokens_.take();
  Pattern made{.at = tokens_.locate(opening)};
  std::size_t index = 0;
  do {
    position(made, index++);
  } while (tokens_.sees(Token::Kind::name) || tokens_.sees(Token::Kind::keyword));
  tokens_.expect_closing(opening.text == "<" ? ">" : "}", opening);
  made.source = tokens_.source_since(opening);
  return made;
}

Pattern Parser::with_pattern(const Name& self) {
  const Token& first = tokens_.peek();
  Pattern made{.at = tokens_.here()};
  position(made, 0);
  made.terms.push_back({self, 1});
  made.parameters.push_back({{"self", self.at}, 1});
  for (std::size_t index = 2; tokens_.sees(Token::Kind::name); ++index) position(made, index);
  made.source = tokens_.source_since(first);
  return made;
}

void Parser::position(Pattern& pattern, std::size_t index) {
  if (index > max_arity) {
    TokenStream::reject(tokens_.here(), fmt::format("a pattern passes the limit of {} arguments", max_arity));
  }
  const auto add = [&](std::vector<Pattern::Part>& parts, std::string_view what) {
    parts.push_back({tokens_.expect_name(what), static_cast<std::uint8_t>(index)});
  };
  const Token& colon = tokens_.peek_after(1);
  const Token& after = tokens_.peek_after(2);
  if (TokenStream::spells(colon, ":") && !colon.follows_space && after.kind == Token::Kind::name &&
      !after.follows_space) {
    add(pattern.parameters, "a parameter's name");
    if (after.text == "map") module_.keys.map_locals.insert(pattern.parameters.back().name.text);
    tokens_.take();
  }
  std::size_t count = 0;
  do {
    if (++count > max_conjunction) {
      TokenStream::reject(tokens_.here(),
                          fmt::format("`&` joins more than the limit of {} atoms", max_conjunction));
    }
    add(pattern.terms, "an atom");
  } while (tokens_.accept("&"));
}

bool check_encoding(const Source& source, Diagnostics& diagnostics) {
  const std::size_t bad = std::min(find_bad_utf8(source.text), source.text.find('\0'));
  if (bad == std::string::npos) return true;
  diagnostics.error(source.start + bad, "this is not UTF-8 text (the byte 0x{:02X}); save the file as UTF-8",
                    static_cast<unsigned char>(source.text[bad]));
  return false;
}

bool parse_file(Source& source, const Sources& sources, Module& module, Diagnostics& diagnostics) {
  if (!check_encoding(source, diagnostics)) return false;
  const std::size_t earlier_errors = diagnostics.error_count();
  Parser parser(Fragment::whole(source), sources, module);
  const bool is_read = parser.file(diagnostics);
  if (diagnostics.error_count() == earlier_errors) parser.report_misreadings(diagnostics, true);
  return is_read;
}

}  // namespace ilk
