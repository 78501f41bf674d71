#include "functions/builtins/builtins.hpp"
#include "functions/runtime.hpp"
#include "functions/vm/system_run.hpp"

namespace ilk {
namespace {

constexpr std::size_t steps_a_plan = 30;

// `all`. It keeps its latest lists, and gives one again for as long as it has the same members.
class Rosters {
 public:
  explicit Rosters(Runtime& runtime) : runtime_(runtime) {}

  Value operator()(Args a) {
    if (a[0].is_entity()) return list_of(a);
    const Atom& kind = atom_argument(a[0], "all", "a kind or an aspect");
    editions_.clear();
    for (const Shape* shape : runtime_.shapes.descending_from(kind)) {
      runtime_.budget.allocate(shape->members.size() * sizeof(Value));
      runtime_.budget.spend(shape->members.size());
      if (!shape->members.empty()) editions_.push_back(runtime_.state.columns.edition_of(shape->id));
    }
    Roster& roster = latest_.at(kind.id % latest_.size());
    if (roster.editions != editions_ || runtime_.table.is_plain())
      roster = {editions_, list_of(entities_of(runtime_.shapes, kind))};
    return roster.list;
  }

 private:
  struct Roster {
    std::vector<std::uint64_t> editions;
    Value list = std::vector<Value>();
  };

  Runtime& runtime_;
  std::array<Roster, 7> latest_;
  std::vector<std::uint64_t> editions_;
};

void add_changes(Library& library, Lifecycle& lifecycle) {
  const auto create = [&](Args a) {
    return lifecycle.create(atom_argument(a[0], "create", "a kind"), a.size() > 1 ? a[1] : Value());
  };
  library
      .add("create(kind), create(kind, values)",
           "A new entity, with the values in the map. Runs `attached`, then `created`.")
      .on("any", create)
      .on("any map", create);
  library
      .add_yielding("copy(e)",
                    "A new entity with e's kinds, aspects, values and `with` lines, placed nowhere. Runs "
                    "`attached`, but not `created`.")
      .on("entity", [&](Args a) { return lifecycle.copy(*a[0].as_entity()); });
  library
      .add("destroy(e)",
           "Runs `destroyed`, then `detached`. Its contents drop to where it was, and it is nil for ever.")
      .on("nothing", Body{})
      .on("entity", [&](Args a) {
        lifecycle.destroy(*a[0].as_entity());
        return Value();
      });
  const auto attach = [&](Args a) {
    lifecycle.attach(*a[0].as_entity(), atom_argument(a[1], "attach", "an aspect"),
                     a.size() > 2 ? a[2] : Value());
    return Value();
  };
  library
      .add("attach(e, aspect), attach(e, aspect, values)",
           "Adds the aspect, sets the values, then runs `attached`.")
      .on("entity any", attach)
      .on("entity any map", attach);
  library
      .add("detach(e, aspect)",
           "Runs `detached`, then removes each attached aspect that is a kind of this one.")
      .on("entity any", [&](Args a) {
        lifecycle.detach(*a[0].as_entity(), atom_argument(a[1], "detach", "an aspect"));
        return Value();
      });
  library
      .add("become(e, kind)",
           "Replaces its kinds. It keeps its identity, its aspects and the values that still apply.")
      .on("entity any", [&](Args a) {
        lifecycle.become(*a[0].as_entity(), atom_argument(a[1], "become", "a kind"));
        return Value();
      });
}

}  // namespace

void add_entity_builtins(Runtime& runtime) {
  Library& library = runtime.library;
  library.topic("Entities");
  add_changes(library, runtime.lifecycle);
  library.add("all(kind)", "The entities of a kind or aspect, oldest first.").on("any", Rosters(runtime));
  library
      .add("run_system(f)", "Calls f on every entity, or tuple of entities, to which a definition applies.")
      .on("any", [&](Args a) {
        SystemRun run(runtime.table, runtime.resolver, runtime.entities, Vm::callee(a[0]),
                      SystemRun::Calls::together, {});
        runtime.budget.spend(steps_a_plan + run.size() / 4);
        if (!runtime.vm.visit(run)) throw Failure{};
        return Value();
      });
  library.add("name(x)", "A field of anything: what it is called.");
  library.add("words(x)", "A field of anything: the words that players type for it.");
  library.add("attached(e)", "A hook. Each definition runs when it starts to apply to e.");
  library.add("detached(e)", "A hook. Each definition runs just before it stops applying to e.");
  library.add("created(e)", "A hook, run once for each new entity.");
  library.add("destroyed(e)", "A hook, run while e is still whole.");
}

}  // namespace ilk
