// Built-ins about the hierarchy and the table themselves.
#include "functions/builtins/builtins.hpp"
#include "functions/compiler/emitter.hpp"
#include "functions/runtime.hpp"
#include "functions/text/unicode.hpp"

namespace ilk {
namespace {

Value paid_list(Budget& budget, const std::vector<Atom*>& atoms) {
  budget.allocate(atoms.size() * sizeof(Value));
  return list_of(atoms);
}

// An instruction and not C++, so that a call through `apply` stays in the VM's one loop.
Body apply_body() {
  Emitter out;
  const Register function = out.take_register();
  out.take_register();
  const Register room = out.take_register();
  out.emit(Op::apply, 0, room, function, room).flag = CallFlags::returned;
  out.emit(Op::return_value, 0, room);
  return out.finish({"", "", ""}, "");
}

Value pattern_of(const Definition& definition) {
  std::vector<Value> positions(definition.arity, std::vector<Value>());
  for (const Term& term : definition.terms) {
    if (term.position > 0 && !term.is_guard) positions[term.position - 1].own_list().push(term.value());
  }
  return positions;
}

// Rules ask for kinds(direction) at every turn, so the answers are kept until the hierarchy changes.
struct KindsBelow {
  Runtime& runtime;
  std::uint64_t version = 0;
  std::unordered_map<const Atom*, Value> known{};

  Value operator()(Args a) {
    if (a[0].is_entity()) return std::vector<Value>();
    if (std::exchange(version, runtime.table.version()) != runtime.table.version()) known.clear();
    const Atom& kind = atom_argument(a[0], "kinds", "a kind or an aspect");
    if (const auto found = known.find(&kind); found != known.end()) return found->second;
    std::vector<Atom*> below = Hierarchy::descendants(kind);
    if (&kind == runtime.hierarchy.any()) {
      for (Atom& atom : runtime.hierarchy.atoms()) {
        if (atom.role == Atom::Role::kind && &atom != &kind) below.push_back(&atom);
      }
    }
    runtime.budget.spend(below.size() * 8);
    runtime.names.sort_in_file_order(below);
    Value list = paid_list(runtime.budget, below);
    return known[&kind] = std::move(list);
  }
};

void add_hierarchy_queries(Runtime& runtime, Library& library) {
  library.add("ancestry(x)", "Everything that x is, most specific first.").on("any", [&](Args a) {
    Value order = a[0].is_entity() ? list_of(a) : Value(std::vector<Value>());
    operate(runtime.budget, Operator::add, order, list_of(ancestry_of(runtime.shapes, a[0]).order()));
    return order;
  });
  library.add("kinds(kind)", "The kinds below it, at any depth, in file order.")
      .on("any", KindsBelow{runtime});
  library.add("kind_of(x)", "An entity's first kind, or the kind of any other value. A kind gives itself.")
      .on("any", [&](Args a) {
        if (a[0].is_atom()) return a[0];
        const Shape& shape = runtime.shapes[a[0].shape()];
        if (shape.atom != nullptr) return Value(shape.atom);
        return Value(shape.kinds.empty() ? runtime.hierarchy.entity() : shape.kinds.front());
      });
  library.add_yielding("aspects_of(e)", "The aspects that are attached to it, in the world's order.")
      .on("entity", [&](Args a) {
        std::vector<Atom*> attached = runtime.shapes[a[0].shape()].attached;
        std::ranges::sort(attached, {},
                          [&](Atom* aspect) { return runtime.hierarchy.aspect_order().place_of(aspect); });
        return paid_list(runtime.budget, attached);
      });
  library.add_yielding("is_aspect(x)", "Whether it is an aspect.").on("any", [](Args a) {
    return a[0].is_atom() && a[0].as_atom()->is_aspect();
  });
}

void add_name_queries(Runtime& runtime, Library& library) {
  library.add_yielding("named(text)", "The atom or entity of that name, or the entity \"#17\"; or nil.")
      .on("text", [&](Args a) {
        const std::string& name = a[0].as_string();
        runtime.budget.spend(name.size() + (name.starts_with('#') ? runtime.entities.index_limit() / 2 : 0));
        return runtime.names.value_of(to_lower(name), runtime.names.top());
      });
  library
      .add_yielding("identifier(x)", "The name that an atom or entity was declared with, as a text; or nil.")
      .on("any", [](Args a) {
        const Atom* name = a[0].is_entity() ? a[0].as_entity()->name
                           : a[0].is_atom() ? a[0].as_atom()
                                            : nullptr;
        return name != nullptr ? Value(name->name) : Value();
      });
  library.add_yielding("number_of(e)", "The 17 of #17. It never changes, and no other entity ever has it.")
      .on("entity", [](Args a) { return a[0].number(); });
}

void add_table_queries(Runtime& runtime, Library& library) {
  Table& table = runtime.table;
  const auto field_of = [&](const Value& name) {
    return name.is_atom() ? table.field(*name.as_atom()) : nullptr;
  };
  library.add_yielding("is_field(f)", "Whether it is a field.").on("any", [=](Args a) {
    return field_of(a[0]) != nullptr;
  });
  library
      .add_yielding("field_type(f)",
                    "A field's type, as `int`, `[item]` or `[item: int]`; nil if it has none.")
      .on("any", [=](Args a) {
        const Field* field = field_of(a[0]);
        Value type = field != nullptr ? field->type.atom : nullptr;
        for (std::size_t i = field != nullptr ? field->type.brackets.size() : 0; i-- > 0;) {
          Map entry;
          entry.set(field->type.brackets[i], type);
          type = field->type.brackets[i] != nullptr ? Value(std::move(entry)) : Value(std::vector{type});
        }
        return type;
      });
  library.add_yielding("fields_of(x)", "The fields of one argument that x owns, in file order.")
      .on("any", [&](Args a) {
        std::vector<const Definition*> owned;
        for (const Function* function : table.functions()) {
          runtime.budget.spend(2);
          const auto& field = function->field;
          if (field && field->arity() == 1 && field->is_owner(ancestry_of(runtime.shapes, a[0])))
            owned.push_back(field->declaration);
        }
        std::ranges::sort(owned, {}, &Definition::sequence);
        std::vector<Value> names;
        names.reserve(owned.size());
        for (const Definition* declaration : owned) names.emplace_back(&declaration->function());
        return names;
      });
  library
      .add_yielding("patterns(f)",
                    "For each definition that a call of f can reach, a list of the atoms at each position.")
      .on("any", [&](Args a) {
        std::vector<Value> patterns;
        for (const Definition* definition : table.reachable(Vm::callee(a[0]))) {
          runtime.budget.allocate(definition->terms.size() * sizeof(List));
          patterns.push_back(pattern_of(*definition));
        }
        return patterns;
      });
}

// In order of their arguments, since nothing that a script sees may depend on a hash table.
Value assigned_tuples(Runtime& runtime, const Atom& name) {
  std::vector<Value> found;
  const Function* function = runtime.table.find(name);
  if (function == nullptr) return found;
  const auto add = [&](Args arguments) {
    runtime.budget.allocate(sizeof(List) + arguments.size_bytes());
    found.push_back(list_of(arguments));
  };
  if (function->stores.test(1)) {
    for (const Shape* shape : runtime.shapes.descending_from(*runtime.hierarchy.entity())) {
      const Value* column = function->dispatchers[1]->for_shape(shape->id).column;
      runtime.budget.spend(1 + (column != nullptr ? shape->members.size() / 4 : 0));
      for (std::size_t row = 0; column != nullptr && row < shape->members.size(); ++row) {
        if (column[row].is_set()) add(std::array{Value(shape->members[row])});
      }
    }
  }
  const std::vector<StoredTuple*> tuples = runtime.state.tuples.all();
  runtime.budget.spend(tuples.size() / 2);
  for (const StoredTuple* tuple : tuples) {
    if (tuple->function == function) add(tuple->arguments);
  }
  runtime.budget.spend(found.size() * std::bit_width(found.size()));
  const auto order = [](const Value& one) {
    return std::tuple(
        one.tag(),
        one.is_int() ? one.as_int() : static_cast<std::int64_t>(one.is_entity() ? one.number() : 0),
        one.is_text()   ? std::string_view(one.as_string())
        : one.is_atom() ? std::string_view(one.as_atom()->name)
                        : std::string_view());
  };
  std::ranges::sort(found, [&](const Value& a, const Value& b) {
    return std::ranges::lexicographical_compare(a.as_list(), b.as_list(), {}, order, order);
  });
  return found;
}

void add_indirect_calls(Runtime& runtime, Library& library) {
  const auto dispatcher = [&](const Value& function, Args arguments) -> Dispatcher& {
    return runtime.table.dispatcher(Vm::callee(function), arguments.size());
  };
  library.add("apply(f, arguments)", "Calls f with the elements of the list.").on("any list", apply_body());
  library.add_yielding("assign(f, arguments, value)", "As f(x…) = value, with the x in a list.")
      .on("any list any", [=, &runtime](Args a) {
        runtime.state.assign(dispatcher(a[0], a[1].as_list().items()), a[1].as_list().items(), a[2]);
        return Value();
      });
  auto applies = library.add("applies(f, x…)", "Whether any definition of f applies to those arguments.");
  auto unset = library.add("unset(f, x…)",
                           "Takes back the value that was assigned to f(x…), uncovering the definitions.");
  library
      .add_yielding("assigned(f)", "The list of arguments of each tuple of f that has been assigned a value.")
      .on("any", [&runtime](Args a) { return assigned_tuples(runtime, Vm::callee(a[0])); });
  auto is_assigned = library.add_yielding(
      "is_assigned(f, x…)", "Whether just that tuple has been assigned a value, and does not inherit one.");
  for (std::size_t count = 1; count <= max_arity; ++count) {
    is_assigned.on(any_kinds(count), [=, &runtime](Args a) {
      return runtime.state.find(dispatcher(a[0], a.subspan(1)), a.subspan(1)) != nullptr;
    });
    applies.on(any_kinds(count), [=, &runtime](Args a) {
      if (a[0].is_function()) return part_of(a[0]).routine->definition.arity == a.size() - 1;
      return runtime.resolver.applies(dispatcher(a[0], a.subspan(1)), a.subspan(1));
    });
    unset.on(any_kinds(count), [=, &runtime](Args a) {
      runtime.state.unset(dispatcher(a[0], a.subspan(1)), a.subspan(1));
      return Value();
    });
  }
}

}  // namespace

void add_reflection_builtins(Runtime& runtime) {
  runtime.library.topic("Atoms and functions");
  add_hierarchy_queries(runtime, runtime.library);
  add_name_queries(runtime, runtime.library);
  add_table_queries(runtime, runtime.library);
  add_indirect_calls(runtime, runtime.library);
}

}  // namespace ilk
