#include "server/lsp/mentions.hpp"

#include "functions/link/json_data.hpp"
#include "functions/text/unicode.hpp"
#include "server/lsp/cursor_context.hpp"

namespace ilk::lsp {
namespace {

class MentionWalk {
 public:
  MentionWalk(Runtime& runtime, PackageId package, const std::function<void(const Mention&)>& visit)
      : runtime_(runtime), package_(package), visit_(visit) {}

  void module(const Module& module) {
    for (const Name& name : module.reserved) global(name);
    for (const AtomDeclaration& atom : module.atoms) {
      global(atom.name, atom.form == AtomDeclaration::Form::extend ? Role::uses : Role::declares);
      for (const auto* names : {&atom.parents, &atom.before, &atom.after}) {
        for (const Name& name : *names) global(name);
      }
    }
    for (const FieldDeclaration& field : module.fields) {
      definition(field.definition, Role::declares);
      if (!field.type) continue;
      global(field.type->name);
      for (const Name& key : field.type->brackets) global(key);
    }
    for (const DefinitionDeclaration& one : module.definitions) definition(one, Role::defines);
    for (const Pattern& pattern : module.forgets) {
      for (const Pattern::Part& term : pattern.terms) global(term.name);
    }
    for (const Migration& migration : module.evolution.migrations) scoped(migration.code);
  }

 private:
  using Role = Mention::Role;
  using Kind = Expr::Kind;

  void global(const Name& name, Role role = Role::uses) {
    if (!name.text.empty()) visit_({name.text, name.at, role});
  }

  void declare(const Name& name) {
    locals_.push_back(name);
    visit_({name.text, name.at, Role::declares, name.at, locals_});
  }

  void definition(const DefinitionDeclaration& definition, Role role) {
    const Pattern& pattern = definition.pattern;
    // The second position of a `with` line is not written: it is the block's owner, as `self`.
    const auto is_written = [&](const Pattern::Part& part) {
      return !definition.is_with_line || part.position != 1;
    };
    for (const Pattern::Part& term : pattern.terms) {
      if (is_written(term)) global(term.name, &term.name == &pattern.function() ? role : Role::uses);
    }
    for (const Pattern::Part& parameter : pattern.parameters)
      is_written(parameter) ? declare(parameter.name) : locals_.push_back(parameter.name);
    definition.is_data ? data(definition.body, pattern.function(), pattern.arity()) : code(definition.body);
    locals_.clear();
  }

  // As the Definer reads it: its strings are names or texts by the field's type.
  void data(const Expr& body, const Name& function, std::size_t arity) {
    const Atom* atom = runtime_.names.find(function.text, package_);
    const Function* found = atom != nullptr ? runtime_.table.find(*atom) : nullptr;
    if (found == nullptr) return code(body);
    const std::optional<Field>& field = found->field;
    if (field && field->arity() > arity && body.kind == Kind::map) {
      for (std::size_t i = 0; i < body.items.size(); i += 2) {
        global({to_lower(body.items[i].value.as_string()), body.items[i].at});
        data(body.items[i + 1], function, arity + 1);
      }
      return;
    }
    Type type = field && field->arity() == arity ? field->type : Type{};
    if (found->rules.initialize) type = {runtime_.hierarchy.entity()};
    if (!takes_names(type) && type.brackets.empty()) return code(body);
    Expr typed = body;
    read_as_type(typed, type);
    code(typed);
  }

  void scoped(const Expr& expr, std::span<const Expr> bindings = {}) {
    const std::size_t outer = locals_.size();
    for (const Expr& binding : bindings) code(binding);
    code(expr);
    locals_.resize(outer);
  }

  void code(const Expr& expr) {
    const Name name{expr.name, expr.at};
    switch (expr.kind) {
      case Kind::name:
      case Kind::call: {
        const auto local = std::find_if(locals_.rbegin(), locals_.rend(),
                                        [&](const Name& one) { return one.text == expr.name; });
        visit_({name.text, name.at, Role::uses, local != locals_.rend() ? local->at : 0, locals_});
        break;
      }
      case Kind::key:
      case Kind::dot: global(name); break;
      case Kind::binding:
        if (expr.items.empty()) declare(name);
        break;
      case Kind::function_value: return scoped(expr.items[0], std::span(expr.items).subspan(1));
      case Kind::for_loop:
        code(expr.items[0]);
        return scoped(expr.items[1], std::span(expr.items).subspan(2));
      case Kind::block: {
        const std::size_t outer = locals_.size();
        for (const Expr& statement : expr.items) code(statement);
        return locals_.resize(outer);
      }
      default: break;
    }
    for (const Expr& item : expr.items) code(item);
  }

  Runtime& runtime_;
  PackageId package_;
  const std::function<void(const Mention&)>& visit_;
  std::vector<Name> locals_;
};

}  // namespace

void each_mention(const Project& project, const Project::Member& member,
                  const std::function<void(const Mention&)>& visit) {
  MentionWalk(project.runtime(), member.package, visit).module(member.file->module);
}

std::optional<Subject> subject_at(const Project& project, const Project::Member& member, Position position) {
  const ParsedFile& file = *member.file;
  const Location cursor = file.location_of(position);
  std::optional<Subject> subject;
  each_mention(project, member, [&](const Mention& mention) {
    if (mention.at > cursor || (subject && subject->at >= mention.at)) return;
    subject = {std::string(mention.name), mention.at, mention.local, nullptr, true};
  });
  if (!subject || cursor > file.name_around(subject->at).second) {
    const auto [start, end] = file.name_around(cursor);
    if (start == end) return std::nullopt;
    subject = {to_lower(file.text_of(start, end)), start};
    subject->is_package = std::ranges::any_of(
        file.module.uses, [&](const Name& used) { return file.name_around(used.at).first == subject->at; });
    if (subject->is_package) return subject;
    subject->is_keyword = !file.is_json() &&
                          (subject->name == "await" || std::ranges::count(keywords, subject->name) > 0) &&
                          CursorContext(file.text_of(file.source.start, end)).is_name;
  }
  if (subject->local == 0) subject->atom = project.runtime().names.find(subject->name, member.package);
  return subject;
}

void each_mention_of(const Project& project, const Subject& subject, const Project::Member* only,
                     const std::function<void(const Project::Member&, const Mention&)>& visit) {
  for (const Project::Member& member : only != nullptr ? std::span(only, 1) : std::span(project.members())) {
    const bool may_mention = subject.local != 0
                                 ? member.file == project.file_at(subject.local)
                                 : project.runtime().names.find(subject.name, member.package) == subject.atom;
    if (!may_mention) continue;
    each_mention(project, member, [&](const Mention& mention) {
      if (mention.local == subject.local && mention.name == subject.name) visit(member, mention);
    });
  }
}

}  // namespace ilk::lsp
