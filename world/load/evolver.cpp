#include "world/load/evolver.hpp"

#include "functions/compiler/compiler.hpp"
#include "functions/finally.hpp"
#include "world/built.hpp"
#include "world/load/load_error.hpp"

namespace ilk {
namespace {

// A name that has sunk to a mere key of maps has gone too, unless that is all that it was.
Atom* still_there(const Symbols& symbols, const Symbol& symbol) {
  Atom* atom = symbols.find(symbol);
  return atom != nullptr && (atom->role > Atom::Role::key || symbol.owner.empty()) ? atom : nullptr;
}

}  // namespace

Evolver::Evolver(Runtime& runtime, std::span<const Linker::Unit> units) : runtime_(runtime) {
  for (const auto& [package, module] : units) lines_.push_back({package, module->evolution});
}

bool Evolver::see(const Symbols& symbols, const Lines& lines, std::string line) {
  return done_[symbols.name_of(lines.package)].insert(std::move(line)).second && !lines.is_new;
}

bool Evolver::files_have(std::string_view name, PackageId package) const {
  const Atom* atom = runtime_.names.find(name, package);
  return atom != nullptr && atom->role > Atom::Role::key && runtime_.names.owner(*atom) != Names::built_in;
}

void Evolver::act_on_names(Symbols& symbols, const Image& saved, const std::set<std::string>& console_names,
                           Plan& plan) {
  done_ = read_done_lines(saved.facts.find(done_fact));
  // What was saved before these lines existed does not say which packages it used, so none counts as new.
  const bool is_from_before_them = done_.empty() && !saved.facts.find(clock_fact).empty();
  for (Lines& lines : lines_)
    lines.is_new = done_.try_emplace(symbols.name_of(lines.package)).second && !is_from_before_them;
  if (also_retired.empty() &&
      std::ranges::all_of(lines_, [](const Lines& lines) { return lines.evolution.empty(); }))
    return;
  for (std::size_t symbol = 0; symbol < symbols.size(); ++symbol)
    symbols_by_name_.emplace(symbols[symbol].name, symbol);

  // A chain of renames may be spread over files in any order, so those that have not acted are tried again.
  std::vector<std::tuple<PackageId, const Rename*, bool>> waiting;
  for (const Lines& lines : lines_) {
    for (const Rename& line : lines.evolution.renames) {
      const bool is_new = see(symbols, lines, fmt::format("rename {} to {}", line.from.text, line.to.text));
      if (rename(symbols, lines.package, line, is_new, plan)) continue;
      if (is_new && !files_have(line.from.text, lines.package)) note_new_name(lines.package, line);
      waiting.emplace_back(lines.package, &line, is_new && !files_have(line.from.text, lines.package));
    }
  }
  while (std::erase_if(waiting, [&](const auto& one) {
           return rename(symbols, std::get<0>(one), *std::get<1>(one), std::get<2>(one), plan);
         }) > 0) {
  }

  for (const Lines& lines : lines_) {
    for (const Migration& migration : lines.evolution.migrations) {
      if (!see(symbols, lines, "migrate " + migration.label)) continue;
      due_.insert(&migration);
      plan.note_grave("runs the migrations", fmt::format("\"{}\"", migration.label));
    }
    for (const Name& name : lines.evolution.retired) {
      const bool is_new = see(symbols, lines, fmt::format("retire {}", name.text));
      // An old line is not about what the console has declared since.
      if (is_new || !console_names.contains(std::string(name.text)))
        retire(symbols, lines.package, name, is_new, plan);
    }
  }
  for (const std::string& name : also_retired) retire(symbols, runtime_.names.top(), {name}, true, plan);
  symbols_by_name_ = {};
}

bool Evolver::concerns(const Symbols& symbols, const Symbol& symbol, PackageId package) const {
  const Names& names = runtime_.names;
  const Atom* now = still_there(symbols, symbol);
  if (package == names.top()) return now == nullptr || symbol.standing != Symbol::Standing::hidden;
  if (symbol.owner.empty()) return now == nullptr || names.owner(*now).value_or(package) == package;
  const auto is_owner = [&](PackageId one) { return symbols.name_of(one) == symbol.owner; };
  return is_owner(package) ||
         (now == nullptr && std::ranges::any_of(names.packages()[package].uses, is_owner));
}

// Gives whether it acted.
bool Evolver::rename(Symbols& symbols, PackageId package, const Rename& line, bool is_new, Plan& plan) {
  const std::string to(line.to.text);
  // An old line must not take a slip for a rename: a name that was declared anew, and is missing just now.
  const bool may_act_again = files_have(to, package) && !symbols_by_name_.contains(to);
  std::vector<std::uint64_t> renamed;
  for (auto [one, end] = symbols_by_name_.equal_range(std::string(line.from.text)); one != end;) {
    const Symbol symbol = symbols[one->second];
    const bool acts = is_new || (may_act_again && still_there(symbols, symbol) == nullptr);
    if (!acts || !concerns(symbols, symbol, package)) {
      ++one;
      continue;
    }
    renamed.push_back(one->second);
    one = symbols_by_name_.erase(one);
  }
  for (const std::uint64_t symbol : renamed) {
    symbols.set(symbol, files_have(to, package)
                            ? symbols.describe(*runtime_.names.find(to, package))
                            : Symbol{to, symbols[symbol].owner.empty() ? "" : symbols.name_of(package)});
    symbols_by_name_.emplace(to, symbol);
    renamed_symbols_.insert(symbol);
  }
  if (renamed.empty()) return false;
  note_new_name(package, line);
  plan.note("renames", fmt::format("{} to {}", line.from.text, to));
  return true;
}

void Evolver::note_new_name(PackageId package, const Rename& line) {
  const std::string from(line.from.text);
  const std::string to(line.to.text);
  former_names_[to] = replaced(from, former_names_);
  // Where a name is declared anew and the old one is set aside, code goes on with the name, as the files'
  // does.
  const bool is_taken = files_have(from, runtime_.names.top());
  if (is_taken && (package != runtime_.names.top() || !files_have(to, package))) return;
  for (auto& [old, now] : new_names_) now = now == from ? to : now;
  new_names_.emplace(from, to);
}

Atom& Evolver::stand_in_for(const Name& name, PackageId package) {
  for (const auto& [atom, retired] : retired_) {
    if (atom->name == name.text && retired.package == package && !retired.is_declared) return *atom;
  }
  Atom& listed = runtime_.hierarchy.intern(name.text);
  const bool is_free = listed.role <= Atom::Role::key && !retired_.contains(&listed);
  Atom& atom = is_free ? listed : runtime_.names.add_displaced(name.text);
  retired_[&atom] = {package};
  return atom;
}

void Evolver::retire(Symbols& symbols, PackageId package, const Name& name, bool is_new, Plan& plan) {
  if (is_new) plan.note_grave("retires", std::string(name.text));
  if (!files_have(name.text, package)) stand_in_for(name, package);
  for (auto [one, end] = symbols_by_name_.equal_range(std::string(name.text)); one != end; ++one) {
    const Symbol symbol = symbols[one->second];
    if (!concerns(symbols, symbol, package)) continue;
    if (Atom* now = still_there(symbols, symbol); now == nullptr || now->role == Atom::Role::key) {
      symbols.bind(one->second, stand_in_for(name, package));
    } else if (is_new) {
      retired_[now] = {.package = package, .is_declared = true, .role = now->role, .is_in_use = true};
    }
  }
}

void Evolver::stand_in_for_retired() {
  for (const Lines& lines : lines_) {
    for (const Name& name : lines.evolution.retired) {
      if (!files_have(name.text, lines.package)) stand_in_for(name, lines.package);
    }
  }
}

Evolver::Retired* Evolver::retired(const Atom& atom) {
  const auto found = retired_.find(&runtime_.hierarchy.atoms()[atom.id]);
  return found != retired_.end() ? &found->second : nullptr;
}

std::vector<std::pair<std::string_view, Atom*>> Evolver::built_tags() const {
  std::vector<std::pair<std::string_view, Atom*>> tags;
  for (const Lines& lines : lines_) {
    for (const auto& [from, to] : lines.evolution.renames) {
      Atom* name = runtime_.names.find(to.text, lines.package);
      if (Built::number_in_tag(from.text) != 0 && name != nullptr && name->role == Atom::Role::entity)
        tags.emplace_back(from.text, name);
    }
  }
  return tags;
}

void Evolver::with_retired_names(const std::function<void()>& work) {
  Names& names = runtime_.names;
  std::vector<std::pair<Atom*, Atom::Role>> before;
  for (const auto& [atom, retired] : retired_) {
    if (retired.is_declared || files_have(atom->name, retired.package)) continue;
    before.emplace_back(atom, std::exchange(atom->role, retired.role));
    names.set_owns(retired.package, *atom, true);
  }
  const Finally lower([&] {
    for (const auto& [atom, role] : before) {
      atom->role = role;
      names.set_owns(retired_.at(atom).package, *atom, false);
    }
  });
  work();
}

void Evolver::compile_migrations(Diagnostics& diagnostics) {
  NameUses uses(runtime_.names, runtime_.table, diagnostics);
  for (const Lines& lines : lines_) {
    uses.package = lines.package;
    std::map<std::string_view, Location> labels;
    for (const Migration& migration : lines.evolution.migrations) {
      if (const auto [first, is_first] = labels.emplace(migration.label, migration.at); !is_first) {
        diagnostics.repeated(migration.at, first->second,
                             fmt::format("two migrations are labelled \"{}\"", migration.label));
      }
      const Expr block{.kind = Expr::Kind::block, .at = migration.at, .items = {migration.code}};
      Body body = Compiler::entry(uses, block, {}).body;
      if (!due_.contains(&migration)) continue;
      Atom& title = runtime_.hierarchy.add_unlisted(fmt::format("migrate \"{}\"", migration.label));
      compiled_.push_back(
          {&migration,
           {.body = std::move(body), .package = lines.package, .at = migration.at, .terms = {Term{&title}}}});
    }
  }
}

bool Evolver::migrate() {
  Dispatcher& nothing_in_particular = runtime_.table.dispatcher(*runtime_.hierarchy.any(), 0);
  for (const Compiled& one : compiled_) {
    const std::array chain{&one.code, runtime_.table.end_of_chain()};
    const Outcome outcome =
        runtime_.load([&] { runtime_.vm.call_chain(nothing_in_particular, chain.data(), {}); });
    if (outcome) continue;
    const std::string place =
        outcome.place.empty() ? runtime_.sources.file_and_line(one.migration->at) : outcome.place;
    throw LoadError(fmt::format("{}: error: the migration \"{}\" failed: {}\n{}Nothing has been changed.\n",
                                place, one.migration->label, outcome.message, outcome.trace));
  }
  return !compiled_.empty();
}

}  // namespace ilk
