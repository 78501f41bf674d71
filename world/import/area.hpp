// A game as every importer gives it, whatever its files were like. A reader fills this in, and knows nothing
// of ilk's syntax but for the bodies of scripts; the writer lays it out, and knows nothing of the reader.
//
//   Game -> Area, one file -> Declaration, a place or a kind of thing -> its parents, and a Datum for each
//   property
//
// What the names of parents and properties mean is up to the packages that the game uses.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ilk::areas {

struct Datum {
  enum class Form : std::uint8_t { name, text, list, table };

  Form form = Form::name;
  std::string spelling;      // of a name, a number or a text
  std::vector<Datum> parts;  // of a table, each key and then its value

  static Datum name(std::string_view name) { return {Form::name, std::string(name)}; }
  static Datum number(std::int64_t number) { return name(std::to_string(number)); }
  static Datum text(std::string_view text) { return {Form::text, std::string(text)}; }
  static Datum list(std::vector<Datum> items = {}) { return {Form::list, {}, std::move(items)}; }
  static Datum table() { return {Form::table}; }

  template <class Range, class Make>
  static Datum list_of(const Range& items, Make make) {
    Datum made = list();
    for (const auto& item : items) made.parts.push_back(make(item));
    return made;
  }
  static Datum names(const std::vector<std::string>& items) { return list_of(items, name); }
  static Datum texts(const std::vector<std::string>& items) { return list_of(items, text); }

  void put(Datum key, Datum value) {
    parts.push_back(std::move(key));
    parts.push_back(std::move(value));
  }
};

struct Declaration {
  enum class Sort : std::uint8_t { kind, entity };

  Sort sort = Sort::kind;
  std::string name;
  std::vector<std::string> parents;
  std::vector<std::pair<std::string, Datum>> properties;
  std::string script;  // the definition that goes with it, as ilk source

  static Declaration kind(std::string name, std::string_view parent) {
    return {Sort::kind, std::move(name), {std::string(parent)}};
  }
  static Declaration entity(std::string name, std::string_view kind) {
    return {Sort::entity, std::move(name), {std::string(kind)}};
  }

  void is_also(std::string_view parent) { parents.emplace_back(parent); }
  void set(std::string_view property, Datum value) { properties.emplace_back(property, std::move(value)); }
  void add(std::string_view property, std::string_view name) { set(property, Datum::name(name)); }
  void add(std::string_view property, std::int64_t number) { set(property, Datum::number(number)); }

  // These add nothing when given nothing.
  void add_text(std::string_view property, std::string_view text) {
    if (!text.empty()) set(property, Datum::text(text));
  }
  void add_some(std::string_view property, Datum several) {
    if (!several.parts.empty()) set(property, std::move(several));
  }
  void add_unless_zero(std::string_view property, std::int64_t number) {
    if (number != 0) add(property, number);
  }
};

struct Area {
  std::vector<std::string> notes;  // such as credits
  std::vector<std::string> rooms;
  std::vector<Declaration> declarations;
};

// One who had an account. The hash is crypt(3)'s, or empty if only an admin can let them in.
struct Member {
  std::string name;
  std::string hash;
};

struct Game {
  std::string origin;  // the name of the server that it was written for
  std::vector<std::string> packages;
  std::vector<std::string> optional_packages;
  std::string start;
  std::map<std::string, Area> areas;  // by the stem of a file's name; they load in that order
  std::vector<Member> members;

  // Whoever reaches the first may reach these: a room's exits and occupants, the goals of a thing's scripts.
  std::map<std::string, std::vector<std::string>> leads_to;
};

}  // namespace ilk::areas
