// How an export writes things, so that each has a name which means it and no other.
#pragma once

#include <nlohmann/json.hpp>

#include "functions/runtime.hpp"
#include "functions/value/show.hpp"

namespace ilk {

using JsonOut = nlohmann::ordered_json;

// `object[key] = value` would search all the keys so far.
void add_entry(JsonOut& object, std::string key, JsonOut value);

// Leaves out a part with nothing in it.
void add_unless_empty(JsonOut& object, std::string key, JsonOut part);

// {"code": …}, as a list of lines if it has several.
[[nodiscard]] JsonOut json_code(std::string_view source);

class Spelling {
 public:
  // An entity that has no name is given one, such as `goblin_17`.
  explicit Spelling(Runtime& runtime);

  // Gives one to an entity that has been destroyed, for code that names it.
  void add_destroyed(std::uint64_t number) { add(number, "destroyed"); }

  // Whether the export declares it, and not a package. An entity made in play has no name yet.
  [[nodiscard]] bool is_own(const Atom* name) const {
    return name == nullptr || runtime_.names.origin(*name).package == runtime_.names.top();
  }

  // Whether its name means something else to the world. It is then given another, such as `stock_scenery`.
  [[nodiscard]] bool is_hidden(const Atom& atom) const;
  [[nodiscard]] const std::string& name(const Atom& atom);
  [[nodiscard]] const std::map<std::string, const Atom*>& aliases() const { return by_alias_; }

  // By number. Destroyed entities that were declared are among them.
  [[nodiscard]] const std::map<std::uint64_t, std::string>& names() const { return names_; }

  // One name, or a list of them: its kinds, and then its aspects.
  [[nodiscard]] JsonOut parents(std::span<Atom* const> kinds, std::vector<Atom*> aspects = {});

  // Empty if it names an entity that has none. With the code whose it is, it names the parameters too.
  [[nodiscard]] std::string pattern(std::vector<Term> terms, const Code* code = nullptr) const;
  [[nodiscard]] std::string tuple(const Atom& function, Args arguments);
  [[nodiscard]] std::string source(const Value& value);

  // As data where that would be read back as the same value, in a field of this type; or else as code.
  [[nodiscard]] JsonOut value(const Value& value, const Type& type = {});

  PieceNamer name_of_piece;  // unless it is set, a function value is written as the code that makes it

 private:
  void add(std::uint64_t number, std::string_view kind);
  [[nodiscard]] std::string unused(std::string name) const;
  std::optional<JsonOut> data(const Value& value, const Type& type, bool takes_names);

  Runtime& runtime_;
  std::map<std::uint64_t, std::string> names_;
  std::map<std::string, const Atom*> by_alias_;
  std::unordered_map<const Atom*, std::string> aliases_;
};

}  // namespace ilk
