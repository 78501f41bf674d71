#include "functions/syntax/habits.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

namespace ilk {
namespace {

// A habit's pattern is looked for in the code around the mistake. There, `@` stands before the token at which
// the parser stopped, words are in lower case, texts are empty, and each run of blanks is one space:
//
//   if (x > 1) @{ send(actor, ""); }
struct Habit {
  std::string_view wanted;  // a part of what the parser says that it expected; empty for anything
  std::string_view pattern;
  std::string_view advice;
};

constexpr std::string_view about_blocks = "a body of several statements goes between `do` and `end`";
constexpr std::string_view about_choices = "a choice is written `if c then a else b end`";
constexpr std::string_view about_fields = "a field is written `field <oil lamp>: int = 0`";
constexpr std::string_view about_failing = "write `fail \"…\"`, and `try` to catch it";
constexpr std::string_view about_function_values = "a function value is written x -> x + 1";
constexpr std::string_view about_loops =
    "a loop is written `for x in xs do … end` or `for i in 1..10 do … end`";
constexpr std::string_view about_packages =
    "write `use` and a package's name; a world's own files are all read";
constexpr std::string_view about_slices = "for a part of a list or text, write slice(x, from, to)";
constexpr std::string_view about_unpacking = "to take a list apart, write `let [a, b] = …`";
constexpr std::string_view about_patterns = "a pattern is written <give x:item to p:player>";
constexpr std::string_view about_with_lines = "write one `name: value` to a line, with no commas";

// The first that fits is given.
constexpr auto habits = std::to_array<Habit>({
    // Comments, and signs
    {"", R"([\w)\]]--\s*@|[\w)\]]--\n.*@)", about_decrements},
    {"", R"((^| )(--.*@|@--)|@/\*|/@\*)", about_comments},
    {"", R"(\+@\+|@\+\+)", "there is no `++`, so write `+= 1`"},
    {"", R"([^=!<>]=@\+)", "to add to something, write `+=`"},
    {"", R"(^@#include)", about_packages},
    {"", R"([^\n ] ?@#\w)", "a length is len(x), and a comment starts with //"},
    {"", R"(@#)", about_comments},
    {"", R"(@['‘’“”])", "a text goes between straight double quotes"},
    {"", R"(@\|)", "write `or`"},
    {"", R"(@&)", "write `and`"},
    {"", R"(@!)", "write `not`"},
    {"", R"(@~=|<@>|!=@=)", "write `!=`"},
    {"", R"(==@=)", "write `==`"},
    {"", R"(\*@\*|@\^)", "write pow(n, exponent)"},
    {"", R"(%@=)", "write `x = x % n`"},
    {"", R"(@:=)", "write `let x = …` for a new local, and `x = …` after that"},
    {"", R"(@\?\.)", "write `x and x.f`"},
    {"", R"(@\?\?)", "write `or`"},
    {"", R"(@\?)", about_choices},
    {"", R"(@\$)", "a name has no `$`, and a value goes into a text as \"{x}\""},
    {"", R"(=@>)", about_function_values},

    // Declarations
    {"a declaration", R"(^ ?(atom|aspect|entity|extend) .*\s+@\w[\w ]*:)",
     "such lines go between `with` and `end`, and the `with` ends the line that declares the name"},
    {"a declaration", R"(@(def|function|func|void|int|string|mixed) \w+ ?\()",
     "a function is defined by a pattern, as in `<double n:int>: n * 2`"},
    {"a declaration", R"(@(class|inherit|object) )", "a kind is declared as `atom sword is item`"},
    {"a declaration", R"(@(import|from|require|include)\b)", about_packages},
    {"a declaration", R"(^@((let|local|var|const) )?\w+ ?=)",
     "a file has no variables; write `<limit>: 3` or `field <limit>: int = 3`, and read it as limit()"},
    {"a declaration", R"(>:.*\n(\n| .*\n)*( @\S|@end$))", about_blocks},
    {"the end of the line", R"(^ ?(atom|aspect|entity) \w+ ?@(extends|inherits|\())",
     "write `is` before its parents"},
    {"the end of the line", R"(^ ?(atom|aspect|entity|extend) [\w, ]*@[{:])",
     "its lines go between `with` and `end`"},
    {"the end of the line", R"(^ ?(transient )?field <.*> @\w)", about_fields},
    {"the end of the line", R"(@,$)", about_with_lines},
    {"before the body", R"(@=)", about_with_lines},
    {"a package's name", R"(@"")", "write it with no quotes"},
    {"a type", R"(: ?@)", "a default goes after `=`, as in `field <oil lamp>: int = 0`"},
    {"`>` for", R"(^ ?(transient )?field <[^>]*@:[^>]*$)", about_fields},
    {"`>` for", R"(@: ?\w[^>\n]*>)", "write no space beside a parameter's colon, as in <tick l:lamp>"},
    {"`>` for", R"(@[,(])", about_patterns},

    // Statements
    {"`then`", R"(@=)", "to compare, write `==`"},
    {"`=` after", R"(@,)", about_unpacking},
    {"`=` after", R"(@(;|$))", "a local starts with a value, which may be nil"},
    {"", R"(\b(elseif|elsif)\b.*@|@(elseif|elsif)\b)", "write `elif`"},
    {"", R"(\bfor @\(|\bfor \w+ ?@(=|of\b))", about_loops},
    {"", R"(@(not )?in\b)", "to look in a list, map or text, write contains(whole, part)"},
    {"", R"(\b(switch|match|case)\b.*@[{:\w])", "write `if … then … elif … then … end`"},
    {"`then`", R"(@)", "write `if c then … end`"},
    {"`do` to", R"(@[:{])", "a loop's body goes between `do` and `end`"},
    {"", R"(\belse ?@:)", "write no colon after `else`, and close the `if` with `end`"},
    {"", R"(\btry ?@[:{])", "write `if not try f(x) then … end`, where `failure` says what went wrong"},
    {"", R"(\b(raise|throw) @)", about_failing},
    {"", R"(\bfail ?@$)", "write `fail \"…\"`, or `fail \"\"` to say nothing"},
    {"", R"(\b(local|var|const|int|float|string|object|mapping|mixed) @[\w*])",
     "a local is declared with `let`"},
    {"", R"(\b(lambda ?@|function ?\w*\(.*\) ?@|def @))", about_function_values},
    {"", R"(\brepeat @)", "write `while c do … end`"},
    {"the end of the", R"(\S @if\b)", about_choices},
    {"the end of the statement", R"(\breturn .*@,)", "to give several values, write `return [a, b]`"},
    {"the end of the statement", R"(@,.*[^=!<>]=[^=])", about_unpacking},

    // Expressions
    {"", R"(@\{)", "a list is written [a, b], a map [key: value], and a block has no braces"},
    {"", R"(\bf@"")", "any text may have insertions, so write no `f` before it"},
    {"", R"(""@"")", "a text has one quote at each end, and may span lines"},
    {"", R"("" @"")", "to join texts, write `+`"},
    {"the end of the", R"([\w)\]]@:\w+\()", "a call is written x.f(y) or f(x, y)"},
    {"the end of the", R"((^ ?|[:;] |(do|then|else) )\w+ @["\w])",
     "a call's arguments go in brackets, as in f(x, y)"},
    {"`]` for", R"([\w)\]]\[[^\[\]]*@:)", about_slices},
    {"an expression", R"([\w)\]]\[@:)", about_slices},
    {"`)` for", R"(\w ?@=)",
     "arguments have no names, though one may be a map, as in create(lamp, [oil: 3]); to compare, write "
     "`==`"},
    {"an expression", R"(@\.\d)", "write a digit before the point"},
    {"an expression", R"(^ ?@([-+*/%.=>]|!=|(and|or|is)\b)|^ @<)",
     "to carry on an expression, end the line before with it"},
});

struct ForeignWords {
  std::string_view words;  // each with a space on either side
  std::string_view advice;
};

constexpr auto foreign_words = std::to_array<ForeignWords>({
    {" null none undefined ", "write `nil`"},
    {" this self this_object ",
     "name the argument in the pattern, as in <tick l:lamp>; in a `with` block it is `self`"},
    {" this_player caller ", "whoever acts is `actor`"},
    {" super ", "the definition that this one stands in front of is next()"},
    {" pass ", "to do nothing, write `nil`"},
    {" write tell tell_object msg notify echo ", "write send(actor, \"…\")"},
    {" console printf puts ", "to write to the log, write print(x)"},
    {" length size sizeof strlen ", "write len(x)"},
    {" append push ", "to add to a list, write `xs += [x]`"},
    {" includes member_array ", "write contains(whole, part)"},
    {" range ", "a range is written 1..10, with both ends included"},
    {" pairs ipairs enumerate ", "write `for x in xs`, or `for k, v in m` for a map"},
    {" str string tostring tostr ", "write `text`"},
    {" integer tonumber toint parseint ", "write `int`"},
    {" float double ", "write `real`"},
    {" boolean ", "write `bool`"},
    {" dict mapping ", "write `map`"},
    {" array ", "write `list`"},
    {" isinstance instanceof typeof ", "write `x is kind`, or kind_of(x)"},
    {" raise throw error ", about_failing},
    {" sleep suspend ", "write `await pause(seconds)`"},
    {" call_out settimeout ", "write after(seconds, f, x)"},
    {" new clone_object ", "write create(kind)"},
    {" math ", "its functions stand alone, as in floor(x) and random(1, 6)"},
    {" endif endfor endwhile ", "write `end`"},
});

// A few lines' worth. A generated file can be one line long.
constexpr std::size_t tokens_in_view = 60;

std::string code_around(std::span<const Token> tokens, std::size_t stop, std::string_view code) {
  std::string shown;
  const std::size_t first = stop - std::min(stop, tokens_in_view);
  for (std::size_t i = first; i < std::min(tokens.size(), stop + tokens_in_view); ++i) {
    const Token& token = tokens[i];
    const bool ends_line = token.kind == Token::Kind::newline || token.kind == Token::Kind::end;
    if (token.follows_space && !ends_line) shown += ' ';
    if (i == stop) shown += '@';
    if (ends_line && i >= stop) break;
    switch (token.kind) {
      case Token::Kind::newline: shown += '\n'; break;
      case Token::Kind::text:
      case Token::Kind::text_start:
      case Token::Kind::unclosed_text: shown += R"("")"; break;
      case Token::Kind::format: shown += ':'; break;
      case Token::Kind::error:
        shown += code[token.offset] == '@' ? "`" : code.substr(token.offset, token.end_offset - token.offset);
        break;
      default: shown += token.text;
    }
  }
  return shown;
}

}  // namespace

std::string_view advice_at(std::span<const Token> tokens, std::size_t stop, std::string_view code,
                           std::string_view wanted) {
  static const std::deque<RE2> patterns = [] {
    std::deque<RE2> compiled;
    for (const Habit& habit : habits) compiled.emplace_back(fmt::format("(?m){}", habit.pattern));
    return compiled;
  }();
  const std::string shown = code_around(tokens, stop, code);
  for (std::size_t i = 0; i < habits.size(); ++i) {
    if (wanted.find(habits[i].wanted) != std::string_view::npos && RE2::PartialMatch(shown, patterns[i]))
      return habits[i].advice;
  }
  return "";
}

std::string advice_for_name(std::string_view name) {
  if (name.starts_with("0x") || name.find_first_not_of("0123456789_") == std::string_view::npos)
    return "; a number is written in plain digits";
  const std::string listed = fmt::format(" {} ", name);
  for (const auto& [words, advice] : foreign_words) {
    if (words.find(listed) != std::string_view::npos) return fmt::format("; {}", advice);
  }
  return "";
}

}  // namespace ilk
