// Built-ins are definitions in the same table as any other. Each is added here with its help, which the
// console's `help` and the manual's reference both print.
//
//   library.topic("Lists");
//   library.add("len(xs)", "How many elements there are.")
//       .on("list", [](Args a) { return a[0].as_list().size(); });
#pragma once

#include "functions/table/names.hpp"
#include "functions/table/table.hpp"

namespace ilk {

class Library {
 public:
  struct Help {
    std::string topic;
    std::string name;
    std::string usage;
    std::string text;
    bool yields = false;
  };

  class Builder {
   public:
    Builder(Library& library, Function& function) : library_(library), function_(function) {}

    // `kinds` is a pattern after its function, such as "list any". Each argument of a plain kind, or of
    // `entity`, is sure to be such a value.
    Builder& on(std::string_view kinds, std::function<Value(Args)> run);
    Builder& on(std::string_view kinds, Body body);

    // For one that gives what a formula does, whenever that can be worked out.
    Builder& on(std::string_view kinds, Formula formula, std::function<Value(Args)> run);

    // For one that has an instruction of its own.
    Builder& on(std::string_view kinds, Op op, std::function<Value(Args)> run);

    // For one that can make its result of its first argument. See Native::run_taking.
    Builder& on_taking(std::string_view kinds, const std::function<Value(Value, Args)>& run);

    [[nodiscard]] Function::Rules& rules() const { return function_.rules; }

   private:
    Library& library_;
    Function& function_;
  };

  Library(Names& names, Table& table) : names_(names), table_(table) {}

  void topic(std::string_view title) { topic_ = title; }

  // The name is the first word of `usage`. With no `on`, this is the help of something that a prelude
  // defines.
  Builder add(std::string_view usage, std::string_view text) { return describe(usage, text, false); }

  // The same, for a name that yields to a world's own use of it (see Names). Any new built-in must.
  Builder add_yielding(std::string_view usage, std::string_view text) { return describe(usage, text, true); }

  // More definitions for one that has been added.
  Builder extend(std::string_view name);

  [[nodiscard]] const std::vector<Help>& help() const { return help_; }

 private:
  Builder describe(std::string_view usage, std::string_view text, bool yields);

  Names& names_;
  Table& table_;
  std::string topic_;
  std::vector<Help> help_;
};

// An argument that must be an atom, or the name of the built-in is given in the refusal.
[[nodiscard]] Atom& atom_argument(const Value& argument, std::string_view built_in, std::string_view wanted);

// "any any any".
[[nodiscard]] std::string any_kinds(std::size_t count);

}  // namespace ilk
