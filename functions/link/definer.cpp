#include "functions/link/definer.hpp"

#include "functions/compiler/compiler.hpp"
#include "functions/link/json_data.hpp"
#include "functions/link/slips.hpp"
#include "functions/syntax/parser.hpp"
#include "functions/text/unicode.hpp"

namespace ilk {

std::optional<Definer::Terms> Definer::resolve(const Pattern& pattern, bool function_is_claimed) {
  Terms terms;
  terms.reserve(pattern.terms.size());
  for (const auto& [name, position] : pattern.terms) {
    if (position == 0) {
      // Defining a function is no use of it.
      const bool is_claimed = function_is_claimed && &name == &pattern.function();
      if (Atom* function = is_claimed ? uses_.names.find(name.text, uses_.package) : uses_.function(name)) {
        terms.push_back({function});
      }
    } else if (const auto value = uses_.term(name); value && value->is_nil() && !linkage_.is_replay) {
      diagnostics_.error(name.at, "`{}` has been destroyed", name.text);
    } else if (value) {
      terms.push_back(Term::of(*value, position));
    }
  }
  return terms.size() == pattern.terms.size() ? std::optional(std::move(terms)) : std::nullopt;
}

std::unique_ptr<Definition> Definer::make(const Terms& terms, Body body, Location at) const {
  const auto arity = static_cast<std::uint8_t>(terms.back().position);
  return std::make_unique<Definition>(Definition{
      .body = std::move(body), .arity = arity, .package = uses_.package, .at = at, .terms = terms});
}

Body Definer::compile(DefinitionDeclaration& declaration, Atom& function, const Type& type) {
  if (declaration.is_data) read_as_type(declaration.body, type);
  linkage_.constants.share_texts(declaration.body);
  if (linkage_.console == nullptr) warn_of_slips(declaration.body, !table_.is_hook(function), diagnostics_);
  // Most data is constant, and never needs a source. What waits needs it as it is compiled.
  const std::string made_up =
      declaration.is_data && declaration.body.waits ? source_of_data(declaration.body) : "";
  Body body = Compiler::definition(uses_, function, declaration.pattern, declaration.body,
                                   made_up.empty() ? declaration.source : made_up);
  if (declaration.is_data && body.code() != nullptr) body.code()->source = source_of_data(declaration.body);
  return body;
}

void Definer::define_all(Module& module) {
  for (const Pattern& pattern : module.forgets) forget(pattern);

  const auto define_each = [this](std::deque<DefinitionDeclaration> definitions) {
    for (; !definitions.empty(); definitions.pop_front()) define(definitions.front());
  };
  for (const auto& read_again : module.set_aside) read_again(define_each);
  define_each(std::move(module.definitions));
  if (linkage_.console != nullptr) return;
  add_replacements();
  for (const Function* function : table_.functions()) report_twins(*function);
}

void Definer::define(DefinitionDeclaration& declaration) {
  const Pattern& pattern = declaration.pattern;
  auto terms = resolve(pattern, !declaration.is_with_line);
  if (terms && is_unread(declaration)) {
    for (std::size_t arity = 0; arity <= max_arity; ++arity)
      uses_.note_assignment(*terms->front().atom(), arity);
    return;
  }
  if (!terms) {
    // The body may have mistakes of its own.
    Atom* function = uses_.names.find(pattern.function().text, uses_.package);
    compile(declaration, function != nullptr ? *function : *runtime_.hierarchy.any(), {});
    return;
  }
  Function& function = table_.function(*terms->front().atom());
  if (function.rules.is_sealed)
    return diagnostics_.error(pattern.at, "no world can change `{}`", function.name.name);
  if (function.rules.initialize) return give_initial_value(declaration, function, *terms);

  const Field* field = function.field ? &*function.field : nullptr;
  if (field != nullptr && field->arity() != pattern.arity()) {
    if (declaration.is_data && declaration.body.kind == Expr::Kind::map && field->arity() > pattern.arity()) {
      return spread_data(declaration, declaration.body);
    }
    if (declaration.is_with_line && !function.name.is_declared()) {
      return diagnostics_.error(pattern.at, "this does not fit the field {}",
                                field->declaration->pattern_text());
    }
    field = nullptr;
  }
  Body body = compile(declaration, function.name, field != nullptr ? field->type : Type{});
  if (field != nullptr && !keep_within_owner(*field, *terms, pattern)) return;
  if (body.kind == Body::Kind::constant) {
    diagnostics_.attempt(declaration.body.at, [&] {
      if (field != nullptr)
        field->admit(runtime_.shapes, body.constant, linkage_.is_replay ? Judged::as_saved : Judged::now);
      if (function.rules.check_value) function.rules.check_value(body.constant);
    });
    linkage_.constants.share_lists(body.constant);
  } else if (field != nullptr) {
    check_results(*field, declaration.body);
  }
  auto definition = make(*terms, std::move(body), pattern.at);
  definition->is_also = declaration.is_also;
  if (linkage_.console != nullptr) return add_from_console(std::move(definition), declaration);
  if (declaration.replaces) return replacements_.push_back(std::move(definition));
  add(std::move(definition));
}

// "exit": {"north": "yard"} says what `exit north: yard` does.
void Definer::spread_data(const DefinitionDeclaration& declaration, Expr& data) {
  for (std::size_t i = 0; i < data.items.size(); i += 2) {
    const std::string key = to_lower(data.items[i].value.as_string());
    DefinitionDeclaration part{
        declaration.pattern, std::move(data.items[i + 1]), {}, declaration.is_with_line, true};
    part.replaces = declaration.replaces;
    part.pattern.at = data.items[i].at;
    part.pattern.terms.push_back(
        {{key, data.items[i].at}, static_cast<std::uint8_t>(declaration.pattern.arity() + 1)});
    define(part);
  }
}

void Definer::give_initial_value(DefinitionDeclaration& declaration, Function& function, const Terms& terms) {
  const auto newborn = terms.size() == 2 && terms[1].is_entity()
                           ? linkage_.newborn_places.find(terms[1].value().as_entity())
                           : linkage_.newborn_places.end();
  const Body body = compile(declaration, function.name, {runtime_.hierarchy.entity()});
  if (newborn == linkage_.newborn_places.end() || body.code() != nullptr) {
    return diagnostics_.error(declaration.pattern.at,
                              "`{}` is given only as a constant, to an entity as it is declared; {}",
                              function.name.name, function.rules.instead_of_assigning);
  }
  auto& initial = linkage_.newborns[newborn->second].initial;
  if (const auto first = std::ranges::find(initial, &function, &Newborn::Initial::function);
      first != initial.end()) {
    return diagnostics_.repeated(declaration.pattern.at, first->at,
                                 fmt::format("`{}` is given twice", function.name.name));
  }
  initial.push_back({&function, body.constant, declaration.body.at});
  if (linkage_.console != nullptr)
    linkage_.console->note_first_value(*terms[1].value().as_entity(), declaration);
}

Definition& Definer::add(std::unique_ptr<Definition> definition) {
  Definition& added = table_.add(std::move(definition));
  linkage_.on_undo([&table = table_, &added] { table.remove(added); });
  return added;
}

}  // namespace ilk
