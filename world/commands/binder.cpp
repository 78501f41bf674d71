#include "world/commands/binder.hpp"

#include <unordered_set>

namespace ilk {

Binder::Binder(Runtime& runtime, const Words& words, const Form& form, std::span<const Part> parts)
    : runtime_(runtime), words_(words), form_(form), parts_(parts) {
  for (const Part& part : parts) {
    std::vector<Value>& possible = possible_.emplace_back();
    if (part.phrase == nullptr) {
      possible.push_back(part.value);
      continue;
    }
    std::unordered_set<const Fits*> seen;
    for (const Noun& noun : part.phrase->nouns) {
      if (!seen.insert(noun.fits).second) continue;
      runtime_.budget.allocate(noun.fits->size() * sizeof(Value));
      for (const Fit& fit : *noun.fits) possible.push_back(fit.thing->value);
    }
  }
  gather_definitions();
}

// Those that name an entity are found from the entity, so a world may have any number of them.
void Binder::gather_definitions() {
  const Ancestry& verbs = runtime_.hierarchy.ancestry(*form_.verb);
  const auto consider = [&](const Definition* definition) {
    const auto holds = [&](const Term& term) { return term.position > 0 || verbs.contains(term.atom()); };
    runtime_.budget.spend(1);
    if (definition->arity == form_.function->arity && !definition->is_dropped &&
        std::ranges::all_of(definition->terms, holds) &&
        (!form_.has_untypeable || gives_grammar(runtime_, *definition, *form_.verb)))
      definitions_.push_back(definition);
  };
  for (const Atom* verb : verbs.order()) {
    const Function* function = runtime_.table.find(*verb);
    if (function == nullptr) continue;
    for (const auto& definition : function->shared) consider(definition.get());
  }
  form_.function->prepare();
  if (!form_.function->has_personal_definitions()) return;
  if (parts_.size() < form_.function->arity) {
    std::ranges::for_each(runtime_.table.reachable(*form_.verb), consider);
    return;
  }
  for (const std::vector<Value>& possible : possible_) {
    for (const Value& value : possible) {
      if (!value.is_entity()) continue;
      for (const auto& personal : runtime_.table.personal(*value.as_entity())) consider(personal.definition);
      for (const auto& borrowed : runtime_.table.borrowed(value)) consider(borrowed.definition);
    }
  }
}

bool Binder::admits(const Definition& definition, std::size_t position, const Value& value) const {
  runtime_.budget.spend(1);
  return std::ranges::all_of(definition.terms, [&](const Term& term) {
    return term.position != position + 1 || runtime_.table.holds(term, value);
  });
}

bool Binder::admits_any(const Definition& definition, std::size_t position) const {
  return std::ranges::any_of(possible_[position],
                             [&](const Value& value) { return admits(definition, position, value); });
}

// "All" may well be nothing, and that is no fault of the other parts.
std::vector<const Definition*> Binder::left_open_for(std::size_t position) const {
  std::vector<const Definition*> open = definitions_;
  for (const bool are_everything : {false, true}) {
    for (std::size_t other = 0; other < possible_.size(); ++other) {
      if (other == position || possible_[other].empty() || parts_[other].is_everything() != are_everything)
        continue;
      const auto takes_it = [&](const Definition* definition) { return admits_any(*definition, other); };
      if (are_everything && std::ranges::none_of(open, takes_it)) continue;
      std::erase_if(open, std::not_fn(takes_it));
    }
  }
  return open;
}

bool Binder::is_ever_admitted(std::size_t position) const {
  return std::ranges::any_of(definitions_,
                             [&](const Definition* definition) { return admits_any(*definition, position); });
}

// The first noun phrase; but of two side by side, as in "give Grim the pie", the second.
std::size_t Binder::direct_object() const {
  std::size_t position = 0;
  while (position < parts_.size() && parts_[position].phrase == nullptr) ++position;
  return position + 1 < parts_.size() && parts_[position + 1].phrase != nullptr ? position + 1 : position;
}

bool Binder::is_in_all(std::size_t position, const Value& thing) {
  for (std::size_t other = 0; other < possible_.size(); ++other) {
    if (other != position && possible_[other].size() == 1 && possible_[other].front() == thing) return false;
  }
  std::vector<Value> arguments{form_.verb};
  if (parts_.size() > 1 && parts_.size() < max_arity) {
    for (std::size_t i = 0; i < parts_.size(); ++i)
      arguments.push_back(i == position ? thing : possible_[i].empty() ? Value() : possible_[i].front());
    Dispatcher& with_others = runtime_.function("in_all", arguments.size());
    if (runtime_.resolver.applies(with_others, arguments)) {
      has_asked_about_others_ = true;
      return runtime_.vm.call(with_others, arguments).is_true();
    }
    arguments.resize(1);
  }
  arguments.push_back(thing);
  return runtime_.vm.call_or_nil(runtime_.function("in_all", 2), arguments).is_true();
}

Selection Binder::select_at(std::size_t position, Criteria criteria) {
  const std::vector<const Definition*> open = left_open_for(position);
  criteria.applies = [&](const Value& thing) {
    return std::ranges::any_of(
        open, [&](const Definition* definition) { return admits(*definition, position, thing); });
  };
  criteria.in_all = [&](const Value& thing) { return is_in_all(position, thing); };
  criteria.is_at_hand = [&, &is_at_hand = runtime_.function("parser_prefers", 2)](const Value& thing) {
    const std::array<Value, 2> arguments{form_.verb, thing};
    return runtime_.vm.call_or_nil(is_at_hand, arguments).is_true();
  };
  criteria.is_direct_object = position == direct_object();
  Selection selection = select_things(*parts_[position].phrase, criteria, runtime_.budget);
  if (selection.result <= Selection::Result::ambiguous) possible_[position] = selection.things;
  if (selection.result == Selection::Result::nothing && open.empty())
    selection.result = Selection::Result::unfit;
  return selection;
}

// The direct object is chosen last, since "all" in "take all from box" depends on the box. Its question is
// still asked first.
Reading Binder::bind(std::span<const Answer> answers, std::size_t verb_word) {
  const std::size_t direct = direct_object();
  if (direct == parts_.size() && left_open_for(direct).empty())
    return Refusal{
        .function = "parser_cannot", .arguments = {form_.verb, sentence()}, .has_understood = true};

  const Criteria criteria{.answers = answers, .verb_word = verb_word};
  std::optional<Refusal> question;
  for (std::size_t turn = 0; turn <= parts_.size(); ++turn) {
    const std::size_t position = turn < parts_.size() ? turn : direct;
    if (turn == direct || position == parts_.size() || parts_[position].phrase == nullptr) continue;
    const Selection selection = select_at(position, criteria);
    if (selection.result == Selection::Result::chosen || (question && has_asked_about_others_)) continue;
    if (selection.result != Selection::Result::ambiguous) return explain(position, selection, verb_word);
    if (!question || selection.noun->range.begin - verb_word < question->question->word)
      question = explain(position, selection, verb_word);
  }
  if (question) return std::move(*question);

  Command command{&form_};
  for (std::size_t position = 0; position < parts_.size(); ++position) {
    command.arguments.push_back(possible_[position].front());
    if (parts_[position].phrase != nullptr) command.phrases.push_back({position, possible_[position]});
  }
  return command;
}

std::vector<Value> Binder::sentence() const {
  std::vector<Value> sentence{form_.wording};
  for (std::size_t position = 0; position < parts_.size(); ++position) {
    const Part& part = parts_[position];
    std::vector<Value> things = possible_[position];
    if (part.phrase != nullptr && things.size() > 1) {
      Selection by_text = select_things(*part.phrase, {}, runtime_.budget);
      if (by_text.result == Selection::Result::chosen) things = std::move(by_text.things);
    }
    if (part.is_everything()) {
      sentence.emplace_back("everything");
    } else {
      const bool is_clear = part.phrase != nullptr && things.size() == 1;
      sentence.push_back(is_clear ? things.front() : Value(words_.quoted(part.range)));
    }
  }
  return sentence;
}

Refusal Binder::explain(std::size_t position, const Selection& selection, std::size_t verb_word) {
  const Noun& noun = *selection.noun;
  const std::vector<Value>& things = selection.things;
  const Value name = words_.quoted(noun.name.size() > 0 ? noun.name : noun.range);
  Refusal refusal{.arguments = {form_.verb}, .has_understood = true};
  const auto says = [&](std::string_view function, auto... arguments) {
    refusal.function = function;
    (refusal.arguments.emplace_back(std::move(arguments)), ...);
    return std::move(refusal);
  };
  switch (selection.result) {
    case Selection::Result::ambiguous:
      refusal.question =
          Question{.word = noun.range.begin - verb_word, .choices = things, .offered = selection.distinct};
      return says("parser_which", list_of(std::span(things).first(selection.distinct)));
    case Selection::Result::too_few: return says("parser_too_few", name, things);
    case Selection::Result::too_many: return Refusal{.function = "parser_too_much", .has_understood = true};
    case Selection::Result::gone: return says("parser_gone", Value("that"));
    case Selection::Result::nothing: {
      std::vector<Value> rest = sentence();
      rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(position) + 1);
      return says("parser_nothing", rest);
    }
    default: break;
  }
  // "You can't give the pie Grim" would not help.
  if (direct_object() == position + 1 && parts_[position].phrase != nullptr && !is_ever_admitted(position)) {
    refusal.has_understood = false;
    return says("parser_not_understood",
                Value(words_.quoted({parts_[position].range.begin, parts_[position + 1].range.end})));
  }
  if (!things.empty()) possible_[position] = things;
  const std::vector<Value> said = sentence();
  const auto first = std::ranges::find_if(parts_, [](const Part& part) { return part.phrase != nullptr; });
  if (const Value& meant = said[first - parts_.begin() + 1]; meant.is_reference()) refusal.it = {meant};
  return says("parser_cannot", said);
}

}  // namespace ilk
