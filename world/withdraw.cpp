#include "world/withdraw.hpp"

#include "functions/syntax/names_in_code.hpp"
#include "functions/value/show.hpp"

namespace ilk {
namespace {

bool mentions(const Value& value, const Value& subject) {
  const auto within = [&](const Value& part) { return mentions(part, subject); };
  if (value.is_list()) return std::ranges::any_of(value.as_list(), within);
  if (value.is_function()) return std::ranges::any_of(value.as_closure().values(), within);
  if (!value.is_map()) return value.is_identical(subject);
  return std::ranges::any_of(value.as_map(),
                             [&](const auto& entry) { return within(entry.key) || within(entry.value); });
}

class Withdrawal {
 public:
  explicit Withdrawal(World& world) : world_(world), runtime_(world.runtime), layer_(world.console) {}

  // What depends on a name goes before it does.
  void run(const Module& module) {
    for (const DefinitionDeclaration& line : module.definitions) uncover(Form::definition, line.pattern);
    for (const Pattern& pattern : module.forgets) uncover(Form::forget, pattern);
    for (const FieldDeclaration& field : module.fields) withdraw_field(field.definition.pattern.function());
    for (const AtomDeclaration& atom : module.atoms) {
      atom.form == AtomDeclaration::Form::extend ? withdraw_links(atom) : withdraw_atom(atom.name);
    }
  }

 private:
  using Form = ConsoleLayer::Form;

  [[noreturn]] static void refuse_unknown(std::string_view what) {
    refuse("`{}` is not one of the console's own declarations, which `changes` lists", what);
  }

  [[nodiscard]] Atom* atom_named(const Name& name) const {
    return runtime_.names.find(name.text, runtime_.names.top());
  }

  void uncover(Form form, const Pattern& pattern) {
    const std::vector<Term> terms = terms_of(runtime_.names, pattern);
    const std::string source = fmt::format("forget {}", pattern.source);
    ConsoleLayer::Id found = 0;
    for (const auto& [id, item] : layer_.items()) {
      std::vector<Term> written = item.pattern;
      std::erase_if(written, [](const Term& term) { return term.is_guard; });
      const bool is_same =
          terms.empty() ? item.declaration.source == source : std::ranges::is_permutation(written, terms);
      if (item.declaration.form == form && is_same) found = id;
    }
    if (found == 0) refuse_unknown(form == Form::forget ? source : pattern.source);
    layer_.uncover(found);
  }

  void withdraw_links(const AtomDeclaration& extension) {
    const auto each = [&](std::string_view word, const std::vector<Name>& others, const auto& unlink) {
      for (const Name& other : others) {
        const std::string source = source_of_link(extension.name, word, other);
        const ConsoleLayer::Id id = layer_.find(source);
        if (id == 0) refuse_unknown(source);
        layer_.remove(id);
        unlink(*atom_named(extension.name), *atom_named(other));
      }
    };
    runtime_.journal.on_undo([&runtime = runtime_] { runtime.hierarchy_changed(); });
    each("is", extension.parents, [this](Atom& child, Atom& parent) { unlink_parent(child, parent); });
    each("before", extension.before,
         [this](Atom& earlier, Atom& later) { unlink_precedence(earlier, later); });
    each("after", extension.after, [this](Atom& later, Atom& earlier) { unlink_precedence(earlier, later); });
    runtime_.hierarchy_changed();
    runtime_.state.each_value([this](const Function& function, Args arguments, Value value) {
      try {
        runtime_.state.check_assignable(*function.dispatchers[arguments.size()], arguments);
        if (function.field) function.field->admit(runtime_.shapes, value, Judged::as_saved);
      } catch (const Error&) {
        refuse("without that link the value of {} would be lost; `unset` it first",
               call_text(function.name, arguments));
      }
    });
  }

  void unlink_parent(Atom& child, Atom& parent) {
    runtime_.journal.on_undo([&child, &parent, parents = child.parents, children = parent.children] {
      child.parents = parents;
      parent.children = children;
    });
    Hierarchy::remove_parent(child, parent);
  }

  void unlink_precedence(Atom& earlier, Atom& later) {
    runtime_.journal.on_undo([&earlier, precedes = earlier.precedes] { earlier.precedes = precedes; });
    Hierarchy::remove_precedence(earlier, later);
  }

  void withdraw_field(const Name& name) {
    Atom* atom = atom_named(name);
    const ConsoleLayer::Id id = layer_.find(Form::field, atom);
    if (id == 0) refuse_unknown(fmt::format("field {}", name.text));
    layer_.remove(id);
    refuse_if_needed(*atom);
    Function& function = runtime_.table.function(*atom);
    const auto removed =
        std::make_shared<std::unique_ptr<Definition>>(runtime_.table.remove(*function.field->declaration));
    runtime_.journal.on_undo([&runtime = runtime_, &function, removed, field = *function.field] {
      function.field = field;
      runtime.table.add(std::move(*removed));
      runtime.hierarchy_changed();
    });
    function.field.reset();
    runtime_.hierarchy_changed();
    if (const ConsoleLayer::Id known = layer_.find(Form::function, atom);
        known != 0 && !atom->is_declared() && function.definitions().empty()) {
      layer_.remove(known);
      lower(*atom, Atom::Role::unknown);
    }
  }

  void withdraw_atom(const Name& name) {
    Atom* atom = atom_named(name);
    const ConsoleLayer::Id id = layer_.find(Form::atom, atom);
    if (id == 0) refuse_unknown(name.text);
    const Atom::Role role_before = layer_.items().at(id).role_before;
    layer_.remove(id);
    const Value self = atom;
    if (self.is_entity()) refuse("`{0}` is still there; destroy({0}) first", atom->name);
    for (const auto& [line, item] : std::map(layer_.items())) {
      if (item.is_listed() && item.declaration.source.starts_with(fmt::format("extend {} with ", atom->name)))
        layer_.uncover(line);
    }
    refuse_if_needed(*atom);
    if (const auto members = entities_of(runtime_.shapes, *atom); !members.empty())
      refuse("`{}` is still needed by {}", atom->name, brief(members.front()));

    runtime_.journal.on_undo([&runtime = runtime_] { runtime.hierarchy_changed(); });
    for (Atom* parent : atom->parents.to_vector()) unlink_parent(*atom, *parent);
    for (Atom& other : runtime_.hierarchy.atoms()) {
      if (std::ranges::count(other.precedes, atom) > 0) unlink_precedence(other, *atom);
      if (std::ranges::count(atom->precedes, &other) > 0) unlink_precedence(*atom, other);
    }
    lower(*atom, role_before);
    runtime_.hierarchy_changed();
  }

  void lower(Atom& atom, Atom::Role role) {
    Names& names = runtime_.names;
    runtime_.journal.on_undo([&names, &atom, before = std::exchange(atom.role, role)] {
      atom.role = before;
      names.set_owns(names.top(), atom, true);
    });
    if (role < Atom::Role::function) names.set_owns(names.top(), atom, false);
  }

  void refuse_if_needed(const Atom& atom) const {
    const Value subject = Value::reference(&atom, 0);
    const auto refuse_for = [&](const std::string& what) {
      refuse("`{}` is still needed by {}", atom.name, what);
    };
    for (const auto& [id, item] : layer_.items()) {
      if (item.is_listed() && std::ranges::count(names_in(item.declaration.source), atom.name) > 0)
        refuse_for(fmt::format("the console's `{}`", item.declaration.source));
    }
    runtime_.state.each_value([&](const Function& function, Args arguments, const Value& value) {
      if (&function.name == &atom || mentions(value, subject) || mentions(list_of(arguments), subject))
        refuse_for("the value of " + call_text(function.name, arguments));
    });
    for (const Timer* timer : world_.clock.timers.all()) {
      if (timer->function == &atom || mentions(list_of(timer->arguments), subject))
        refuse_for("the timer " + call_text(*timer->function, timer->arguments));
    }
  }

  World& world_;
  Runtime& runtime_;
  ConsoleLayer& layer_;
};

}  // namespace

void withdraw(World& world, const Module& declarations) { Withdrawal(world).run(declarations); }

}  // namespace ilk
