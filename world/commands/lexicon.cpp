#include "world/commands/lexicon.hpp"

#include "functions/value/show.hpp"

namespace ilk {
namespace {

bool is_only_about(const Definition& definition, const Value& subject) {
  return !definition.is_default && definition.terms.size() == 2 && definition.terms[1].value() == subject;
}

std::string name_as_words(const Atom& atom) {
  std::string name = atom.name;
  std::ranges::replace(name, '_', ' ');
  return name;
}

}  // namespace

bool Lexicon::goes_by_its_name(const Atom& atom) const {
  return atom.role == Atom::Role::kind && runtime_.names.origin(atom).package != Names::built_in &&
         !atom.name.starts_with('_');
}

// A list of texts, or nil.
Value Lexicon::run(Chain definition, const Value& subject) {
  Value words = runtime_.vm.call_chain(words_, definition, {&subject, 1});
  if (words.is_nil()) return {};
  if (!words.is_list() || !std::ranges::all_of(words.as_list(), &Value::is_text))
    refuse("the `words` of {} must be a list of texts, not {}", brief(subject), describe(words));
  runtime_.budget.scan(words.weight());
  return words;
}

Lexicon::Own Lexicon::own(const Value& subject) {
  Own own;
  RankedDefinitions room;
  Chain chain = runtime_.resolver.rank(words_, {&subject, 1}, room);
  while (!is_end(chain) && !is_only_about(**chain, subject)) ++chain;
  if (!is_end(chain)) {
    own.is_computed = (*chain)->body.kind != Body::Kind::constant;
    const Value words = run(chain, subject);
    if (words.is_list()) own.texts = words.as_list().items();
  } else if (subject.is_atom() && goes_by_its_name(*subject.as_atom())) {
    own.texts.emplace_back(name_as_words(*subject.as_atom()));
  }
  return own;
}

bool Lexicon::is_typical(const Value& thing) {
  RankedDefinitions room;
  Chain chain = runtime_.resolver.rank(words_, {&thing, 1}, room);
  while ((*chain)->body.kind == Body::Kind::constant) ++chain;
  return thing.is_entity() && room.chain.empty() && is_end(chain);
}

void Lexicon::each_about(const Value& thing, const std::function<void(std::string_view)>& visit) {
  RankedDefinitions room;
  const Chain first = runtime_.resolver.rank(words_, {&thing, 1}, room);
  Chain end = first;
  for (; !is_end(end); ++end) {
    // Those with one pattern stand together, and the first covers the rest.
    if ((*end)->is_default || (end != first && end[-1]->has_pattern((*end)->terms))) continue;
    const Value words = run(end, thing);
    if (!words.is_list()) continue;
    for (const Value& word : words.as_list()) visit(word.as_string());
  }
  if (thing.is_nil()) return;
  for (const Atom* above : ancestry_of(runtime_.shapes, thing).order()) {
    const auto is_its_own = [&](const Definition* definition) { return is_only_about(*definition, above); };
    if (goes_by_its_name(*above) && std::none_of(first, end, is_its_own)) visit(name_as_words(*above));
  }
}

}  // namespace ilk
