#include "server/console/why.hpp"

#include "functions/value/show.hpp"

namespace ilk {
namespace {

// What puts one atom ahead of another in the ancestry of `subject`.
std::string cause_of_order(Runtime& runtime, const Value& subject, Atom& earlier, Atom& later) {
  if (&later == runtime.hierarchy.any() || &later == runtime.hierarchy.entity() ||
      runtime.hierarchy.ancestry(earlier).contains(&later)) {
    return "being more specific";
  }
  if (const std::vector<Atom*> path = Hierarchy::path(earlier, later); !path.empty())
    return "as declared: " + Hierarchy::path_text(path);
  const auto is_attached = [&](const Atom& aspect) {
    return subject.is_entity() &&
           std::ranges::any_of(runtime.shapes[subject.shape()].attached, [&](Atom* attached) {
             return runtime.hierarchy.ancestry(*attached).contains(&aspect);
           });
  };
  if (is_attached(earlier) && is_attached(later))
    return "in the world's order of aspects, which goes by name where no `before` decides";
  if (is_attached(earlier)) return "as an attached aspect outranks the entity's kind";
  return "by the order of the parents in the ancestry of " + brief(subject);
}

std::string reason_for(Runtime& runtime, const Ranking::Verdict& verdict, const Value& subject) {
  using Reason = Ranking::Verdict::Reason;
  const std::string where = fmt::format("wins at position {}", verdict.position + 1);
  switch (verdict.reason) {
    case Reason::field_default: return "wins: a field's default comes last";
    case Reason::stored: return "wins: an assigned value covers a definition";
    case Reason::package: return "wins: the same pattern, in a package that ranks higher";
    case Reason::also: return "wins: the same pattern, and the later `also`";
    case Reason::file_order: return "runs first: the same pattern, earlier in the files";
    case Reason::conjunction:
      return fmt::format("{}: it also asks for {}", where, brief(verdict.winner->value()));
    case Reason::position: break;
  }
  const std::string cause =
      verdict.winner->is_argument ? "being assigned for that very value"
      : verdict.winner->is_entity()
          ? "being the entity itself"
          : cause_of_order(runtime, subject, *verdict.winner->atom(), *verdict.loser->atom());
  return fmt::format("{}: {} comes before {}, {}", where, brief(verdict.winner->value()),
                     brief(verdict.loser->value()), cause);
}

// What the arguments lack for this definition, with a count for nearness.
std::pair<std::size_t, std::string> lack_of(const Table& table, const Definition& definition,
                                            Args arguments) {
  std::vector<std::string> lacks;
  for (const Term& term : definition.terms) {
    if (term.position == 0 || term.position > arguments.size()) continue;
    const Value& argument = arguments[term.position - 1];
    if (!table.holds(term, argument)) lacks.push_back(brief(argument) + " is not " + brief(term.value()));
  }
  if (definition.arity == arguments.size())
    return {2 * lacks.size(), fmt::format("{}", fmt::join(lacks, "; "))};
  const std::size_t apart = std::abs(static_cast<int>(arguments.size()) - definition.arity);
  return {2 * (lacks.size() + apart) + 1,
          fmt::format("it takes {} argument{}", definition.arity, definition.arity == 1 ? "" : "s")};
}

std::string near_misses(Runtime& runtime, Atom& function, Args arguments) {
  constexpr std::size_t most_listed = 10;
  std::multimap<std::size_t, std::pair<const Definition*, std::string>> misses;
  for (const Definition* definition : runtime.table.reachable(function)) {
    auto [distance, lack] = lack_of(runtime.table, *definition, arguments);
    // An entity's own definition, such as each room's name, is seldom the one that was meant.
    misses.emplace(2 * distance + (definition->anchor() != nullptr ? 1 : 0),
                   std::pair(definition, std::move(lack)));
  }
  std::string text = misses.empty() ? "" : "; the nearest are:";
  std::size_t count = 0;
  for (const auto& [distance, miss] : misses) {
    if (count++ == most_listed) return text + fmt::format("\n  … and {} more", misses.size() - most_listed);
    const auto& [definition, lack] = miss;
    text += fmt::format("\n  {}{}  {}  {}", definition->is_default ? "field " : "",
                        definition->pattern_text(), place_of_definition(runtime, *definition), lack);
  }
  return text;
}

}  // namespace

std::string place_of_definition(const Runtime& runtime, const Definition& definition) {
  if (definition.is_stored) return "assigned " + brief(definition.body.constant);
  return runtime.sources.file_and_line(definition.package == Names::built_in ? 0 : definition.at);
}

std::string explain_ranking(Runtime& runtime, Atom& function, Args arguments) {
  RankedDefinitions room;
  const Chain first =
      runtime.resolver.rank(runtime.table.dispatcher(function, arguments.size()), arguments, room);
  if (is_end(first))
    return "no definition applies to " + call_text(function, arguments) +
           near_misses(runtime, function, arguments);
  const Ranking ranking(runtime.table, function, arguments);
  std::string text;
  for (Chain chain = first; !is_end(chain); ++chain) {
    text += fmt::format("{}. {}{}  {}", chain - first + 1, (*chain)->is_default ? "field " : "",
                        (*chain)->pattern_text(), place_of_definition(runtime, **chain));
    if (!is_end(chain + 1)) {
      const Ranking::Verdict verdict = ranking.judge(*chain[0], *chain[1]);
      text += "  " + reason_for(runtime, verdict,
                                verdict.position == 0 ? Value::reference(&function, 0)
                                                      : arguments[verdict.position - 1]);
    }
    text += '\n';
  }
  return text;
}

}  // namespace ilk
