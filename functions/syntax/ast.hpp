// What a file says, whether it was written in ilk or in JSON. Names are in lower case and not yet resolved,
// and they point into their Source.
#pragma once

#include <functional>
#include <optional>
#include <set>

#include "functions/syntax/sources.hpp"
#include "functions/value/operators.hpp"

namespace ilk {

struct Name {
  std::string_view text;
  Location at = 0;
};

struct Expr {
  enum class Kind : std::uint8_t {
    invalid,        // has been reported
    literal,        // value
    name,           // name
    key,            // name: a bare key of a map
    text,           // items, each inserted in turn
    formatted,      // "{items[0]:value}"
    list,           // items
    map,            // items: key, value, key, value…
    comprehension,  // items[0] is its loops and conditions, around a `collect`
    map_comprehension,
    collect,         // items: an element, or a key and a value
    function_value,  // (the other items) -> items[0]; `name` is its source
    await,           // items[0], a call
    binding,         // what `let`, `for` or `->` declares: name, or [items]
    pair_binding,    // the `k, v` of a `for`
    call,            // name(items…)
    call_value,      // items[0](the other items)
    dot,             // items[0].name(the other items)
    index,           // items[0][items[1]]
    negate,
    arithmetic,  // items[0] op items[1]
    range,
    equal,
    less,
    at_most,
    greater,
    at_least,
    is,
    logical_not,
    logical_and,
    logical_or,
    conditional,  // items: condition, block, condition, block…, and perhaps one more block
    block,        // if it waits, `name` is its source
    let,          // let items[1] = items[0]
    assign,       // items[0] op= items[1]
    for_loop,     // for items[2] in items[0] do items[1] end
    while_loop,
    break_loop,
    continue_loop,
    return_value,
    fail,
    attempt,  // try
  };

  Kind kind = Kind::invalid;
  Operator op = Operator::none;
  bool assigns : 1 = false;  // whether there is an assignment, or an `await`, anywhere within
  bool waits : 1 = false;    // whether there is an `await`
  bool is_bare : 1 = false;  // a dot with no brackets, which may mean a map's entry
  std::uint16_t height = 1;
  Location at = 0;
  std::string_view name;
  Value value;
  std::vector<Expr> items;

  [[nodiscard]] bool is_map() const { return kind == Kind::map || kind == Kind::map_comprehension; }
};

struct Pattern {
  struct Part {
    Name name;
    std::uint8_t position = 0;
  };

  std::vector<Part> terms;  // by position
  std::vector<Part> parameters;
  Location at = 0;
  std::string_view source;

  [[nodiscard]] const Name& function() const { return terms.front().name; }
  [[nodiscard]] std::size_t arity() const { return terms.back().position; }
};

struct AtomDeclaration {
  enum class Form : std::uint8_t { atom, aspect, entity, extend };

  Form form = Form::atom;
  Name name;
  std::vector<Name> parents;
  std::vector<Name> before;
  std::vector<Name> after;
  std::string_view links;  // those three lists, as they were written
};

struct DefinitionDeclaration {
  Pattern pattern;
  Expr body;
  std::string_view source;  // of the body
  bool is_with_line = false;

  // The body is JSON: its texts may be names, and its maps further positions, as the field decides. Code
  // within it is a block whose `name` is its source.
  bool is_data = false;

  bool replaces = false;  // the package's own definitions with that pattern, in whichever file
  bool is_also = false;
};

struct TypeDeclaration {
  Name name;
  std::vector<Name> brackets;  // around it, from the outside in: a map's kind of key, or no name for a list
};

struct FieldDeclaration {
  DefinitionDeclaration definition;  // the owner, and the default
  std::optional<TypeDeclaration> type;
  bool is_transient = false;
  std::string_view source;
};

struct Rename {
  Name from;
  Name to;
};

struct Migration {
  std::string label;
  Location at = 0;
  Expr code;
};

// What is to become of saved things when the declarations change.
struct Evolution {
  std::vector<Rename> renames;
  std::vector<Migration> migrations;
  std::vector<Name> retired;

  [[nodiscard]] bool empty() const { return renames.empty() && migrations.empty() && retired.empty(); }
};

// The keys of maps, which need no declaration. `x.f = v` makes one only where x can be seen to be a map, so
// that a misspelt field is still a mistake.
struct KeyUses {
  struct Assigned {
    Name key;
    std::string_view holder;  // a local or a function by which the map is reached
  };

  std::vector<Name> bare;
  std::vector<Assigned> assigned;
  std::set<std::string_view> map_locals;
};

// All the declarations of one package.
struct Module {
  std::vector<Name> uses;
  std::vector<Name> reserved;
  std::vector<AtomDeclaration> atoms;
  std::vector<FieldDeclaration> fields;
  std::deque<DefinitionDeclaration> definitions;
  std::vector<Pattern> forgets;
  KeyUses keys;
  Evolution evolution;

  // A file's definitions take several times its size, and cannot be linked until every file has been read.
  // So they may be set aside, leaving only their functions' names, and each of these reads them again.
  // They come before `definitions`.
  using Consumer = std::function<void(std::deque<DefinitionDeclaration>)>;
  std::vector<std::function<void(const Consumer&)>> set_aside;
  std::vector<Name> functions_set_aside;

  // The name of each field, and of each function that is defined outside a `with` block.
  void each_function(const auto& visit) const {
    for (const FieldDeclaration& field : fields) visit(field.definition.pattern.function());
    for (const DefinitionDeclaration& definition : definitions) {
      if (!definition.is_with_line) visit(definition.pattern.function());
    }
    for (const Name& function : functions_set_aside) visit(function);
  }
};

}  // namespace ilk
