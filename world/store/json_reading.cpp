#include "functions/syntax/names_in_code.hpp"
#include "world/files/json_forms.hpp"
#include "world/store/codec.hpp"
#include "world/store/json_encoding.hpp"

namespace ilk {
namespace {

// Leaves room for all that could ever be made after it, in the 56 bits that a Value has.
constexpr std::int64_t max_saved_number = std::int64_t{1} << 52U;
constexpr double max_saved_seconds = 1e13;

// It reads before anything is linked, so its atoms are its own, and stand only for their names.
class SectionReader : JsonForms, CodeNumbers {
 public:
  SectionReader(const SavedSection& section, const Sources& sources, Module& scratch,
                Diagnostics& diagnostics)
      : JsonForms(*section.source, sources, scratch, diagnostics) {}

  ExportedImage read(const Json& section) && {
    const Json nothing{Json::Kind::object};
    const Json no_timers{Json::Kind::array};
    const Json* entities = &nothing;
    const Json* values = &nothing;
    const Json* timers = &no_timers;
    WorldTime now = 0;
    const auto into = [](const Json*& part) { return [&part](const Json& json) { part = &json; }; };
    by_key(section, {{"clock", [&](const Json& json) { now = time(json); }},
                     {"next_number", [&](const Json& json) { next_number_ = number(json); }},
                     {"keys",
                      [&](const Json& keys) {
                        each_string(keys, [&](const Json& key) { result_.keys.push_back(name(key)); });
                      }},
                     {"names",
                      [&](const Json& json) {
                        each_entry(json, [&](auto& alias, auto& meant) { add_alias(alias, meant); });
                      }},
                     {"done", [&](const Json& json) { read_done(json); }},
                     {"routines", [&](const Json& json) { read_routines(json); }},
                     {"entities", into(entities)},
                     {"values", into(values)},
                     {"timers", into(timers)}});
    read_entities(*entities);
    each_entry(*values, [&](const Json& tuple, const Json& json) { read_value(tuple, json); });
    if (!timers->is_array()) diagnostics_.error(timers->at, "expected a list of timers");
    for (const Json& timer : timers->is_array() ? timers->items : no_timers.items)
      diagnostics_.attempt(timer.at, [&] { read_timer(timer); });

    image_.facts.put(clock_fact, ClockFact{static_cast<std::uint64_t>(now), next_number_}.row());
    image_.origin = Image::Origin::export_file;
    symbols_.put_all(image_.symbols);
    return std::move(result_);
  }

 private:
  static std::uint64_t number(const Json& json) {
    if (!json.scalar.is_int() || json.scalar.as_int() < 1 || json.scalar.as_int() > max_saved_number)
      reject(json, fmt::format("expected a whole number from 1 to {}", max_saved_number));
    return json.scalar.as_int();
  }

  static WorldTime time(const Json& json) {
    if (!json.scalar.is_number() || json.scalar.as_real() < 0 || json.scalar.as_real() > max_saved_seconds)
      reject(json, fmt::format("expected a number of seconds from 0 to {}", max_saved_seconds));
    return std::llround(json.scalar.as_real() * time_a_second);
  }

  void add_alias(const Json& alias, const Json& meant) {
    const std::string whole = meant.is_string() ? meant.scalar.as_string() : "";
    const std::size_t dot = whole.rfind('.');
    if (dot == std::string::npos)
      reject(meant, R"(expected a package and one of its names, as in "stock.scenery")");
    symbols_.add({whole.substr(dot + 1), whole.substr(0, dot), Symbol::Standing::hidden},
                 hierarchy_.intern(name(alias).text));
  }

  void read_done(const Json& json) {
    DoneLines done;
    each_entry(json, [&](const Json& package, const Json& lines) {
      std::set<std::string>& its = done[package.scalar.as_string()];
      each_string(lines, [&](const Json& line) { its.insert(line.scalar.as_string()); });
    });
    image_.facts.put(done_fact, row_of(done));
  }

  void read_routines(const Json& routines) {
    if (!routines.is_array()) reject(routines, "expected a list of routines");
    for (const Json& routine : routines.items) {
      CodeRow code;
      const auto lines_into = [](std::string& text) {
        return [&text](const Json& lines) {
          std::string_view between;
          each_string(lines, [&](const Json& line) {
            text.append(std::exchange(between, "\n")) += line.scalar.as_string();
          });
        };
      };
      by_key(routine, {{"package", lines_into(code.package)},
                       {"at", lines_into(code.place)},
                       {"source", lines_into(code.source)}});
      image_.code.put(image_.code.size() + 1, code.row());
    }
  }

  // Its pieces, too, only stand for others: each has the number of its routine for a hash.
  std::uint64_t number_of(const Piece& piece) override { return piece.hash; }

  Value closure(const Expr& call) {
    const Expr& head = call.items.front();
    const auto is_up_to = [&](std::size_t place, std::int64_t least, std::int64_t most) {
      const Value& number = head.items[place].value;
      return number.is_int() && number.as_int() >= least && number.as_int() <= most;
    };
    if (head.kind != Expr::Kind::call || head.name != "routine" || head.items.size() != 2 ||
        !is_up_to(0, 1, static_cast<std::int64_t>(image_.code.size())) ||
        !is_up_to(1, 0, std::numeric_limits<std::uint32_t>::max()))
      TokenStream::reject(
          head.at, R"(a saved function is routine(N, PART)(VALUES), with N counting among the "routines")");
    std::vector<Value> values = constants(call, 1);
    return {pieces_.emplace_back(Piece{.hash = static_cast<std::size_t>(head.items[0].value.as_int()),
                                       .part = static_cast<std::uint32_t>(head.items[1].value.as_int())}),
            values};
  }

  Atom& atom(const Name& name, bool must_be_known = true) {
    Atom& atom = hierarchy_.intern(name.text);
    if (must_be_known) result_.mentions.emplace(symbols_.of(atom), name.at);
    return atom;
  }

  // An entity is encoded by its number alone, so a destroyed one will do to stand for it.
  Value reference(const Name& name, bool must_be_known = true) {
    const auto listed = numbers_.find(name.text);
    const std::uint64_t number = listed != numbers_.end() ? listed->second : number_in(name.text);
    return number != 0 ? Value::destroyed(number) : Value(&atom(name, must_be_known));
  }

  std::vector<Value> constants(const Expr& expression, std::size_t first) {
    std::vector<Value> parts;
    parts.reserve(expression.items.size());
    for (const Expr& item : std::span(expression.items).subspan(first)) parts.push_back(constant(item));
    if (std::ranges::any_of(parts, [](const Value& part) { return part.depth() > max_value_depth; }))
      TokenStream::reject(expression.at, fmt::format("lists and maps are nested past the limit of depth {}",
                                                     max_value_depth));
    return parts;
  }

  // What `to_source` writes. A text is only ever a literal here, so nothing in one runs.
  Value constant(const Expr& expression) {
    if (expression.kind == Expr::Kind::call_value) return closure(expression);
    std::vector<Value> parts = constants(expression, 0);
    switch (expression.kind) {
      case Expr::Kind::invalid:
      case Expr::Kind::literal: return expression.value;
      case Expr::Kind::name:
      case Expr::Kind::key:
        return reference({expression.name, expression.at}, expression.kind == Expr::Kind::name);
      case Expr::Kind::negate: return negate(parts.front());
      case Expr::Kind::list: return parts;
      case Expr::Kind::map: {
        Map map;
        for (std::size_t i = 0; i < parts.size(); i += 2) map.set(parts[i], parts[i + 1]);
        return map;
      }
      default:
        if (expression.kind == Expr::Kind::block && parts.size() == 1) return parts.front();
        TokenStream::reject(expression.at, "a saved value must be a constant");
    }
  }

  void read_entities(const Json& entities) {
    std::map<std::uint64_t, std::pair<Name, const Json*>> by_number;
    std::vector<std::pair<Name, const Json*>> unnumbered;
    each_entry(entities, [&](const Json& entity, const Json& facts) {
      const Json* given = nullptr;
      each_entry(facts, [&](const Json& fact, const Json& json) {
        given = lower(fact) == "number" ? &json : given;
      });
      if (given == nullptr) return unnumbered.emplace_back(name(entity), &facts), void();
      if (!by_number.try_emplace(number(*given), name(entity), &facts).second)
        reject(*given, "two entities have this number");
    });
    if (!by_number.empty()) next_number_ = std::max(next_number_, by_number.rbegin()->first + 1);
    for (const auto& one : unnumbered) by_number[next_number_++] = one;
    for (const auto& [number, one] : by_number) numbers_[one.first.text] = number;
    for (const auto& [number, one] : by_number) {
      image_.declared.put(number, Declared{symbols_.of(atom(one.first))}.row());
      if (one.second->is_object()) image_.entities.put(number, entity_row(*one.second));
    }
  }

  // Which parents are aspects is not known yet, so all are listed as kinds, for the load to sort out.
  std::string entity_row(const Json& facts) {
    Heading heading{.has_declared_shape = true, .has_declared_location = true};
    std::string parents;
    bool is_destroyed = false;
    by_key(facts, {{"number", [](const Json&) {}},
                   {"arrival", [&](const Json& json) { heading.arrival = number(json); }},
                   {"destroyed", [&](const Json& json) { is_destroyed = truth(json); }},
                   {"connected", [&](const Json& json) { heading.is_connected = truth(json); }},
                   {"is",
                    [&](const Json& json) {
                      heading.has_declared_shape = false;
                      each_string(json, [&](const Json& parent) {
                        put_number(parents, symbols_.of(atom(name(parent))));
                      });
                    }},
                   {"location", [&](const Json& json) {
                      heading.has_declared_location = false;
                      if (!json.is_string()) return;
                      if (!numbers_.contains(lower(json)))
                        reject(json, R"(a location must be among the saved "entities" too)");
                      heading.location = numbers_.find(lower(json))->second;
                    }}});
    heading.kinds = parents;
    std::string row;
    heading.write(row);
    put_number(row, 0);
    return is_destroyed ? "" : row;
  }

  void read_value(const Json& key, const Json& json) {
    const std::vector<Expr> tuple = parse(key, [](Parser& parser, auto) { return parser.lone_tuple(); });
    std::vector<Value> arguments;
    for (const Expr& argument : std::span(tuple).subspan(1)) arguments.push_back(constant(argument));
    const Value value = constant(data(json));
    encoder_.put_tuple(image_.tuples, atom({tuple.front().name, tuple.front().at}), arguments, &value);
  }

  void read_timer(const Json& timer) {
    std::optional<WorldTime> due;
    const Atom* function = nullptr;
    Value arguments = std::vector<Value>();
    by_key(timer, {{"due", [&](const Json& json) { due = time(json); }},
                   {"call",
                    [&](const Json& json) {
                      each_string(json, [&](const Json& one) { function = &atom(name(one)); });
                    }},
                   {"arguments", [&](const Json& json) { arguments = constant(data(json)); }}});
    const bool waits = arguments.is_list() && arguments.as_list().size() > 0 &&
                       arguments.as_list()[0].is_function() &&
                       arguments.as_list()[0].as_closure().piece().part != 0;
    if (function == nullptr || !arguments.is_list() || (!waits && arguments.as_list().size() > max_arity))
      refuse(R"(a timer needs "call", a function's name, and "arguments", a list of up to {})", max_arity);
    image_.timers.put(image_.timers.size() + 1, encoder_.timer_row(due.value_or(waits ? never : 0), *function,
                                                                   arguments.as_list().items()));
  }

  Hierarchy hierarchy_;
  Entities entities_;
  Names names_{hierarchy_, entities_};
  Symbols symbols_{hierarchy_, names_, {}};
  std::deque<Piece> pieces_;
  Encoder encoder_{symbols_, *this};
  ExportedImage result_;
  Image& image_ = result_.image;
  std::map<std::string_view, std::uint64_t, std::less<>> numbers_;
  std::uint64_t next_number_ = 1;
};

}  // namespace

ExportedImage read_saved_section(const SavedSection& section, const Sources& sources,
                                 Diagnostics& diagnostics) {
  Module scratch;
  return SectionReader(section, sources, scratch, diagnostics).read(section.json);
}

}  // namespace ilk
