// How an export writes things: JSON with one entry to a line, in which every entity has a name.
#pragma once

#include <map>

#include "functions/runtime.hpp"

namespace ilk {

[[nodiscard]] std::string json_string(std::string_view text);
[[nodiscard]] std::string json_names(std::span<Atom* const> atoms);

// {"code": …}, as a list of lines if it has several.
[[nodiscard]] std::string json_code(std::string_view source);

// The entries of an object or a list, already in JSON.
class JsonEntries {
 public:
  void add(std::string_view key, std::string_view json) { add(json_string(key).append(": ").append(json)); }
  void add(std::string entry) { entries_.push_back(std::move(entry)); }
  void add_all(const JsonEntries& more) { std::ranges::copy(more.entries_, std::back_inserter(entries_)); }

  // Leaves out one with no entries.
  void add_object(std::string_view key, const JsonEntries& object) { add_block(key, object, "{}"); }
  void add_list(std::string_view key, const JsonEntries& list) { add_block(key, list, "[]"); }

  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] std::string on_one_line(std::string_view brackets = "{}") const;
  [[nodiscard]] std::string on_lines(std::string_view brackets = "{}") const;

 private:
  void add_block(std::string_view key, const JsonEntries& block, std::string_view brackets);

  std::vector<std::string> entries_;
};

class Spelling {
 public:
  // An entity that has no name is given one, such as `goblin_17`.
  explicit Spelling(Runtime& runtime);

  // Gives one to an entity that has been destroyed.
  void add_destroyed(std::uint64_t number) { add(number, "destroyed"); }

  // Whether the export declares it, and not a package. An entity made in play has no name yet.
  [[nodiscard]] bool is_own(const Atom* name) const {
    return name == nullptr || runtime_.names.origin(*name).package == runtime_.names.top();
  }

  // By number. Destroyed entities that were declared are among them.
  [[nodiscard]] const std::map<std::uint64_t, std::string>& names() const { return names_; }

  // Empty if it names an entity that has none. With the code whose it is, it names the parameters too.
  [[nodiscard]] std::string pattern(std::vector<Term> terms, const Code* code = nullptr) const;
  [[nodiscard]] std::string tuple(const Atom& function, Args arguments) const;

  [[nodiscard]] std::string source(const Value& value) const;

  // As data where that would be read back as the same value, in a field of this type; or else as code.
  [[nodiscard]] std::string value(const Value& value, const Type& type = {}) const;

 private:
  void add(std::uint64_t number, std::string_view kind);
  bool append_data(std::string& json, const Value& value, const Type& type, bool takes_names) const;

  Runtime& runtime_;
  std::map<std::uint64_t, std::string> names_;
};

}  // namespace ilk
