#include "world/store/spelling.hpp"

#include "functions/link/json_data.hpp"
#include "functions/syntax/lexer.hpp"
#include "functions/text/style.hpp"
#include "functions/text/unicode.hpp"
#include "functions/value/show.hpp"

namespace ilk {

void add_entry(JsonOut& object, std::string key, JsonOut value) {
  if (object.is_null()) object = JsonOut::object();
  object.get_ref<JsonOut::object_t&>().emplace_back(std::move(key), std::move(value));
}

void add_unless_empty(JsonOut& object, std::string key, JsonOut part) {
  if (!part.empty()) add_entry(object, std::move(key), std::move(part));
}

JsonOut json_code(std::string_view source) {
  JsonOut lines;
  for (std::size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
    end = source.find('\n', start);
    const std::string_view line = source.substr(start, end - start);
    lines.push_back(line.substr(0, line.find('\r')));
  }
  return {{"code", lines.size() == 1 ? lines.front() : lines}};
}

Spelling::Spelling(Runtime& runtime) : runtime_(runtime) {
  for (const Atom& atom : runtime.hierarchy.atoms()) {
    if (atom.role == Atom::Role::entity) names_[atom.entity_number] = name(atom);
  }
  for (const Entity* entity : entities_of(runtime.shapes, *runtime.hierarchy.entity())) {
    const std::vector<Atom*>& kinds = runtime.shapes[entity->shape].kinds;
    add(entity->number, kinds.empty() ? "entity" : kinds.front()->name);
  }
}

std::string Spelling::unused(std::string name) const {
  while (!runtime_.names.meanings(name).empty() || by_alias_.contains(name)) name += '_';
  return name;
}

void Spelling::add(std::uint64_t number, std::string_view kind) {
  if (!names_.contains(number)) names_[number] = unused(fmt::format("{}_{}", kind, number));
}

bool Spelling::is_hidden(const Atom& atom) const {
  return atom.role > Atom::Role::key && runtime_.names.find(atom.name, runtime_.names.top()) != &atom;
}

const std::string& Spelling::name(const Atom& atom) {
  if (!is_hidden(atom)) return atom.name;
  const auto [alias, is_new] = aliases_.try_emplace(&atom);
  if (is_new) {
    const std::string wanted = fmt::format(
        "{}_{}", to_lower(runtime_.names.packages()[*runtime_.names.owner(atom)].name), atom.name);
    alias->second = unused(is_name(wanted) ? wanted : "hidden_" + atom.name);
    by_alias_[alias->second] = &atom;
  }
  return alias->second;
}

JsonOut Spelling::parents(std::span<Atom* const> kinds, std::vector<Atom*> aspects) {
  std::ranges::sort(aspects, {}, &Atom::name);
  aspects.insert(aspects.begin(), kinds.begin(), kinds.end());
  JsonOut names = JsonOut::array();
  for (const Atom* atom : aspects) names.push_back(name(*atom));
  return names.size() == 1 ? names.front() : names;
}

std::string Spelling::pattern(std::vector<Term> terms, const Code* code) const {
  // A copy of the pattern, in which an atom with the right name stands for each entity.
  std::deque<Atom> stand_ins;
  for (Term& term : terms) {
    if (!term.is_entity()) continue;
    const auto name = names_.find(term.number);
    if (name == names_.end()) return {};
    term.to = &stand_ins.emplace_back(Atom{.name = name->second});
    term.number = 0;
  }
  Definition shown{.terms = terms};
  if (code != nullptr) shown.body = {std::make_shared<Code>(Code{.parameters = code->parameters}), 0};
  return shown.pattern_text(true);
}

std::string Spelling::tuple(const Atom& function, Args arguments) {
  std::string text = "<" + name(function);
  for (const Value& argument : arguments) text.append(" ").append(source(argument));
  return text + ">";
}

// A destroyed entity with no name is written by its number, since it may still be the key of an entry.
std::string Spelling::source(const Value& value) {
  return to_source(
      value,
      [this](const Value& reference) {
        if (reference.is_atom()) return name(*reference.as_atom());
        const auto known = names_.find(reference.number());
        return known != names_.end() ? known->second : fmt::format("#{}", reference.number());
      },
      name_of_piece);
}

JsonOut Spelling::value(const Value& value, const Type& type) {
  std::optional<JsonOut> json = data(value, type, takes_names(type));
  return json ? std::move(*json) : json_code(source(value));
}

std::optional<JsonOut> Spelling::data(const Value& value, const Type& type, bool takes_names) {
  switch (value.tag()) {
    case Tag::nil: return JsonOut();
    case Tag::no:
    case Tag::yes: return JsonOut(value.is_true());
    case Tag::integer: return JsonOut(value.as_int());
    case Tag::real: return JsonOut(value.as_real());
    case Tag::atom:
    case Tag::entity: return takes_names ? std::optional(JsonOut(source(value))) : std::nullopt;
    case Tag::text:
      if (takes_names || value.as_string().find(style_lead) != std::string::npos) return std::nullopt;
      return JsonOut(value.as_string());
    case Tag::list: {
      JsonOut items = JsonOut::array();
      for (const Value& item : value.as_list()) {
        std::optional<JsonOut> json = data(item, type.element(), takes_names && !type.brackets.empty());
        if (!json) return std::nullopt;
        items.push_back(std::move(*json));
      }
      return std::optional<JsonOut>(std::in_place, std::move(items));
    }
    default: return std::nullopt;
  }
}

}  // namespace ilk
