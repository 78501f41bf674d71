#include "world/entry.hpp"

#include "functions/link/linker.hpp"
#include "functions/syntax/parser.hpp"
#include "functions/text/unicode.hpp"
#include "functions/value/show.hpp"
#include "world/counterparts.hpp"
#include "world/withdraw.hpp"

namespace ilk {
namespace {

// An entry is short and on the screen, so its mistakes need no place.
void refuse_mistakes(const Diagnostics& diagnostics) {
  std::string message;
  std::set<std::string_view> said;
  for (const Diagnostics::Item& item : diagnostics.items()) {
    if (!item.is_warning && said.insert(item.message).second)
      message.append(message.empty() ? "" : "; ").append(item.message);
  }
  if (!message.empty()) throw Error(message);
}

void refuse_what_files_say(const Module& module) {
  if (!module.uses.empty()) refuse("`use` belongs in a world's files");
  if (!module.reserved.empty()) refuse("`reserve` belongs in a package's files");
  if (!module.evolution.empty()) refuse("`rename`, `retire` and `migrate` belong in a world's files");
}

}  // namespace

// An entry's source is kept only if a definition or a closure may still point into it.
class EntryRunner::Parsed {
 public:
  Parsed(Sources& sources, std::string_view entry) : sources_(sources) {
    Source& source = sources.add("console", std::string(entry));
    if (!check_encoding(source, diagnostics)) return;
    Parser parser(Fragment::whole(source), sources, module);
    try {
      is_withdrawal = parser.accept_withdrawal();
      is_declaration = is_withdrawal || parser.starts_declaration();
      if (is_declaration) {
        parser.declarations();
      } else {
        block = parser.statements();
      }
      parser.report_misreadings(diagnostics, true);
    } catch (SyntaxError& error) {
      diagnostics.add({error.at, std::move(error.message)});
      is_unfinished = error.is_unfinished;
    }
  }
  Parsed(const Parsed&) = delete;
  Parsed& operator=(const Parsed&) = delete;
  ~Parsed() {
    if (!is_kept) sources_.drop_last();
  }

  Module module;
  Expr block;
  Diagnostics diagnostics;
  bool is_declaration = false;
  bool is_withdrawal = false;
  bool is_unfinished = false;
  bool is_kept = false;

 private:
  Sources& sources_;
};

bool EntryRunner::is_unfinished(std::string_view entry) {
  return Parsed(world_.runtime.sources, entry).is_unfinished;
}

EntryRunner::Result EntryRunner::run(std::string_view entry) {
  Runtime& runtime = world_.runtime;
  Parsed parsed(runtime.sources, entry);
  const std::size_t routine_count = runtime.table.routines().size();
  Result result;
  Compiler::Variables changed;
  result.outcome = runtime.transact(Mode::console, actor_entity(), [&] {
    runtime.cause.entry = entry;
    refuse_mistakes(parsed.diagnostics);
    refuse_what_files_say(parsed.module);
    for (const auto& [name, value] : variables) {
      if (value.is_map()) parsed.module.keys.map_locals.insert(name);
    }
    parsed.is_withdrawal ? withdraw(world_, parsed.module) : declare(parsed.module, parsed.diagnostics);
    if (parsed.is_declaration) return true;
    const Value value = evaluate(parsed.block, parsed.diagnostics, changed);
    if (!value.is_nil()) result.value = to_source(value);
    return true;
  });
  parsed.is_kept =
      result.outcome && (parsed.is_declaration || runtime.table.routines().size() > routine_count);
  if (!result.outcome) return result;
  for (auto& [name, value] : changed) variables[name] = std::move(value);
  return result;
}

Outcome EntryRunner::inspect_call(std::string_view entry, const std::function<void(Atom&, Args)>& inspect) {
  Parsed parsed(world_.runtime.sources, entry);
  std::vector<Expr>& statements = parsed.block.items;
  if (statements.size() == 1 &&
      (statements[0].kind == Expr::Kind::call || statements[0].kind == Expr::Kind::dot)) {
    // f(x, y) is evaluated as [f, x, y].
    Expr& call = statements[0];
    call.items.insert(call.items.begin(),
                      {.kind = call.kind == Expr::Kind::dot ? Expr::Kind::key : Expr::Kind::name,
                       .at = call.at,
                       .name = call.name});
    call.kind = Expr::Kind::list;
  } else if (!parsed.diagnostics.has_errors()) {
    return {Outcome::Status::erred, "expected a call, such as f(x) or x.f"};
  }
  return try_out(parsed, [&](const Value& tuple) {
    inspect(Vm::callee(tuple.as_list()[0]), Args(tuple.as_list().items()).subspan(1));
  });
}

Outcome EntryRunner::inspect_value(std::string_view entry, const std::function<void(const Value&)>& inspect) {
  Parsed parsed(world_.runtime.sources, entry);
  if (parsed.is_declaration) return {Outcome::Status::erred, "expected an expression, not a declaration"};
  return try_out(parsed, inspect);
}

Outcome EntryRunner::try_out(Parsed& parsed, const std::function<void(const Value&)>& inspect) {
  Runtime& runtime = world_.runtime;
  const std::size_t routine_count = runtime.table.routines().size();
  bool is_inspected = false;
  const Outcome outcome = runtime.transact(actor_entity(), [&] {
    refuse_mistakes(parsed.diagnostics);
    declare(parsed.module, parsed.diagnostics);
    Compiler::Variables ignored;
    inspect(evaluate(parsed.block, parsed.diagnostics, ignored));
    is_inspected = true;
    return false;
  });
  parsed.is_kept = runtime.table.routines().size() > routine_count;
  return is_inspected ? Outcome{} : outcome;
}

void EntryRunner::take_variables_from(const EntryRunner& other) {
  Counterparts counterparts(world_.runtime);
  for (const auto& [name, value] : other.variables) counterparts.want(value);
  for (const auto& [name, value] : other.variables) variables[name] = counterparts.of(value);
}

void EntryRunner::declare(Module& module, Diagnostics& diagnostics) {
  Runtime& runtime = world_.runtime;
  const Linker::Unit unit{runtime.names.top(), &module};
  const std::vector<Newborn> newborns = Linker(runtime, diagnostics, &world_.console).link({&unit, 1});
  refuse_mistakes(diagnostics);
  begin_lives(runtime, newborns, diagnostics);
  refuse_mistakes(diagnostics);
}

Value EntryRunner::evaluate(const Expr& block, Diagnostics& diagnostics, Compiler::Variables& changed) {
  Runtime& runtime = world_.runtime;
  NameUses uses(runtime.names, runtime.table, diagnostics);
  uses.package = runtime.names.top();
  auto [body, names] = Compiler::entry(uses, block, variables);
  refuse_mistakes(diagnostics);

  Dispatcher& nothing_in_particular = runtime.function("function", 0);
  const Definition entry{std::move(body)};
  const std::array chain{&entry, runtime.table.end_of_chain()};
  const Value results = runtime.vm.call_chain(nothing_in_particular, chain.data(), {});
  if (results.is_nil()) return {};  // it waits, and takes its variables with it
  for (std::size_t i = 0; i < names.size(); ++i) changed[names[i]] = results.as_list()[i + 1];
  return results.as_list()[0];
}

}  // namespace ilk
