// Where a pattern meets a definition that has it already: in a file an error, with `replace` or in the
// console a replacement, and with `forget` a removal.
#include "functions/link/definer.hpp"
#include "functions/syntax/names_in_code.hpp"

namespace ilk {
namespace {

// The same for a&b as for b&a.
std::size_t hash_of_pattern(std::span<const Term> terms) {
  std::size_t hash = 0;
  for (const Term& term : terms) hash += mix_hash(term.position, std::bit_cast<std::size_t>(term.to));
  return hash;
}

}  // namespace

void Definer::report_twins(const Function& function) {
  if (function.shared.size() + function.personal.size() < 2 || table_.is_hook(function.name)) return;
  std::vector<std::pair<std::size_t, const Definition*>> hashed;
  for (const Definition* definition : function.definitions()) {
    if (definition->package == uses_.package && !definition->is_default && !definition->is_also)
      hashed.emplace_back(hash_of_pattern(definition->terms), definition);
  }
  std::stable_sort(hashed.begin(), hashed.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  for (auto first = hashed.begin(), later = first; later != hashed.end(); ++later) {
    if (first->first != later->first) first = later;
    const Definition& definition = *later->second;
    const auto twin = std::find_if(
        first, later, [&](const auto& other) { return other.second->has_pattern(definition.terms); });
    if (twin == later) continue;
    diagnostics_.repeated(
        definition.at, twin->second->at,
        fmt::format("{} is defined twice; the first is at {}. To have both, put `also` before this one",
                    definition.pattern_text(), runtime_.sources.file_and_line(twin->second->at)));
  }
}

void Definer::add_replacements() {
  for (std::unique_ptr<Definition>& replacement : replacements_) {
    for (const Definition* twin : table_.twins_of(*replacement)) table_.remove(*twin);
    add(std::move(replacement));
  }
}

void Definer::add_from_console(std::unique_ptr<Definition> definition,
                               const DefinitionDeclaration& declaration) {
  if (!definition->is_also) unset_stored(definition->terms.to_vector());
  keep_keys_known(declaration.source);
  linkage_.console->define(std::move(definition), source_of(declaration));
}

// A bare key may be known only from a statement, and statements are not kept.
void Definer::keep_keys_known(std::string_view code) {
  for (const std::string& name : names_in(code)) {
    Atom* atom = runtime_.hierarchy.find(name);
    if (atom != nullptr && atom->role == Atom::Role::key) linkage_.console->keep_known(*atom, atom->role);
  }
}

bool Definer::unset_stored(const Terms& terms) {
  const std::optional<std::vector<Value>> arguments = tuple_of(terms);
  if (!arguments) return false;
  State& state = runtime_.state;
  Dispatcher& dispatcher = table_.dispatcher(*terms.front().atom(), arguments->size());
  if (state.find(dispatcher, *arguments) == nullptr) return false;
  state.unset(dispatcher, *arguments);
  return true;
}

// In a file, every package's definition with the pattern goes. In the console, only the one in force.
void Definer::forget(const Pattern& pattern) {
  ConsoleLayer* console = linkage_.console;
  const auto terms = resolve(pattern, false);
  if (!terms || (console != nullptr && unset_stored(*terms))) return;
  const Function& function = table_.function(*terms->front().atom());
  std::vector<const Definition*> found = table_.written_as(*terms);
  std::erase_if(found, [&](const Definition* one) { return one->is_dropped || function.rules.is_sealed; });
  // What the console forgot stays forgotten through a load that lacks it.
  if (found.empty() && !linkage_.is_replay) {
    return diagnostics_.error(pattern.at, "there is no definition {} to forget{}",
                              make(*terms, {}, 0)->pattern_text(),
                              console != nullptr ? "" : " in the packages used here");
  }
  uses_.excuse_calls_so_far(function.name);
  if (console != nullptr) return console->forget(*terms, found, fmt::format("forget {}", pattern.source));
  for (const Definition* definition : found) table_.remove(*definition);
}

}  // namespace ilk
