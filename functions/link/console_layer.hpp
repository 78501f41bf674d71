// The console as one more source of declarations, which lies over the files. Each is kept as it was typed,
// with whatever it covers, so that it can be listed, saved, and taken back. There is one for each name and
// each pattern: a later definition takes an earlier one's place, and they never pile up.
//
// The Linker makes them part of the runtime and tells the layer as it goes. Every step is journaled.
#pragma once

#include <map>
#include <set>

#include "functions/runtime.hpp"
#include "functions/syntax/ast.hpp"

namespace ilk {

struct ConsoleDeclaration {
  // These are saved by number. `key` and `function` only keep a name known, for code and values to use.
  enum class Form : std::uint8_t { key, function, atom, extend, field, definition, forget };

  Form form = Form::key;
  std::string source;        // whole, as a file could have it; or just the name
  std::uint64_t entity = 0;  // the number of one that it declares
};

class ConsoleLayer {
 public:
  using Form = ConsoleDeclaration::Form;
  using Id = std::uint64_t;

  // Out of the table for now. Undoing keeps copies of this, and the definition must not move.
  using Aside = std::shared_ptr<std::unique_ptr<Definition>>;

  struct Item {
    ConsoleDeclaration declaration;
    Atom* atom = nullptr;  // that it declares or keeps known
    Atom::Role role_before = Atom::Role::unknown;
    std::vector<Term> pattern;
    Definition* definition = nullptr;
    std::vector<Aside> covered;  // the files' definitions that it replaces or forgets

    // One whose pattern names an entity that has been destroyed says nothing any more.
    [[nodiscard]] bool is_listed() const;
  };

  explicit ConsoleLayer(Runtime& runtime);

  // In the order of declaring.
  [[nodiscard]] const std::map<Id, Item>& items() const { return items_; }

  // Those that have come, changed or gone since this was last called.
  std::set<Id> take_changed() { return std::exchange(changed_, {}); }

  // The one that a change in the journal is to; zero if it is to none.
  [[nodiscard]] Id changed_by(const Change& change) const {
    return Journal::kind_of(change) == declared_ ? change.index : 0;
  }

  void add(Item item) { put(++last_id_, std::move(item)); }
  void remove(Id id) { put(id, std::nullopt); }

  [[nodiscard]] bool is_own(const Definition& definition) const {
    return by_definition_.contains(&definition);
  }

  // Zero if there is none.
  [[nodiscard]] Id find(Form form, const Atom* atom) const;
  [[nodiscard]] Id find(std::string_view source) const;

  void keep_known(Atom& name, Atom::Role role);
  void note_first_value(const Entity& entity, const DefinitionDeclaration& line);

  // Takes the place of the world's own definitions with that pattern.
  void define(std::unique_ptr<Definition> definition, std::string source);

  // Of the definitions with a pattern, takes back the console's, or else covers the files' that are in force.
  void forget(std::span<const Term> pattern, std::span<const Definition* const> found, std::string source);

  // Takes back a definition or a `forget`, so that the files have their say again.
  void uncover(Id id);

 private:
  void put(Id id, std::optional<Item> item);
  Aside set_aside(const Definition& definition);
  Definition& put_back(const Aside& aside);

  Runtime& runtime_;
  std::map<Id, Item> items_;
  std::unordered_map<const Definition*, Id> by_definition_;
  std::map<std::pair<Form, const Atom*>, Id> by_atom_;
  std::set<Id> changed_;
  Id last_id_ = 0;
  Journal::Kind declared_;
};

// Each as it was typed, or as near as can stand alone.
[[nodiscard]] std::string source_of(const AtomDeclaration& declaration);
[[nodiscard]] std::string source_of(const DefinitionDeclaration& declaration);
[[nodiscard]] std::string source_of_link(const Name& atom, std::string_view link, const Name& other);

// What a pattern names to the world's own files; nothing, if any of it is unknown or destroyed.
[[nodiscard]] std::vector<Term> terms_of(const Names& names, const Pattern& pattern);
// The arguments of the one tuple that a pattern names; nothing if it joins atoms with `&`.
[[nodiscard]] std::optional<std::vector<Value>> tuple_of(std::span<const Term> pattern);

}  // namespace ilk
