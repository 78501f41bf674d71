#include "world/commands/menu.hpp"

#include <set>

#include "functions/text/unicode.hpp"
#include "functions/value/show.hpp"
#include "world/commands/reader.hpp"

namespace ilk {
namespace {

constexpr std::size_t max_menu_choices = 16;
// How far down a list of things alike an ordinal is looked for.
constexpr int max_menu_ordinal = 12;

// How narrow a pattern is, where `thing` has 2 and `item` 3.
constexpr double narrowness_of_aspect = 4;
constexpr double narrowness_of_entity = 6;
constexpr double cost_of_second_part = 0.75;

struct MenuItem {
  const Atom* verb = nullptr;
  std::string label;
  bool is_likely = true;
  bool is_whole = true;  // one tap does it
  double weight = 0;
  std::pair<const char*, Value> action;  // "command", "choices" or "start"
};

class MenuMaker {
 public:
  MenuMaker(Offers& offers, Value thing)
      : offers_(offers), runtime_(offers.speaker().runtime), thing_(std::move(thing)) {}

  Value make() {
    for (const auto& [opening, forms] : offers_.speaker().vocabulary.openings()) {
      for (const Form& form : forms) {
        // In a great heap of things, a short menu is better than none.
        if (runtime_.budget.left().steps < runtime_.budget.limits.steps / 2) break;
        if (is_usual(opening, form)) thing_.is_nil() ? add_plain(form) : add_about_thing(form);
      }
    }
    // Beside "look", "look at" and "look in" say nothing new, unless they are for fewer things.
    const auto is_needless = [&](const MenuItem& item) {
      return std::ranges::any_of(items_, [&](const MenuItem& other) {
        return other.verb == item.verb && other.is_whole && (item.is_whole || thing_.is_nil()) &&
               other.weight >= item.weight && other.label.size() < item.label.size();
      });
    };
    std::ranges::stable_sort(items_, {},
                             [](const MenuItem& item) { return std::pair(!item.is_likely, -item.weight); });
    std::set<std::string> labels;
    std::vector<Value> menu;
    for (const MenuItem& item : items_) {
      if (is_needless(item) || !labels.insert(item.label).second) continue;
      Map entry;
      entry.set("label", item.label);
      entry.set(item.action.first, item.action.second);
      entry.set("likely", item.is_likely);
      menu.emplace_back(std::move(entry));
    }
    return menu;
  }

 private:
  using Arguments = std::vector<Value>;

  // The verb's first wording, with all its words together.
  bool is_usual(std::string_view opening, const Form& form) {
    if (form.bare_word != nullptr || !offers_.is_evident(*form.verb)) return false;
    std::vector<std::string> words{std::string(opening)};
    for (const Slot& slot : form.slots) {
      if (slot.role != Slot::Role::particle) break;
      words.push_back(slot.particle);
    }
    return words == folded_words(offers_.word_for(*form.verb)) &&
           form.slots.size() + 1 == words.size() + form.function->arity;
  }

  static std::span<const Slot> slots_of(const Form& form) {
    return std::span(form.slots).last(form.function->arity);
  }

  // The verb with the prepositions that come first, and how many of those there are.
  std::pair<std::string, std::size_t> head_of(const Form& form) {
    std::pair<std::string, std::size_t> head{offers_.word_for(*form.verb), 0};
    for (const Slot& slot : slots_of(form)) {
      if (slot.role != Slot::Role::preposition) break;
      head = {head.first + ' ' + offers_.word_for(*slot.kind), head.second + 1};
    }
    return head;
  }

  void add_plain(const Form& form) {
    const auto [head, count] = head_of(form);
    const auto rest = slots_of(form).subspan(count);
    if (!rest.empty() && (rest.size() > 1 || rest.front().role != Slot::Role::text)) return;
    const Value verb = form.verb;
    MenuItem item{.verb = form.verb, .label = head, .is_whole = rest.empty()};
    // One that must be typed in full, such as `quit`, should not lie under a thumb.
    item.is_likely = runtime_.vm.call_or_nil(runtime_.function("may_abbreviate", 1), {&verb, 1}).is_true();
    item.weight = added_weight({&verb, 1});
    item.action = {item.is_whole ? "command" : "start", item.is_whole ? head : head + ' '};
    items_.push_back(std::move(item));
  }

  // The thing is the first part. What follows may be a preposition, and then one more part.
  void add_about_thing(const Form& form) {
    const auto [head, position] = head_of(form);
    auto rest = slots_of(form).subspan(position);
    if (rest.empty() || rest.front().role != Slot::Role::noun) return;
    const Offers::Definitions definitions = offers_.taking(offers_.definitions_of(form), position, thing_);
    if (definitions.empty() || std::ranges::count(offers_.things_for(*form.verb), thing_) == 0) return;

    MenuItem item{.verb = form.verb, .label = head, .is_whole = rest.size() == 1};
    std::string joint;
    for (rest = rest.subspan(1); !rest.empty() && rest.front().role == Slot::Role::preposition;
         rest = rest.subspan(1)) {
      joint += ' ' + offers_.word_for(*rest.front().kind);
    }
    item.label += joint;
    item.is_whole = rest.empty();
    const double added = added_weight(std::array{Value(form.verb), thing_});
    item.is_likely = added > 0 ? offers_.is_in_all(*form.verb, thing_)
                               : says_something_of_thing(form, definitions, position) &&
                                     offers_.is_likely(*form.verb, thing_);
    item.weight = least_narrowness(definitions, position) + added - (item.is_whole ? 0 : cost_of_second_part);
    if (item.is_whole) {
      const std::string command = spell(form, head, joint, {});
      if (command.empty()) return;
      item.action = {"command", command};
    } else if (rest.size() == 1 && rest.front().role == Slot::Role::noun) {
      // "give Grim the pie" is found from the pie.
      if (joint.empty()) return;
      add_with_holder(form, head, joint, item.weight);
      const std::vector<Value> choices = choices_for(form, definitions, head, joint);
      if (choices.empty()) return;
      item.action = {"choices", choices};
    } else {
      item.action = {"start", head + ' ' + offers_.noun_for(thing_) + joint + ' '};
    }
    items_.push_back(std::move(item));
  }

  // A pattern that would take both the actor and the room is for anything, and most likely only refuses.
  bool says_something_of_thing(const Form& form, const Offers::Definitions& definitions,
                               std::size_t position) {
    const Speaker& speaker = offers_.speaker();
    const Value place = speaker.places.location(*speaker.actor.as_entity());
    return place.is_nil() || offers_.has_own_rule(*form.verb, thing_) ||
           offers_.taking(offers_.taking(definitions, position, speaker.actor), position, place).empty();
  }

  double added_weight(Args arguments) {
    const Value weight = call_if_defined(runtime_, "menu_weight", arguments);
    return weight.is_number() ? weight.as_real() : 0;
  }

  // By the widest definition that takes it, so that a special case never shows in the order.
  double least_narrowness(const Offers::Definitions& definitions, std::size_t position) {
    double least = narrowness_of_entity;
    for (const Definition* definition : definitions) {
      double narrowness = 0;
      for (const Term& term : definition->terms) {
        if (term.position == position + 1) narrowness = std::max(narrowness, narrowness_of(term));
      }
      least = std::min(least, narrowness);
    }
    return least;
  }

  double narrowness_of(const Term& term) {
    if (term.is_entity()) return narrowness_of_entity;
    if (term.atom()->is_aspect()) return narrowness_of_aspect;
    return static_cast<double>(
        std::ranges::count(runtime_.hierarchy.ancestry(*term.atom()).order(), false, &Atom::is_aspect));
  }

  [[nodiscard]] Value holder() const {
    return thing_.is_entity() ? offers_.speaker().places.location(*thing_.as_entity()) : nullptr;
  }

  // What `in_all` says of the whole command, or nil.
  Value in_all_with(const Form& form, const Value& other) {
    Arguments whole{form.verb};
    for (const Slot& slot : slots_of(form)) whole.push_back(slot.is_anchor() ? Value(slot.kind) : thing_);
    whole.back() = other;
    return offers_.ask_plainly("in_all", whole);
  }

  // For what is in a box, "take" means "take it from the box", and leaves nothing to choose.
  void add_with_holder(const Form& form, const std::string& head, const std::string& joint, double weight) {
    if (std::ranges::count(offers_.things(), holder()) == 0 || !in_all_with(form, holder()).is_true()) return;
    const std::string command = spell(form, head, joint, holder());
    if (!command.empty())
      items_.push_back(
          {form.verb, head, offers_.is_preferred(*form.verb, thing_), true, weight, {"command", command}});
  }

  std::vector<Value> choices_for(const Form& form, const Offers::Definitions& definitions,
                                 const std::string& head, const std::string& joint) {
    std::vector<Value> choices;
    std::set<std::string> labels;
    for (const Value& other : offers_.things_for(*form.verb)) {
      if (choices.size() == max_menu_choices) break;
      if (other == thing_ || other == holder() ||
          offers_.taking(definitions, form.function->arity - 1, other).empty() ||
          in_all_with(form, other) == Value(false)) {
        continue;
      }
      const std::string label = offers_.noun_for(other);
      const std::string command = labels.insert(label).second ? spell(form, head, joint, other) : "";
      if (command.empty()) continue;
      Map choice;
      choice.set("label", label);
      choice.set("command", command);
      choices.emplace_back(std::move(choice));
    }
    return choices;
  }

  // A line that the parser reads as this verb with these things, or nothing. Whichever noun is in doubt, or
  // is taken for another thing, gets the next ordinal.
  std::string spell(const Form& form, const std::string& head, const std::string& joint, const Value& other) {
    const std::array<Value, 2> wanted{thing_, other};
    for (std::array<int, 2> ordinals{}; std::ranges::max(ordinals) <= max_menu_ordinal;) {
      const auto noun = [&](std::size_t i) {
        return (ordinals.at(i) == 0 ? " " : ' ' + std::to_string(ordinals.at(i)) + '.') +
               offers_.noun_for(wanted.at(i));
      };
      const std::string start = fmt::format("{}{}{}", head, noun(0), joint);
      std::string line = other.is_nil() ? start : start + noun(1);
      Words words(line);
      CommandReader reader(offers_.speaker(), words, 0);
      if (!words.has(0) || !reader.find_verb()) return {};
      const Reading reading = reader.read(false);
      if (const Refusal* refusal = std::get_if<Refusal>(&reading)) {
        if (!refusal->question || refusal->question->choices.empty()) return {};
        ++ordinals.at(refusal->question->word < folded_words(start).size() ? 0 : 1);
        continue;
      }
      const auto& command = std::get<Command>(reading);
      const std::size_t count = other.is_nil() ? 1 : 2;
      if (command.form->verb != form.verb || command.phrases.size() != count ||
          (reader.next() && words.has(*reader.next())))
        return {};
      std::size_t right = 0;
      while (right < count && command.phrases[right].things == Arguments{wanted.at(right)}) ++right;
      if (right == count) return line;
      ++ordinals.at(right);
    }
    return {};
  }

  Offers& offers_;
  Runtime& runtime_;
  const Value thing_;
  std::vector<MenuItem> items_;
};

}  // namespace

Value menu_for(Offers& offers, const Value& id) {
  if (id.is_nil()) return MenuMaker(offers, {}).make();
  for (const Value& thing : offers.things()) {
    if (id == (thing.is_entity() ? Value(thing.number()) : Value(to_source(thing))))
      return MenuMaker(offers, thing).make();
  }
  return std::vector<Value>();
}

}  // namespace ilk
