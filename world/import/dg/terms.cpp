#include "world/import/dg/terms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "functions/finally.hpp"
#include "functions/text/unicode.hpp"
#include "world/import/writer.hpp"

namespace ilk::dg {
namespace {

using Type = Term::Type;

constexpr char32_t first_hole = 0xF0000;
constexpr char hole_lead = '\xF3';
constexpr std::size_t hole_size = 4;

// Loosest first. The game splits at the first of a kind, so 9 - 3 - 2 is 8.
constexpr std::array<std::string_view, 14> signs{"||", "&&", "==", "!=", "<=", ">=", "<",
                                                 ">",  "/=", "-",  "+",  "/",  "*",  "!"};

// The package has `dg_NAME` for each of these. Any other field is a variable that is kept on the thing.
constexpr std::string_view numeric_fields =
    " affect affects align armor canbeseen cha con contains cost cost_per_day count damroll dex drunk exp "
    "gold has_in has_item hasattached hitp hitroll hunger id int is_killer is_pc is_thief level mana "
    "maxhitp maxmana maxmove move npcflag prac pref qp qpnts quest questdone questpoints roomflag "
    "saving_breath saving_para saving_petri saving_rod saving_spell str stradd strlen thirst timer val0 "
    "val1 val2 val3 varexists vnum wait wearflag weight wis zonenumber ";
constexpr std::string_view other_fields =
    " alias car carried_by cdr charat class contents down east eq extra fighting follower heshe himher "
    "hisher inventory is_inroom master mudcommand name next_in_list next_in_room north oset people pos "
    "room sector sex shortdesc skill skillset south title toupper trim type up weather west worn_by "
    "zonename ";

// The game ignores an argument to these, and the package has no definition that takes one.
constexpr std::string_view fields_without_argument = " car cdr mudcommand strlen toupper trim ";

bool is_among(std::string_view list, const std::string& word) {
  return !word.empty() && word.find(' ') == std::string::npos &&
         list.find(" " + word + " ") != std::string_view::npos;
}

std::size_t hole_index(std::string_view text) { return take_code_point(text) - first_hole; }

// Of the bracket or quote at `at`; the last byte if it is never closed.
std::size_t closer_of(std::string_view text, std::size_t at) {
  if (text[at] == '"') return std::min(text.find('"', at + 1), text.size() - 1);
  for (int depth = 0; at < text.size(); ++at) {
    if (text[at] == '"') {
      at = closer_of(text, at);
    } else if (text[at] == '(') {
      ++depth;
    } else if (text[at] == ')' && --depth == 0) {
      return at;
    }
  }
  return text.size() - 1;
}

std::size_t find_sign(std::string_view text, std::string_view sign) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == sign[0] && text.substr(at).starts_with(sign)) return at;
    if (text[at] == '(' || text[at] == '"') at = closer_of(text, at);
  }
  return std::string_view::npos;
}

std::string bracketed(const Term& term) { return term.needs_brackets ? "(" + term.code + ")" : term.code; }

}  // namespace

bool has_hole(std::string_view text) { return text.find(hole_lead) != std::string_view::npos; }

std::string without_holes(std::string_view text) {
  std::string kept(text);
  for (auto at = kept.find(hole_lead); at != std::string::npos; at = kept.find(hole_lead, at))
    kept.erase(at, hole_size);
  return kept;
}

std::optional<int> whole_number(std::string_view text) {
  int number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return std::to_string(number) == text ? std::optional(number) : std::nullopt;
}

void Terms::descend() {
  if (++depth_ > 2 * deepest_nesting) throw Remark{line_, "with an expression nested too deep"};
}

std::string Terms::substitute(std::string_view text) {
  descend();
  const Finally leave([this] { --depth_; });
  std::string result;
  for (auto mark = text.find('%'); mark != std::string_view::npos; mark = text.find('%')) {
    result += text.substr(0, mark);
    text.remove_prefix(mark + 1);
    if (text.starts_with('%')) {
      result += '%';
      text.remove_prefix(1);
    } else if (!text.empty()) {
      Term found = reference(text);
      append_code_point(result, first_hole + holes_.size());
      holes_.push_back(std::move(found));
    }
  }
  return result.append(text);
}

// name.field(argument).field%, which is taken from the front of `rest`.
Term Terms::reference(std::string_view& rest) {
  const std::string_view spelt = rest.substr(0, rest.find_first_of("%."));
  rest.remove_prefix(spelt.size());
  std::vector<Field> fields;
  for (int depth = 0; !rest.empty();) {
    const char byte = rest[0];
    rest.remove_prefix(1);
    if (depth == 0 && byte == '%') break;
    if (depth == 0 && byte == '.') {
      fields.emplace_back();
    } else if (byte == '(' || (byte == ')' && depth > 0)) {
      depth += byte == '(' ? 1 : -1;
    } else {
      (depth > 0 ? fields.back().argument : fields.back().name) += byte;
    }
  }
  if (fields.size() > deepest_nesting) throw Remark{line_, "with an expression nested too deep"};
  for (Field& field : fields) field = {to_lower(field.name), substitute(field.argument)};
  std::erase_if(fields, [](const Field& field) { return field.name.empty(); });

  const std::string name = to_lower(spelt);
  const bool is_own = variables_.is_assigned(name);
  std::optional<Term> found = is_own || fields.empty() ? std::nullopt : built_in(name, fields[0]);
  if (found) {
    fields.erase(fields.begin());
  } else if (!is_own && (name == "self" || name == "global")) {
    found = Term{name == "self" ? "me" : "dg_world()"};
  } else {
    found = Term{variable(name)};
  }
  for (const Field& field : fields) found = field_of(*found, field);
  return *found;
}

std::string Terms::variable(std::string_view name) {
  if (!has_hole(name)) return variables_.read(to_lower(name));
  variables_.note_computed_name();
  return fmt::format("dg_var(t, {})", value(name));
}

std::optional<Term> Terms::built_in(const std::string& name, const Field& field) {
  const auto call = [&](Type type) { return Term{fmt::format("dg_{}({})", name, value(field.name)), type}; };
  if (name == "random" && field.name == "char") return Term{"dg_random_creature()"};
  if (name == "random" && field.name == "dir") return Term{"dg_random_way()"};
  if (name == "random") return call(Type::integer);
  if (name == "time") return call(Type::numeric);
  if (name == "people") return Term{fmt::format("dg_headcount({})", value(field.name)), Type::integer};
  if (name == "happyhour") return Term{"0", Type::integer};
  if (name == "global") return Term{fmt::format("dg_world().dg_kept({})", value(field.name))};
  if (name != "findmob" && name != "findobj") return std::nullopt;
  return Term{fmt::format("dg_{}({}, {})", name, value(field.name), value(field.argument)), Type::integer};
}

Term Terms::field_of(const Term& owner, const Field& field) {
  if (has_hole(field.name))
    return {fmt::format("{}.dg_read({}, {})", owner.code, value(field.name), value(field.argument))};
  const bool is_numeric = is_among(numeric_fields, field.name);
  if (!is_numeric && !is_among(other_fields, field.name))
    return {fmt::format("{}.dg_kept({})", owner.code, areas::literal(sanitize(field.name)))};
  // These two are also the names of commands.
  const std::string name = field.name == "affect" ? "affect_of" : field.name == "wait" ? "lag" : field.name;
  const bool has_argument = !field.argument.empty() && !is_among(fields_without_argument, field.name);
  const std::string argument = has_argument ? "(" + value(field.argument) + ")" : "";
  return {fmt::format("{}.dg_{}{}", bracketed({owner.code, owner.type, whole_number(owner.code).has_value()}),
                      name, argument),
          is_numeric ? Type::numeric : Type::any};
}

Term Terms::term(std::string_view text) {
  text = trim(text);
  if (text.size() == hole_size && text[0] == hole_lead) return holes_.at(hole_index(text));
  if (whole_number(text)) return {std::string(text), Type::integer};
  return {this->text(text)};
}

std::string Terms::text(std::string_view text) {
  const std::string quoted = areas::literal(setting_.styled(text));
  std::string source;
  std::string_view rest = quoted;
  for (auto at = rest.find(hole_lead); at != std::string_view::npos; at = rest.find(hole_lead)) {
    source.append(rest.substr(0, at)).append("{").append(holes_.at(hole_index(rest.substr(at))).code) += '}';
    rest.remove_prefix(at + hole_size);
  }
  return source.append(rest);
}

std::vector<std::string> Terms::holes_in(std::string_view text) {
  std::vector<std::string> sources;
  for (auto at = text.find(hole_lead); at != std::string_view::npos; at = text.find(hole_lead, at + 1))
    sources.push_back(holes_.at(hole_index(text.substr(at))).code);
  return sources;
}

Term Terms::evaluate(std::string_view expression) {
  descend();
  const Finally leave([this] { --depth_; });
  expression = trim(expression);
  if (whole_number(expression)) return term(expression);
  for (const std::string_view sign : signs) {
    const auto at = find_sign(expression, sign);
    if (at == std::string_view::npos) continue;
    const Term left = evaluate(expression.substr(0, at));
    return combine(sign, left, evaluate(expression.substr(at + sign.size())));
  }
  if (!expression.starts_with('(')) return term(substitute(expression));
  const std::size_t closer = closer_of(expression, 0);
  return evaluate(expression.substr(1, expression[closer] == ')' ? closer - 1 : closer));
}

Term Terms::combine(std::string_view sign, const Term& left, const Term& right) const {
  const auto call = [&](std::string_view function, Type type) {
    return Term{fmt::format("dg_{}({}, {})", function, stored(left), stored(right)), type};
  };
  const auto infix = [](const std::string& a, std::string_view word, const std::string& b, Type type) {
    return Term{fmt::format("{} {} {}", a, word, b), type, true};
  };
  const auto operand = [](const Term& term) {
    return term.type == Type::integer ? bracketed(term) : as_number(term);
  };
  if (sign == "!") return {"not " + bracketed(as_truth(right)), Type::truth};
  if (sign == "||") return infix(as_truth(left).code, "or", as_truth(right).code, Type::truth);
  if (sign == "&&") {
    const auto side = [](const Term& term) {
      return term.code.find(" or ") == std::string::npos ? term.code : bracketed(term);
    };
    return infix(side(as_truth(left)), "and", side(as_truth(right)), Type::truth);
  }
  if (sign == "/=") return call("includes", Type::truth);
  if (sign == "/") return call("divide", Type::integer);
  if (sign == "*") return call("times", Type::integer);
  if (sign == "+" || sign == "-") return infix(operand(left), sign, operand(right), Type::integer);

  const auto is_at_least = [&](Type type) {
    return left.type >= type && right.type >= type && left.type != Type::truth && right.type != Type::truth;
  };
  const bool is_equality = sign == "==" || sign == "!=";
  if (is_at_least(is_equality ? Type::numeric : Type::integer))
    return infix(left.code, sign, right.code, Type::truth);
  if (is_equality) return {(sign == "!=" ? "not " : "") + call("same", Type::truth).code, Type::truth};
  return call(sign == "<"    ? "below"
              : sign == ">"  ? "above"
              : sign == "<=" ? "at_most"
                             : "at_least",
              Type::truth);
}

std::string Terms::stored(const Term& term) {
  return term.type == Type::truth ? fmt::format("dg_flag({})", term.code) : term.code;
}

std::string Terms::as_number(const Term& term) {
  if (term.code == R"("")") return "0";
  return term.type == Type::integer || term.type == Type::truth ? stored(term)
                                                                : fmt::format("dg_number({})", term.code);
}

Term Terms::as_truth(const Term& term) {
  return term.type == Type::truth ? term : Term{fmt::format("dg_true({})", term.code), Type::truth};
}

}  // namespace ilk::dg
