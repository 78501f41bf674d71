#include "server/console/history_requests.hpp"

#include "functions/text/pieces.hpp"
#include "functions/text/unicode.hpp"
#include "functions/value/show.hpp"
#include "world/history/written.hpp"

namespace ilk {
namespace {

using history::Topic;

// Takes "WORD LAST" off the end, and gives LAST; or nothing, if it does not end so.
std::string_view take_ending(std::string_view& text, std::string_view word) {
  std::string_view rest = text;
  const auto take_last = [&] {
    const std::string_view last = rest.substr(rest.find_last_of(" \t") + 1);
    rest = trim(rest.substr(0, rest.size() - last.size()));
    return last;
  };
  const std::string_view last = take_last();
  if (to_lower(take_last()) != word) return {};
  text = rest;
  return last;
}

// Takes ".f" off the end.
std::string take_field(std::string_view& text) {
  const std::size_t dot = text.rfind('.');
  std::string name = dot != std::string_view::npos && dot > 0 ? to_lower(text.substr(dot + 1)) : "";
  if (names_in(name) != std::vector{name}) return {};
  text = text.substr(0, dot);
  return name;
}

struct Things {
  std::vector<std::uint64_t> entities;
  std::vector<const Atom*> atoms;
};

// Code cannot name a destroyed entity, but its number or its declared name will do here.
Things things_named(std::string_view expression, EntryRunner& entries, const World& world) {
  const Runtime& runtime = world.runtime;
  const std::string name = to_lower(expression);
  if (const std::uint64_t number = names_in(name) == std::vector{name} ? number_in(name) : 0) {
    if (number >= runtime.entities.next_number()) refuse("there has never been an entity {}", name);
    return {{number}};
  }
  const Atom* named =
      entries.variables.contains(name) ? nullptr : runtime.names.find(name, runtime.names.top());
  if (named != nullptr && named->role == Atom::Role::entity) return {{named->entity_number}};
  if (named == nullptr && !entries.variables.contains(name) && world.host.character(expression))
    refuse("`{0}` is a player's name; write character(\"{0}\")", expression);

  Things things;
  const Outcome outcome = entries.inspect_value(expression, [&](const Value& value) {
    for (const Value& one : value.is_list() ? Args(value.as_list().items()) : Args(&value, 1)) {
      if (!one.is_reference()) refuse("`{}` gives {}, where an entity is needed", expression, describe(one));
      one.is_atom() ? things.atoms.push_back(one.as_atom()) : things.entities.push_back(one.number());
    }
  });
  if (!outcome) throw Error(outcome.summary());
  if (things.entities.empty() && things.atoms.empty()) refuse("`{}` gives an empty list", expression);
  return things;
}

void add_topics_of(std::vector<Topic>& topics, const Atom& atom, std::span<const std::uint64_t> entities,
                   Symbols& symbols) {
  symbols.of(atom);
  for (std::uint64_t symbol = 0; symbol < symbols.size(); ++symbol) {
    if (&symbols.atom(symbol) != &atom) continue;
    for (const std::uint64_t entity : entities) topics.push_back(history::topic_of_symbol(symbol, entity));
  }
}

std::vector<Topic> topics_of(std::string_view text, EntryRunner& entries, const history::Legend& legend) {
  using history::Side;
  const Names& names = legend.world.runtime.names;
  const std::string field = take_field(text);
  const Things things = things_named(text, entries, legend.world);
  std::vector<Topic> topics;
  if (field.empty() || field == "location" || field == "contents") {
    const Side side = field.empty() ? Side::any : field == "location" ? Side::location : Side::contents;
    for (const std::uint64_t entity : things.entities)
      topics.push_back(history::topic_of_entity(entity, side));
  } else {
    const std::vector<Atom*> meanings = names.meanings(field);
    if (meanings.empty()) refuse("there is no field `{}`{}", field, names.hint(field, Atom::Role::function));
    for (const Atom* function : meanings) add_topics_of(topics, *function, things.entities, legend.symbols);
  }
  for (const Atom* atom : things.atoms) {
    if (!field.empty()) refuse("`{0}` is no entity; try `history {0}` or `history {1}`", atom->name, field);
    add_topics_of(topics, *atom, std::array{std::uint64_t{0}}, legend.symbols);
  }
  return topics;
}

}  // namespace

history::Query read_history_query(std::string_view text, EntryRunner& entries,
                                  const history::Legend& legend) {
  history::Query query;
  if (const std::string_view when = take_ending(text, "before"); !when.empty()) {
    query.until = history::read_when(when, history::time_now());
    if (query.until.time == history::Time::max() && query.until.number > 0) --query.until.number;
  }
  std::string_view name = text;
  if (to_lower(take_first_word(name)) == "by") {
    if (name.empty()) refuse("`history by` needs an account's name, `console` or `clock`");
    Host& host = legend.world.host;
    const std::optional<std::uint64_t> character = host.character(name);
    query.author = history::topic_of_author(character ? host.name_of(*character) : std::string(name));
  } else if (!text.empty()) {
    query.topics = topics_of(text, entries, legend);
  }
  return query;
}

std::uint64_t read_undo_request(std::string_view text) {
  if (text.empty() || text.find_first_not_of("0123456789") != std::string_view::npos)
    refuse("`undo` needs the number of a change, which `history` shows");
  return history::read_when(text, {}).number;
}

RestoreRequest read_restore_request(std::string_view text, EntryRunner& entries, const World& world) {
  const std::string_view when = take_ending(text, "to");
  if (when.empty() || text.empty())
    refuse(R"(expected `restore X to WHEN`, as in: restore character("ann") to 2h)");
  const Things things = things_named(text, entries, world);
  if (!things.atoms.empty())
    refuse("`{0}` is no entity; `all({0})` gives those of a kind", things.atoms.front()->name);
  return {things.entities, history::read_when(when, history::time_now())};
}

}  // namespace ilk
