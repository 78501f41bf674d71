#include "world/wording.hpp"

#include "functions/value/show.hpp"

namespace ilk {

Wording::Wording(Runtime& runtime, Reporter& reporter) : runtime_(runtime), reporter_(reporter) {
  runtime.library.topic("The server's words");
  for (const NoticeKind& kind : notice_kinds) {
    const auto usual_words = [&runtime, &kind](Args given) {
      std::vector<Notice::Argument> arguments;
      for (const Value& each : given) arguments.emplace_back(runtime.text_of(each).as_string());
      const Value words = Notice(kind, std::move(arguments)).usual_words();
      runtime.budget.allocate(words.weight());
      return words;
    };
    std::string shown(kind.words);
    for (std::size_t at = 0; (at = shown.find('\n', at)) != std::string::npos;) shown.replace(at, 1, "\\n");
    runtime.library.add(kind.usage, "`\"" + shown + "\"`").on(any_kinds(kind.arity()), usual_words);
  }
}

std::string Wording::of(const Notice& notice, const Value& actor) {
  // A definition may run a command, and that may go wrong in its turn.
  if (std::exchange(is_asking_, true)) return notice.usual_words();
  Dispatcher& function = runtime_.function(notice.kind().name(), notice.kind().arity());
  Value words;
  const Outcome outcome = runtime_.transact(actor, [&] {
    std::vector<Value> arguments;
    for (const Notice::Argument& each : notice.arguments())
      std::visit([&](const auto& part) { arguments.emplace_back(part); }, each);
    const Journal::Mark mark = runtime_.journal.begin();
    words = runtime_.vm.call(function, arguments);
    if (!words.is_text() && !words.is_nil())
      refuse("`{}` must give a text, not {}", notice.kind().name(), describe(words));
    runtime_.journal.undo_to(mark);
    return true;
  });
  is_asking_ = false;
  reporter_.report(outcome, &function.function.name);
  return outcome && words.is_text() ? words.as_string() : notice.usual_words();
}

}  // namespace ilk
