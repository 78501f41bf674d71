#include "world/commands/offers.hpp"

#include <unordered_set>

#include "functions/text/unicode.hpp"
#include "functions/value/show.hpp"
#include "world/commands/english.hpp"

namespace ilk {

Value call_if_defined(Runtime& runtime, std::string_view name, Args arguments) {
  Atom* function = runtime.hierarchy.find(name);
  if (function == nullptr || function->role != Atom::Role::function) return {};
  return runtime.vm.call_or_nil(runtime.table.dispatcher(*function, arguments.size()), arguments);
}

Value things_on_offer(Runtime& runtime, const Value& actor) {
  Value offers = call_if_defined(runtime, "things_on_offer", {&actor, 1});
  if (offers.is_nil()) return std::vector<Value>();
  const auto has_id = [](const Value& offer) {
    const Value* id = offer.is_map() ? offer.as_map().find("id") : nullptr;
    return id != nullptr && (id->is_entity() || id->is_atom());
  };
  if (!offers.is_list() || !std::ranges::all_of(offers.as_list(), has_id))
    refuse("`things_on_offer` must give a list of maps, each with a thing as \"id\", not {}",
           describe(offers));
  return offers;
}

Offers::Offers(Commands& commands, Value actor)
    : runtime_(commands.runtime_),
      actor_(std::move(actor)),
      vocabulary_(commands.vocabulary()),
      speaker_{runtime_, commands.places_, *vocabulary_, actor_, no_conversation_, &scopes_} {}

bool Offers::is_evident(const Atom& atom) {
  if (const auto known = evident_.find(&atom); known != evident_.end()) return known->second;
  const Value subject = &atom;
  const auto is = [&](std::string_view kind) { return is_a(runtime_.shapes, subject, &runtime_.atom(kind)); };
  const auto by_rule = [&] {
    // A magic word is a secret until someone tells it.
    if (is("word")) return is("verb") || is("preposition");
    if (!words_of(runtime_, subject).empty()) return true;
    const PackageId package = runtime_.names.origin(atom).package;
    return package != runtime_.names.top() && !atom.name.starts_with('_');
  };
  const Value said = call_if_defined(runtime_, "is_evident", std::array{actor_, subject});
  return evident_[&atom] =
             (said.is_nil() ? by_rule() : said.is_true()) && (!is("verb") || speaker_.knows(atom));
}

// An abstract kind, such as a package's `_latch`, shows through an evident kind below it. An aspect does not.
bool Offers::is_evident_of(const Atom& atom, const Value& thing) {
  const bool is_disguised = !known_as(thing).is_nil();
  if (is_disguised && runtime_.names.origin(atom).package == runtime_.names.top()) return false;
  if (is_evident(atom)) return true;
  const auto shows_it = [&](Atom* kind) {
    return !kind->is_aspect() && runtime_.hierarchy.ancestry(*kind).contains(&atom) && is_evident(*kind);
  };
  return !atom.is_aspect() && std::ranges::any_of(ancestry_of(runtime_.shapes, thing).order(), shows_it);
}

const std::vector<Value>& Offers::things() {
  if (things_) return *things_;
  const Value offers = things_on_offer(runtime_, actor_);
  things_.emplace();
  for (const Value& offer : offers.as_list()) things_->push_back(*offer.as_map().find("id"));
  return *things_;
}

const std::vector<Value>& Offers::things_for(const Atom& verb) {
  const auto [entry, is_new] = things_by_verb_.try_emplace(&verb);
  if (!is_new) return entry->second;
  const Value scope = scopes_.things(speaker_, verb);
  runtime_.budget.spend(scope.as_list().size() * 4);
  const std::unordered_set<Value, ValueHash> in_scope(scope.as_list().begin(), scope.as_list().end());
  std::ranges::copy_if(things(), std::back_inserter(entry->second),
                       [&](const Value& thing) { return in_scope.contains(thing); });
  return entry->second;
}

Offers::Definitions Offers::definitions_of(const Form& form) const {
  Syntax slots = form.slots;
  std::erase_if(slots, [](const Slot& slot) { return slot.role == Slot::Role::particle; });
  const auto is_typed_alike = [](const Slot& a, const Slot& b) {
    return a.role == b.role && (a.role >= Slot::Role::number || a.kind == b.kind);
  };
  Definitions definitions = typeable_definitions(runtime_, *form.verb);
  runtime_.budget.spend(definitions.size() * 20);
  std::erase_if(definitions, [&](const Definition* definition) {
    if (definition->arity != slots.size() || definition->is_dropped) return true;
    const std::optional<Syntax> syntax = syntax_of(runtime_, *definition);
    return !syntax || !std::ranges::equal(*syntax, slots, is_typed_alike);
  });
  return definitions;
}

Offers::Definitions Offers::taking(const Definitions& definitions, std::size_t position, const Value& thing) {
  const auto holds = [&](const Term& term) {
    return term.position != position + 1 ||
           (runtime_.table.holds(term, thing) && (term.is_entity() || is_evident_of(*term.atom(), thing)));
  };
  runtime_.budget.spend(definitions.size());
  Definitions kept;
  for (const Definition* definition : definitions) {
    if (std::ranges::all_of(definition->terms, holds)) kept.push_back(definition);
  }
  return kept;
}

bool Offers::is_in_all(const Atom& verb, const Value& thing) {
  return ask_plainly("in_all", std::array{Value(&verb), thing}).is_true();
}

bool Offers::is_preferred(const Atom& verb, const Value& thing) {
  return ask_plainly("parser_prefers", std::array{Value(&verb), thing}).is_true();
}

bool Offers::has_own_rule(const Atom& verb, const Value& thing) {
  const std::array<Value, 2> arguments{&verb, thing};
  const Definitions chain = plain_chain(runtime_.function("in_all", 2), arguments);
  const auto names_a_verb = [&](const Term& term) {
    return term.position == 1 && term.atom() != &runtime_.atom("any");
  };
  return !is_end(chain.data()) && std::ranges::any_of(chain.front()->terms, names_a_verb);
}

Value Offers::ask_plainly(std::string_view function, Args arguments) {
  const Journal::Mark mark = runtime_.journal.begin();
  for (const Value& thing : arguments) {
    if (!thing.is_entity()) continue;
    Shape* plain = &runtime_.shapes[thing.shape()];
    for (Atom* aspect : std::vector(plain->attached)) {
      if (!is_evident(*aspect)) plain = &runtime_.shapes.without(*plain, *aspect);
    }
    if (plain->id != thing.shape()) runtime_.lifecycle.reshape(*thing.as_entity(), *plain);
  }
  Dispatcher& dispatcher = runtime_.function(function, arguments.size());
  const Definitions chain = plain_chain(dispatcher, arguments);
  Value answer = is_end(chain.data()) ? Value() : runtime_.vm.call_chain(dispatcher, chain.data(), arguments);
  runtime_.journal.undo_to(mark);
  return answer;
}

// An aspect of a kind cannot be taken off, so the definitions that ask for one are passed over.
Offers::Definitions Offers::plain_chain(Dispatcher& function, Args arguments) {
  const auto is_plain = [&](const Term& term) {
    const Value argument = term.position > 0 ? arguments[term.position - 1] : Value();
    return !argument.is_entity() || term.is_entity() || is_evident_of(*term.atom(), argument);
  };
  RankedDefinitions room;
  Definitions chain;
  Chain at = runtime_.resolver.rank(function, arguments, room);
  for (; !is_end(at); ++at) {
    if (std::ranges::all_of((*at)->terms, is_plain)) chain.push_back(*at);
  }
  chain.push_back(*at);
  return chain;
}

Value Offers::known_as(const Value& thing) {
  return runtime_.vm.call_or_nil(runtime_.function("parser_name", 1), {&thing, 1});
}

std::string Offers::noun_for(const Value& thing) {
  const Value disguise = known_as(thing);
  std::string name = sanitize(runtime_.text_of(disguise.is_nil() ? thing : disguise).as_string());
  if (thing.is_atom()) std::ranges::replace(name, '_', ' ');
  const std::size_t gap = name.find(' ');
  if (gap != std::string::npos && english::is_article(fold(name.substr(0, gap)))) name.erase(0, gap + 1);
  return name;
}

std::string Offers::word_for(const Atom& word) const {
  const std::vector<Value> words = words_of(runtime_, &word);
  return words.empty() ? "" : sanitize(words.front().as_string());
}

}  // namespace ilk
