#include "server/lsp/completion.hpp"

#include "functions/syntax/token_stream.hpp"
#include "functions/text/unicode.hpp"
#include "server/lsp/cursor_context.hpp"
#include "server/lsp/json_context.hpp"

namespace ilk::lsp {
namespace {

// An editor asks again as more is typed.
constexpr std::size_t most_completions = 2'000;

class Completer {
 public:
  Completer(const Project& project, PackageId package, std::string_view before_cursor)
      : project_(project), runtime_(project.runtime()), package_(package), context_(before_cursor) {}

  Completions run(JsonContext::Kind json) && {
    using Place = Outline::Place;
    if (!context_.is_name) return {};
    if (json == JsonContext::Kind::section) {
      words({"use", "reserve", "atoms", "aspects", "entities", "extend", "fields", "functions", "replace",
             "forget", "rename", "retire", "migrate"});
    } else if (json == JsonContext::Kind::data) {
      context_.place == Place::code ? values_of_field() : later_position();
    } else if (context_.place == Place::declaration) {
      for (const std::string_view word : declaring_words) words({word});
      words({"also"});
    } else if (context_.place == Place::names) {
      in_names();
    } else if (context_.place == Place::type) {
      kinds();
    } else if (context_.place == Place::code) {
      context_.before(1) == "." ? members(kinds_before(2), true) : in_code();
    } else if (!context_.positions.empty()) {
      later_position();
    } else if (context_.place == Place::pattern) {
      functions_and_patterns();
    } else {
      json == JsonContext::Kind::property ? words({"is", "before", "after"}) : words({"end"});
      members(values_named(context_.owners), false);
    }
    std::ranges::stable_partition(
        found_.items, [&](const Completions::Item& item) { return item.label.starts_with(context_.typed); });
    return std::move(found_);
  }

 private:
  using Kind = Completions::Kind;

  [[nodiscard]] bool fits(std::string_view name) const {
    const std::string& typed = context_.typed;
    return name.starts_with(typed) ||
           (!name.starts_with('_') && name.find('_' + typed) != std::string_view::npos);
  }

  void offer(std::string_view label, Kind kind, std::string detail = "",
             PackageId package = Names::built_in) {
    if (!fits(label)) return;
    found_.is_cut_short = found_.items.size() == most_completions;
    if (!found_.is_cut_short && offered_.emplace(label).second)
      found_.items.push_back({std::string(label), kind, std::move(detail), package});
  }

  void words(std::initializer_list<std::string_view> words) {
    for (const std::string_view word : words) offer(word, Kind::keyword);
  }

  void offer(Atom& atom) {
    const Names& names = runtime_.names;
    if (found_.is_cut_short || !fits(atom.name) || names.find(atom.name, package_) != &atom) return;
    if (atom.name.starts_with('_') && !names.owns(package_, atom)) return;
    const auto [kind, detail] = describe(atom);
    offer(atom.name, kind, detail, names.owner(atom).value_or(Names::built_in));
  }

  [[nodiscard]] std::pair<Kind, std::string> describe(Atom& atom) const {
    if (const Field* field = runtime_.table.field(atom))
      return {Kind::field, field->declaration->pattern_text() + ": " + field->type.text()};
    if (atom.role == Atom::Role::entity) return {Kind::entity, "entity"};
    if (atom.is_aspect()) return {Kind::aspect, "aspect"};
    if (atom.is_declared()) return {Kind::kind, "atom"};
    const auto help = std::ranges::find(runtime_.library.help(), atom.name, &Library::Help::name);
    if (help != runtime_.library.help().end()) return {Kind::function, help->usage};
    const Function* function = runtime_.table.find(atom);
    const bool is_defined = function != nullptr && !function->shared.empty();
    return {Kind::function, is_defined ? function->shared.front()->pattern_text(true) : ""};
  }

  // Of those offered since there were so many, the world's own come first, and what is built in last.
  void put_nearest_first(std::size_t since) {
    std::ranges::stable_sort(std::span(found_.items).subspan(since), std::greater(),
                             &Completions::Item::package);
  }

  // Entities come last, for there may be thousands.
  void atoms(const std::function<bool(Atom&)>& is_wanted) {
    for (const bool of_entities : {false, true}) {
      const std::size_t before = found_.items.size();
      for (Atom& atom : runtime_.hierarchy.atoms()) {
        if (atom.role >= Atom::Role::function && (atom.role == Atom::Role::entity) == of_entities &&
            is_wanted(atom))
          offer(atom);
      }
      put_nearest_first(before);
    }
  }
  void kinds() {
    atoms([](Atom& atom) { return atom.is_declared() && atom.role != Atom::Role::entity; });
  }
  void atoms_below(const Atom* kind) {
    atoms([&](Atom& atom) {
      const Value value = &atom;
      return atom.is_declared() && &atom != kind && !value.is_nil() &&
             ancestry_of(runtime_.shapes, value).contains(kind);
    });
  }

  void in_names() {
    const std::string_view previous = context_.before(1);
    if (context_.first_word == "use") return packages();
    if (context_.first_word == "rename" || context_.first_word == "retire") return in_evolution();
    if (previous == "is" || previous == "before" || previous == "after") return kinds();
    if (previous != "," && previous != context_.first_word) return words({"is", "with", "before", "after"});
    if (previous == "," || previous == "extend") atoms([](Atom& atom) { return atom.is_declared(); });
  }

  // The old name is gone from the files, so only the new one can be offered.
  void in_evolution() {
    if (context_.first_word != "rename") return;
    if (context_.before(1) == "to") return atoms([](Atom&) { return true; });
    if (context_.before(2) == "rename" || context_.before(2) == ",") words({"to"});
  }

  void packages() {
    for (const std::filesystem::path& folder : {project_.packages, project_.home.parent_path()}) {
      std::error_code unreadable;
      for (const auto& entry : std::filesystem::directory_iterator(folder, unreadable)) {
        const std::string name = entry.path().filename().string();
        const bool has_code = std::ranges::any_of(std::filesystem::directory_iterator(entry, unreadable),
                                                  is_world_file, &std::filesystem::directory_entry::path);
        if (has_code && is_name(name) && entry.path() != project_.home) offer(name, Kind::package);
      }
    }
  }

  [[nodiscard]] const Field* field_named(std::string_view name) const {
    const Atom* atom = runtime_.names.find(name, package_);
    return atom != nullptr ? runtime_.table.field(*atom) : nullptr;
  }
  [[nodiscard]] const Field* field_of_line() const {
    return context_.positions.empty() ? nullptr : field_named(context_.positions.front());
  }

  void later_position() {
    const Field* field = context_.place == Outline::Place::with_line ? field_of_line() : nullptr;
    if (field == nullptr) return atoms([](Atom& atom) { return atom.is_declared(); });
    for (const Term& term : field->declaration->terms) {
      if (term.position == context_.positions.size() + 1) atoms_below(term.atom());
    }
  }

  void values_of_field() {
    const Field* field = field_of_line();
    const bool is_location = !context_.positions.empty() && context_.positions.front() == "location";
    if (is_location) atoms([](Atom& atom) { return atom.role == Atom::Role::entity; });
    if (field != nullptr && field->type.atom != nullptr && !is_plain_kind(*field->type.atom))
      atoms_below(field->type.atom);
  }

  void functions_and_patterns() {
    const auto is_defined = [&](Atom& atom) {
      const Function* function = runtime_.table.find(atom);
      return (function != nullptr && !function->rules.is_sealed) ||
             is_a(runtime_.shapes, &atom, &runtime_.atom("verb"));
    };
    atoms([&](Atom& atom) { return atom.role != Atom::Role::entity && is_defined(atom); });
    for (const Function* function : runtime_.table.functions()) {
      if (!offered_.contains(function->name.name)) continue;
      for (const auto& definition : function->shared) {
        if (definition->arity == 0 || (function->field && !definition->is_default)) continue;
        const std::string pattern = definition->pattern_text(true);
        offer(std::string_view(pattern).substr(1, pattern.size() - 2), Kind::pattern, pattern);
      }
    }
  }

  void in_code() {
    if (context_.before(1) == "is")
      return words({"not"}), atoms([](Atom& atom) { return atom.is_declared(); });
    if (context_.before(1) == ":" && !context_.owners.empty()) values_of_field();
    for (const std::string_view local : context_.locals()) offer(local, Kind::local);
    words({"actor", "await", "failure", "in", "next"});
    for (const std::string_view keyword : keywords) offer(keyword, Kind::keyword);
    atoms([](Atom&) { return true; });
  }

  [[nodiscard]] std::vector<Value> values_named(const std::vector<std::string_view>& names) const {
    std::vector<Value> values;
    for (const std::string_view name : names) {
      const Atom* atom = runtime_.names.find(name, package_);
      if (atom != nullptr && atom->is_declared() && !Value(atom).is_nil()) values.emplace_back(atom);
    }
    return values;
  }

  // What is known of the operand that ends so many tokens back.
  [[nodiscard]] std::vector<Value> kinds_before(std::size_t count) const {
    const std::string_view name = context_.before(count);
    if (context_.before(count + 1) == ".") {
      const Field* field = field_named(name);
      const bool is_known = field != nullptr && field->type.atom != nullptr && field->type.brackets.empty();
      return is_known ? std::vector<Value>{field->type.atom} : std::vector<Value>{};
    }
    if (std::ranges::count(context_.locals(), name) > 0) return values_named(context_.kinds_of(name));
    return values_named({name == "actor" ? "player" : name});
  }

  // The fields that such a thing owns, and then the functions that take it first.
  void members(std::vector<Value> kinds, bool is_after_dot) {
    std::erase_if(kinds, [&](const Value& kind) {
      return kind.is_atom() &&
             (kind.as_atom() == runtime_.hierarchy.any() || kind.as_atom() == runtime_.hierarchy.entity());
    });
    const auto takes_it = [&](const auto& definition) {
      return definition->arity > 0 && std::ranges::all_of(definition->terms, [&](const Term& term) {
               const auto holds = [&](const Value& kind) {
                 return runtime_.table.holds(term, kind) ||
                        (term.atom() == runtime_.hierarchy.entity() &&
                         !(kind.is_atom() && is_plain_kind(*kind.as_atom())));
               };
               return term.position != 1 || kinds.empty() || std::ranges::any_of(kinds, holds);
             });
    };
    const std::vector<Function*> functions = runtime_.table.functions();
    for (const Function* function : functions) {
      if (function->field ? takes_it(function->field->declaration) : function->rules.initialize != nullptr)
        offer(function->name);
    }
    const std::size_t fields = found_.items.size();
    for (const Function* function : functions) {
      const auto may_be_offered = [&](const auto& one) {
        return takes_it(one) && (is_after_dot || one->body.native() == nullptr);
      };
      if (!function->field && std::ranges::any_of(function->shared, may_be_offered)) offer(function->name);
    }
    put_nearest_first(fields);
  }

  const Project& project_;
  Runtime& runtime_;
  PackageId package_;
  CursorContext context_;
  Completions found_;
  std::set<std::string, std::less<>> offered_;
};

}  // namespace

Completions completions_at(const Project& project, const Project::Member& member, Position position) {
  const ParsedFile& file = *member.file;
  const Location cursor = file.location_of(position);
  const std::string_view before = file.text_of(file.source.start, cursor);
  const Location start = std::min(file.name_around(cursor).first, cursor);
  JsonContext context =
      file.is_json() ? json_context(before) : JsonContext{JsonContext::Kind::code, std::string(before)};
  if (context.kind == JsonContext::Kind::nothing) return {};
  if (context.kind == JsonContext::Kind::section) context.ilk = file.text_of(start, cursor);
  Completions found = Completer(project, member.package, context.ilk).run(context.kind);
  found.replaced = file.place_of(start, cursor).range;
  return found;
}

}  // namespace ilk::lsp
