#include "server/console/callers.hpp"

#include "functions/value/containers.hpp"

namespace ilk {
namespace {

constexpr std::size_t most_callers_listed = 200;

class CallerSearch {
 public:
  CallerSearch(const Table& table, const Atom& wanted) : wanted_(wanted) {
    if (const Function* function = table.find(wanted)) {
      for (const auto& dispatcher : function->dispatchers) {
        if (dispatcher) dispatchers_.push_back(dispatcher.get());
      }
    }
    for (const Function* function : table.functions()) {
      for (const Definition* definition : function->definitions()) search(*(user_ = definition));
    }
  }

  struct Use {
    const Definition* user;
    std::string_view manner;
  };
  std::multimap<Location, Use> uses;

 private:
  void search(const Definition& definition) {
    if (definition.body.code() == nullptr) return search(definition.body.constant_or_nil(), definition.at);
    const Code& code = *definition.body.code();
    for (std::size_t i = 0; i < code.instructions.size(); ++i) {
      const Instruction& instruction = code.instructions[i];
      const Location at = code.locations[i];
      if (instruction.op == Op::load) {
        search(*instruction.constant, at);
      } else if (instruction.op == Op::make_function) {
        search(static_cast<const RoutinePart*>(instruction.piece)->routine->definition);
      } else if (std::ranges::count(dispatchers_, instruction.dispatcher) > 0) {
        const bool assigns = instruction.op >= Op::assign0 && instruction.op <= Op::update_stored;
        uses.emplace(at, Use{user_, assigns ? "assigns" : "calls"});
      }
    }
  }

  void search(const Value& value, Location at) {
    if (value.is_function()) {
      search(part_of(value).routine->definition);
    } else if (value.is_list()) {
      for (const Value& element : value.as_list().items()) search(element, at);
    } else if (value.is_map()) {
      for (const auto& entry : value.as_map()) {
        search(entry.key, at);
        search(entry.value, at);
      }
    } else if (value.is_reference() && !value.is_nil()) {
      const Atom* name = value.is_atom() ? value.as_atom() : value.as_entity()->name;
      if (name == &wanted_) uses.emplace(at, Use{user_, "names"});
    }
  }

  const Atom& wanted_;
  std::vector<const Dispatcher*> dispatchers_;
  const Definition* user_ = nullptr;
};

}  // namespace

std::string list_callers(Runtime& runtime, std::string_view name) {
  if (name.empty()) refuse("write `callers` and a name, as in `callers send`");
  Atom* atom = runtime.names.find(name, runtime.names.top());
  if (atom == nullptr) refuse("unknown name `{}`{}", name, runtime.names.hint(name, Atom::Role::function));

  // One line for each line of code, in the order of the files.
  std::vector<std::pair<std::string, std::set<std::string_view>>> lines;
  const CallerSearch search(runtime.table, *atom);
  for (const auto& [at, use] : search.uses) {
    std::string line =
        fmt::format("{}  {}", use.user->pattern_text(),
                    runtime.sources.file_and_line(use.user->package == Names::built_in ? 0 : at));
    if (lines.empty() || lines.back().first != line) lines.emplace_back().first = std::move(line);
    lines.back().second.insert(use.manner);
  }
  if (lines.empty()) return fmt::format("No definition uses `{}`.", name);
  std::string text;
  for (const auto& [line, manners] : std::span(lines).first(std::min(lines.size(), most_callers_listed)))
    text += fmt::format("{}  {} it\n", line, fmt::join(manners, " and "));
  if (lines.size() > most_callers_listed)
    text += fmt::format("… and {} more", lines.size() - most_callers_listed);
  return text;
}

}  // namespace ilk
