#include "functions/link/console_layer.hpp"

namespace ilk {

bool ConsoleLayer::Item::is_listed() const {
  const auto is_gone = [](const Term& term) { return term.value().is_nil(); };
  return declaration.form > Form::function && std::ranges::none_of(pattern, is_gone);
}

ConsoleLayer::ConsoleLayer(Runtime& runtime)
    : runtime_(runtime),
      declared_(runtime.journal.enrol(
          {[](Change&) {}, [&runtime](std::span<Change>) { runtime.changes.note(); }})) {}

void ConsoleLayer::put(Id id, std::optional<Item> item) {
  const auto exchange = [this, id](std::optional<Item> next) {
    std::optional<Item> before;
    if (auto node = items_.extract(id)) {
      before = std::move(node.mapped());
      by_definition_.erase(before->definition);
      by_atom_.erase({before->declaration.form, before->atom});
    }
    if (next && next->definition != nullptr) by_definition_[next->definition] = id;
    if (next && next->atom != nullptr) by_atom_[{next->declaration.form, next->atom}] = id;
    if (next) items_.emplace(id, std::move(*next));
    changed_.insert(id);
    return before;
  };
  runtime_.journal.on_undo([exchange, before = exchange(std::move(item))] { exchange(before); });
  runtime_.journal.record(declared_, nullptr, {}, id);
}

ConsoleLayer::Id ConsoleLayer::find(Form form, const Atom* atom) const {
  const auto found = by_atom_.find({form, atom});
  return found != by_atom_.end() ? found->second : 0;
}

ConsoleLayer::Id ConsoleLayer::find(std::string_view source) const {
  const auto found = std::ranges::find_if(items_, [&](const auto& one) {
    return one.second.is_listed() && one.second.declaration.source == source;
  });
  return found != items_.end() ? found->first : 0;
}

void ConsoleLayer::keep_known(Atom& name, Atom::Role role) {
  const Form form = role == Atom::Role::key ? Form::key : Form::function;
  if (find(form, &name) == 0) add({{form, name.name}, &name});
}

void ConsoleLayer::note_first_value(const Entity& entity, const DefinitionDeclaration& line) {
  const Id id = find(Form::atom, entity.name);
  Item item = items_.at(id);
  item.declaration.source += fmt::format(" with {}: {} end", line.pattern.function().text, line.source);
  put(id, std::move(item));
}

ConsoleLayer::Aside ConsoleLayer::set_aside(const Definition& definition) {
  Aside aside = std::make_shared<std::unique_ptr<Definition>>(runtime_.table.remove(definition));
  runtime_.journal.on_undo([&table = runtime_.table, aside] { table.add(std::move(*aside)); });
  return aside;
}

Definition& ConsoleLayer::put_back(const Aside& aside) {
  Definition& back = runtime_.table.add(std::move(*aside));
  runtime_.journal.on_undo([&table = runtime_.table, aside, &back] { *aside = table.remove(back); });
  return back;
}

void ConsoleLayer::define(std::unique_ptr<Definition> definition, std::string source) {
  Table& table = runtime_.table;
  Item item{.declaration = {Form::definition, std::move(source)}, .pattern = definition->terms.to_vector()};
  const std::vector<Definition*> twins = table.twins_of(*definition);
  // A new body for an old pattern changes no ranking, so the tables can stay as they are.
  const bool is_swap = !twins.empty() && twins.front()->has_pattern(definition->terms);
  const Aside fresh = std::make_shared<std::unique_ptr<Definition>>(std::move(definition));
  for (Definition* twin : twins) {
    const auto own = by_definition_.find(twin);
    const Aside aside = is_swap && twin == twins.front() ? fresh : set_aside(*twin);
    if (own == by_definition_.end()) {
      item.covered.push_back(aside);
      continue;
    }
    std::ranges::copy(items_.at(own->second).covered, std::back_inserter(item.covered));
    remove(own->second);
  }
  item.definition = is_swap ? twins.front() : &put_back(fresh);
  if (is_swap) {
    (*fresh)->sequence = item.definition->sequence;
    const auto trade = [&table, kept = item.definition, fresh] {
      std::swap(kept->body, (*fresh)->body);
      std::swap(kept->at, (*fresh)->at);
      const bool was_dropped = kept->is_dropped;
      kept->is_dropped = (*fresh)->is_dropped;
      (*fresh)->is_dropped = was_dropped;
      table.note_new_body(*kept);
    };
    trade();
    runtime_.journal.on_undo(trade);
  }
  add(std::move(item));
}

void ConsoleLayer::forget(std::span<const Term> pattern, std::span<const Definition* const> found,
                          std::string source) {
  const auto is_own = [this](const Definition* one) { return by_definition_.contains(one); };
  if (const auto own = std::find_if(found.rbegin(), found.rend(), is_own); own != found.rend())
    return uncover(by_definition_.at(*own));

  Item item{.declaration = {Form::forget, std::move(source)}, .pattern = {pattern.begin(), pattern.end()}};
  for (const Definition* definition : found) {
    if (definition->package == found.back()->package) item.covered.push_back(set_aside(*definition));
  }
  add(std::move(item));
}

void ConsoleLayer::uncover(Id id) {
  const Item item = items_.at(id);
  remove(id);
  if (item.definition != nullptr) set_aside(*item.definition);
  for (const Aside& aside : item.covered) {
    // The console may have defined the pattern since it forgot it, and that definition is then the cover.
    const std::vector<Definition*> twins = runtime_.table.twins_of(**aside);
    if (const auto own = twins.empty() ? by_definition_.end() : by_definition_.find(twins.front());
        own != by_definition_.end() && item.definition == nullptr) {
      Item cover = items_.at(own->second);
      cover.covered.push_back(aside);
      put(own->second, std::move(cover));
      continue;
    }
    put_back(aside);
  }
}

std::string source_of(const AtomDeclaration& declaration) {
  static constexpr std::array forms{"atom", "aspect", "entity", "extend"};
  return fmt::format("{} {}{}{}", forms.at(static_cast<std::size_t>(declaration.form)), declaration.name.text,
                     declaration.links.empty() ? "" : " ", declaration.links);
}

std::string source_of(const DefinitionDeclaration& declaration) {
  const Pattern& pattern = declaration.pattern;
  std::string line =
      fmt::format("{}{}: {}", declaration.is_also ? "also " : "", pattern.source, declaration.source);
  if (!declaration.is_with_line) return line;
  const Name& owner = std::ranges::find(pattern.terms, 1, &Pattern::Part::position)->name;
  return fmt::format("extend {} with {} end", owner.text, line);
}

std::string source_of_link(const Name& atom, std::string_view link, const Name& other) {
  return fmt::format("extend {} {} {}", atom.text, link, other.text);
}

std::vector<Term> terms_of(const Names& names, const Pattern& pattern) {
  std::vector<Term> terms;
  for (const auto& [name, position] : pattern.terms) {
    const Value named = names.value_of(name.text, names.top());
    if (named.is_nil() || (position == 0 && !named.is_atom())) return {};
    terms.push_back(Term::of(named, position));
  }
  return terms;
}

std::optional<std::vector<Value>> tuple_of(std::span<const Term> pattern) {
  std::vector<Value> arguments;
  for (const Term& term : pattern.subspan(1)) {
    if (term.is_guard) continue;
    if (term.position != arguments.size() + 1) return std::nullopt;
    arguments.push_back(term.value());
  }
  return arguments;
}

}  // namespace ilk
