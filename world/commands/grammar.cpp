#include "world/commands/grammar.hpp"

#include <map>

#include "world/commands/lexicon.hpp"

namespace ilk {
namespace {

class SyntaxReader {
 public:
  explicit SyntaxReader(Runtime& runtime) : runtime_(runtime) {}

  std::optional<Syntax> read(const Definition& definition) {
    Syntax syntax(definition.arity);
    for (const Term& term : definition.terms) {
      if (term.position == 0 || term.is_guard) continue;
      Atom& kind = term.is_entity() ? first_kind(term.value()) : *term.atom();
      const Slot::Role role = term.is_entity() ? Slot::Role::noun : role_of(kind);
      if (role == Slot::Role::noun && is_plain_kind(kind)) return std::nullopt;
      Slot& slot = syntax[term.position - 1];
      if (slot.kind == nullptr || role < slot.role || (role == slot.role && slot.kind->is_aspect()))
        slot = {role, &kind};
    }
    return syntax;
  }

  // The nearest kind above both. An aspect says less to a player than a kind does, and gives way to one.
  Atom* covering(Atom& a, Atom& b) {
    if (a.is_aspect() != b.is_aspect()) return a.is_aspect() ? &b : &a;
    return *std::ranges::find_if(runtime_.hierarchy.ancestry(a).order(), [&](const Atom* above) {
      return is_below(b, *above) && (above->is_aspect() == a.is_aspect() || above->id == 0);
    });
  }

 private:
  bool is_below(Atom& atom, const Atom& above) { return runtime_.hierarchy.ancestry(atom).contains(&above); }

  Atom& first_kind(const Value& entity) {
    return **std::ranges::find(ancestry_of(runtime_.shapes, entity).order(), false, &Atom::is_aspect);
  }

  Slot::Role role_of(Atom& kind) {
    if (&kind == &text_) return Slot::Role::text;
    if (&kind == &int_ || &kind == &number_) return Slot::Role::number;
    if (is_below(kind, preposition_)) return Slot::Role::preposition;
    return is_below(kind, word_) ? Slot::Role::word : Slot::Role::noun;
  }

  Runtime& runtime_;
  Atom& text_ = runtime_.atom("text");
  Atom& int_ = runtime_.atom("int");
  Atom& number_ = runtime_.atom("number");
  Atom& word_ = runtime_.atom("word");
  Atom& preposition_ = runtime_.atom("preposition");
};

std::string usage_of_slot(Runtime& runtime, const Slot& slot) {
  if (slot.role == Slot::Role::number) return "<number>";
  if (slot.role < Slot::Role::number && slot.kind != &runtime.atom("preposition") &&
      (slot.kind->children.empty() || slot.role == Slot::Role::preposition)) {
    if (const auto words = words_of(runtime, slot.kind); !words.empty()) return words.front().as_string();
  }
  std::string name = slot.kind->name;
  if (name == "any" || name == "entity" || name.starts_with('_')) return "<something>";
  std::ranges::replace(name, '_', ' ');
  return "<" + name + ">";
}

}  // namespace

std::optional<Syntax> syntax_of(Runtime& runtime, const Definition& definition) {
  return SyntaxReader(runtime).read(definition);
}

bool gives_grammar(Runtime& runtime, const Definition& definition, const Atom& verb) {
  if (definition.package == runtime.names.top()) return true;
  const Atom& any_verb = runtime.atom("verb");
  return runtime.names.knows_as(definition.package, definition.function(), any_verb) ||
         runtime.names.knows_as(definition.package, verb, any_verb);
}

std::vector<const Definition*> typeable_definitions(Runtime& runtime, Atom& verb) {
  std::vector<const Definition*> definitions = runtime.table.reachable(verb);
  std::erase_if(definitions, [&](const Definition* one) { return !gives_grammar(runtime, *one, verb); });
  return definitions;
}

std::vector<Syntax> syntaxes_of(Runtime& runtime, Atom& verb) {
  std::vector<const Definition*> definitions = typeable_definitions(runtime, verb);
  std::ranges::sort(definitions, {}, &Definition::sequence);

  SyntaxReader reader(runtime);
  std::vector<Syntax> syntaxes;
  std::map<std::vector<std::pair<Slot::Role, Atom*>>, std::size_t> places;
  for (const Definition* definition : definitions) {
    const std::optional<Syntax> syntax = reader.read(*definition);
    if (!syntax) continue;
    std::vector<std::pair<Slot::Role, Atom*>> key;
    for (const Slot& slot : *syntax)
      key.emplace_back(slot.role, slot.role < Slot::Role::number ? slot.kind : nullptr);
    const auto [place, is_new] = places.try_emplace(std::move(key), syntaxes.size());
    if (is_new) syntaxes.push_back(*syntax);
    for (std::size_t i = 0; i < syntax->size(); ++i) {
      Slot& known = syntaxes[place->second][i];
      if (known.role == Slot::Role::noun) known.kind = reader.covering(*known.kind, *(*syntax)[i].kind);
    }
  }
  return syntaxes;
}

std::size_t steps_to_read_syntaxes(Runtime& runtime, Atom& verb) {
  constexpr std::size_t steps_a_definition = 80;
  return steps_a_definition * (2 + runtime.table.reachable(verb).size());
}

std::vector<Value> usage_of(Runtime& runtime, Atom& verb) {
  const std::vector<Value> words = words_of(runtime, &verb);
  if (words.empty()) return {};
  const std::vector<Syntax> syntaxes = syntaxes_of(runtime, verb);
  runtime.budget.spend(steps_to_read_syntaxes(runtime, verb) + syntaxes.size() * syntaxes.size());

  // Beside "go <direction>", "go north" says nothing new.
  const auto is_within = [&](const Slot& narrow, const Slot& wide) {
    if (narrow.role != wide.role) return false;
    if (narrow.role == Slot::Role::word) return runtime.hierarchy.ancestry(*narrow.kind).contains(wide.kind);
    return narrow.role != Slot::Role::preposition || narrow.kind == wide.kind;
  };
  std::vector<Value> lines;
  for (const Syntax& syntax : syntaxes) {
    const auto covers_it = [&](const Syntax& other) {
      return &other != &syntax && std::ranges::equal(syntax, other, is_within);
    };
    if (std::ranges::any_of(syntaxes, covers_it)) continue;
    std::string line = words.front().as_string();
    for (const Slot& slot : syntax) line += " " + usage_of_slot(runtime, slot);
    runtime.budget.allocate(line.size());
    lines.emplace_back(std::move(line));
  }
  return lines;
}

}  // namespace ilk
