#include "world/commands/commands.hpp"

#include "functions/builtins/language.hpp"
#include "world/commands/english.hpp"
#include "world/commands/turn.hpp"

namespace ilk {
namespace {

constexpr std::string_view parser_prelude =
#include "commands/prelude.ilk.inc"
    ;

void add_help_for_the_parsers_prelude(Library& library) {
  library.add(
      "in_all(verb, x)",
      "Whether `all` includes x; such things are also preferred as the verb's object. A definition of "
      "in_all(verb, arguments…) is asked instead, where one applies.");
  library.add("knows_verb(actor, verb)",
              "If false, the verb is not matched, completed or suggested for that actor.");
  library.add("may_abbreviate(verb)", "Whether the start of one of its words will do. By default true.");
  library.add("may_suggest(verb)", "Whether it is offered for a word that is mistyped. By default true.");
  library.add("parser_prefers(verb, x)",
              "If false, a noun means x only when nothing else fits, and `all` never does.");
  library.add("parser_name(x)", "What the actor calls x, if that is not its text. By default nil.");
  library.add("parser_keywords(x)",
              "For a secret, a text of words of which a noun needs one, in full. By default nil.");
  library.add("bare_word_verb(word)", "The verb that a word implies when it is typed alone, or nil.");
  library.add("is_him_or_her(x)", "Whether `him` and `her` can mean x. By default true.");

  library.topic("The parser's replies");
  library.add("parser_noun(x)", "How the replies name a thing: \"the lamp\".");
  library.add("parser_unknown_verb(word, near)", "For a word that starts no command; `near` may be nil.");
  library.add("parser_which_verb(word, words)", "For the start of several verbs.");
  library.add("parser_not_understood(verb, words)", "For words that fit none of the verb's patterns.");
  library.add("parser_not_here(verb, words)", "For a noun that fits nothing in scope.");
  library.add("parser_not_held(verb, words)", "For a noun after `my` that fits nothing within the actor.");
  library.add("parser_no_antecedent(verb, pronoun)", "For `it` before anything has been named.");
  library.add("parser_gone(verb, pronoun)", "For `it`, or an answer, when the thing has left the scope.");
  library.add("parser_too_few(verb, words, things)", "For a count or an ordinal beyond the things that fit.");
  library.add(
      "parser_nothing(verb, sentence)",
      "For `all` that means nothing. A sentence is a list of texts and things, the verb's word first.");
  library.add("parser_cannot(verb, sentence)", "For things to which no definition applies.");
  library.add("parser_missing(verb, sentence, kind)", "Asks for the next part, which is of that kind.");
  library.add("parser_which(verb, choices)", "Asks which thing is meant.");
  library.add("parser_no_such_choice(words)",
              "For an answer such as `fifth` to a question with two choices.");
  library.add("parser_nothing_to_repeat()", "For `again` before any command.");
  library.add("parser_too_much()",
              "For a line that has used up the limit of steps or of length, or a count over the limit.");
}

}  // namespace

Commands::Commands(Runtime& runtime, Places& places, Players& players)
    : runtime_(runtime),
      places_(places),
      players_(players),
      attempt_(runtime.function("attempt", 4)),
      is_him_or_her_(runtime.function("is_him_or_her", 1)) {
  add_builtins();
  add_help_for_the_parsers_prelude(runtime.library);
  add_prelude(runtime, parser_prelude);
  runtime.lifecycle.on_discard.emplace_back([this](const Entity& entity) { forget(entity); });
}

bool Commands::is_verb_for(const Value& actor, std::string_view word) {
  bool is_verb = false;
  runtime_.transact(actor, [&] {
    const std::shared_ptr<const Vocabulary> words = vocabulary();
    is_verb = Speaker{runtime_, places_, *words, actor, {}}.is_opening(word);
    return false;
  });
  return is_verb;
}

void Commands::forget(const Entity& actor) {
  if (!conversations_.empty()) conversations_.erase(actor.index);
}

Commands::Conversations Commands::copy_conversations(
    const std::function<Value(const Value&)>& translate) const {
  const auto translate_all = [&](std::vector<Value>& things) {
    std::ranges::transform(things, things.begin(), translate);
  };
  const auto translate_answers = [&](Utterance& utterance) {
    for (Answer& answer : utterance.answers) translate_all(answer.things);
  };
  Conversations copies;
  for (const auto& [index, original] : conversations_) {
    const Entity& actor = runtime_.entities.at(index);
    if (actor.number != original->actor) continue;
    Conversation& copy =
        *copies.emplace_back(translate(&actor), std::make_shared<Conversation>(*original)).second;
    translate_all(copy.it);
    copy.him_or_her = translate(copy.him_or_her);
    translate_answers(copy.last);
    if (!copy.question) continue;
    translate_answers(copy.question->about);
    translate_all(copy.question->choices);
  }
  return copies;
}

void Commands::resume(const Conversations& conversations) {
  for (const auto& [actor, conversation] : conversations) {
    if (actor.is_entity()) conversations_[actor.as_entity()->index] = conversation;
  }
}

std::shared_ptr<const Vocabulary> Commands::vocabulary() {
  std::shared_ptr<const Vocabulary> known = vocabulary_;
  if (known && known->is_current() && (!runtime_.table.is_plain() || runtime_.table.watcher != nullptr))
    return known;

  // Whoever types first after a load must not pay for the whole world. Code that keeps changing words does,
  // though never so much at once that a large world could not change one.
  Budget& budget = runtime_.budget;
  const Limits left = budget.left();
  const auto pay = [&](std::int64_t more) {
    const std::int64_t spent = Limits().steps - budget.left().steps;
    budget.restore(left);
    budget.spend(std::min(spent + more, budget.limits.steps / 2));
  };
  budget.restore({});
  try {
    vocabulary_ = std::make_shared<Vocabulary>(runtime_);
  } catch (const Failure&) {
    pay(budget.limits.steps);
    throw;
  }
  if (known && known->version() == vocabulary_->version() && !runtime_.table.is_plain()) {
    pay(vocabulary_->steps_to_build());
  } else {
    budget.restore(left);
  }
  return vocabulary_;
}

std::shared_ptr<Conversation> Commands::conversation_with(const Entity& actor) {
  std::shared_ptr<Conversation>& known = conversations_[actor.index];
  if (!known || known->actor != actor.number)
    known = std::make_shared<Conversation>(Conversation{actor.number});
  return known;
}

void Commands::add_builtins() {
  Runtime& runtime = runtime_;
  Library& library = runtime.library;
  library.topic("Commands");
  library
      .add("command(who, text)",
           "Parses the text and attempts it as `who`, who is shown any failure. Gives true or false, like "
           "`try`.")
      .on("entity text", [this](Args a) { return Turn(*this, a[0]).command(a[1].as_string()); });
  auto perform =
      library.add("perform(who, verb, x…)", "Attempts the verb with those arguments, as `command` would.");
  for (std::size_t count = 0; count + 2 <= max_arity; ++count) {
    perform.on("entity any " + any_kinds(count), [this](Args a) {
      return Turn(*this, a[0]).perform(atom_argument(a[1], "perform", "a verb"), a.subspan(2));
    });
  }
  library.add_yielding("words_of(x)", "What players type for it: its own `words`, or else a kind's name.")
      .on("any", [&runtime](Args a) {
        runtime.budget.allocate(sizeof(List));
        return a[0].is_atom() || a[0].is_entity() ? words_of(runtime, a[0]) : std::vector<Value>();
      });
  library.add_yielding("usage(verb)", "A text such as \"put <item> in <container>\" for each way to type it.")
      .on("any", [&runtime](Args a) { return usage_of(runtime, atom_argument(a[0], "usage", "a verb")); });
  library.add_yielding("plural(text)", R"("knife" gives "knives", and "loaf of bread" "loaves of bread".)")
      .on("text", [&runtime](Args a) {
        runtime.budget.allocate(a[0].weight());
        runtime.budget.spend(a[0].weight());
        return english::plural(a[0].as_string());
      });
  library
      .add_yielding("guess_article(text)",
                    R"("a" or "an", by the sound; "" if it starts with a capital or an article.)")
      .on("text", [&runtime](Args a) {
        runtime.budget.allocate(a[0].weight());
        runtime.budget.spend(a[0].weight() / 4);
        return english::guess_article(a[0].as_string());
      });
  library
      .add_yielding("folded(text)",
                    "As words and players' names are compared: without case, accents or styles.")
      .on("text", [&runtime](Args a) {
        runtime.budget.allocate(a[0].weight());
        runtime.budget.spend(a[0].weight());
        return fold(a[0].as_string());
      });
  library.add_yielding("number_word(n)", "In words from zero to one hundred, and otherwise in digits.")
      .on("int", [](Args a) { return english::number_word(a[0].as_int()); });
}

}  // namespace ilk
