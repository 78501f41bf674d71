#include "world/graph.hpp"

#include "functions/text/style.hpp"

namespace ilk {
namespace {

std::string dot_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char byte : without_styles(text)) {
    if (byte == '"' || byte == '\\') quoted += '\\';
    quoted += byte == '\n' ? ' ' : byte;
  }
  return quoted + '"';
}

std::string node_of(const Value& room) {
  const Atom* name = room.as_entity()->name;
  return dot_string(name != nullptr ? name->name : fmt::format("#{}", room.number()));
}

}  // namespace

std::string hierarchy_graph(World& world) {
  Runtime& runtime = world.runtime;
  std::string graph =
      "digraph hierarchy {\n  rankdir=RL\n  node [shape=box, fontname=sans]\n  edge [fontname=sans]\n";
  for (const Atom& atom : runtime.hierarchy.atoms()) {
    const bool is_built_in = runtime.names.origin(atom).package == Names::built_in;
    if (atom.role != Atom::Role::kind && !atom.is_aspect()) continue;
    if (is_built_in && std::ranges::all_of(Hierarchy::descendants(atom), [&](const Atom* below) {
          return runtime.names.origin(*below).package == Names::built_in;
        })) {
      continue;
    }
    const std::string name = dot_string(atom.name);
    graph += fmt::format("  {}{}\n", name,
                         atom.is_aspect() ? " [shape=ellipse, style=filled, fillcolor=lightyellow]" : "");
    for (const Atom* parent : atom.parents)
      graph += fmt::format("  {} -> {}\n", name, dot_string(parent->name));
    for (const Atom* later : atom.precedes)
      graph += fmt::format("  {} -> {} [style=dashed, label=before]\n", name, dot_string(later->name));
  }
  return graph + "}\n";
}

std::string map_graph(World& world) {
  Runtime& runtime = world.runtime;
  Atom* exit = runtime.names.find("exit", runtime.names.top());
  const Field* field = exit != nullptr ? runtime.table.field(*exit) : nullptr;
  if (field == nullptr || field->arity() != 2)
    refuse("a map is drawn from a field such as <exit room direction>, and this world has none");
  const std::vector<Atom*> directions = Hierarchy::descendants(*field->declaration->terms.back().atom());
  Dispatcher& leads_to = runtime.table.dispatcher(*exit, 2);

  std::string graph =
      "digraph map {\n  node [shape=box, style=rounded, fontname=sans]\n  edge [fontname=sans, "
      "fontsize=10]\n";
  for (const Entity* room : entities_of(runtime.shapes, *field->declaration->terms[1].atom())) {
    const Outcome outcome = runtime.transact({}, [&] {
      graph += fmt::format("  {} [label={}]\n", node_of(room), dot_string(runtime.text_of(room).as_string()));
      for (const Atom* direction : directions) {
        const Value to = runtime.vm.call_or_nil(leads_to, std::array<Value, 2>{room, direction});
        if (to.is_entity())
          graph +=
              fmt::format("  {} -> {} [label={}]\n", node_of(room), node_of(to), dot_string(direction->name));
      }
      return true;
    });
    if (outcome.status == Outcome::Status::erred) throw Error(outcome.summary());
  }
  return graph + "}\n";
}

}  // namespace ilk
