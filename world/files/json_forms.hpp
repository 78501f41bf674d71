// The forms that recur in a JSON world file: objects with known keys, names, patterns, data and code. Each
// throws a SyntaxError, or reports the mistake itself where it can go on.
#pragma once

#include <functional>

#include "functions/syntax/parser.hpp"
#include "world/files/json_tree.hpp"

namespace ilk {

class JsonForms {
 public:
  JsonForms(Source& source, const Sources& sources, Module& module, Diagnostics& diagnostics)
      : source_(source), sources_(sources), module_(module), diagnostics_(diagnostics) {}

 protected:
  using Readers = std::initializer_list<std::pair<std::string_view, std::function<void(const Json&)>>>;

  static std::string lower(const Json& string);
  [[noreturn]] static void reject(const Json& where, std::string message);
  static bool is_code(const Json& json);
  static bool truth(const Json& json);

  // A mistake ends the one entry that it is in.
  void each_entry(const Json& object, const std::function<void(const Json&, const Json&)>& read);
  void by_key(const Json& object, Readers readers);

  // One string, or a list of them.
  static void each_string(const Json& strings, const std::function<void(const Json&)>& read);

  Name name(const Json& string);
  Pattern pattern(const Json& string);
  Expr code(const Json& object);
  Expr data(const Json& json);

  // Parses the ilk in a string, or in a list of lines.
  template <class Read>
  auto parse(const Json& strings, Read read) {
    std::string code;
    std::vector<Location> origins;
    each_string(strings, [&](const Json& line) {
      code.append(origins.empty() ? "" : "\n").append(line.scalar.as_string());
      std::ranges::copy(origins_of(line, source_), std::back_inserter(origins));
    });
    if (origins.empty()) origins.push_back(strings.at);
    const std::string_view kept = source_.keep(std::move(code));
    Parser parser({source_, kept, origins}, sources_, module_);
    return read(parser, kept);
  }

  Source& source_;
  const Sources& sources_;
  Module& module_;
  Diagnostics& diagnostics_;
};

}  // namespace ilk
