#include "world/history/legend.hpp"

#include <fmt/ranges.h>

#include "functions/text/unicode.hpp"
#include "functions/value/show.hpp"
#include "world/store/rows.hpp"

namespace ilk::history {
namespace {

constexpr std::size_t longest_value = 60;
constexpr std::size_t bytes_of_the_longest = longest_value * 4;

}  // namespace

Legend::Legend(World& world, Saver& saver) : world(world), symbols(saver.symbols), encoder(saver.encoder) {
  for (const Atom& atom : world.runtime.hierarchy.atoms()) {
    if (atom.role == Atom::Role::entity) names_.emplace(atom.entity_number, &atom);
  }
}

std::string Legend::name(std::uint64_t entity) const {
  const auto found = names_.find(entity);
  return found != names_.end() ? found->second->name : fmt::format("#{}", entity);
}

std::string Legend::entity(std::uint64_t number) const {
  if (number == 0) return "nowhere";
  const std::string player = world.host.name_of(number);
  return player.empty() ? name(number) : fmt::format("{} ({})", name(number), player);
}

std::string Legend::shape(std::string_view bytes) const {
  std::vector<std::string> names;
  for (ByteReader lists(bytes); lists.has_more();) {
    for (ByteReader in(lists.text()); in.has_more();) names.emplace_back(symbols[in.number()].name);
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

void Legend::add_value(std::string& text, ByteReader& in) const {
  if (text.size() > bytes_of_the_longest) return void(take_values(in));
  const SavedToken token = SavedToken::read(in);
  switch (token.mark) {
    case Mark::nil: text += "nil"; return;
    case Mark::no: text += "false"; return;
    case Mark::yes: text += "true"; return;
    case Mark::integer: text += to_source(token.number); return;
    case Mark::real: text += to_source(std::bit_cast<double>(token.number)); return;
    case Mark::text: text += brief(token.text); return;
    case Mark::entity: text += name(token.number); return;
    case Mark::declared:
    case Mark::name: text += symbols[token.number].name; return;
    case Mark::closure:
      take_values(in, token.held);
      text += token.part == 0 ? "a function" : "waiting";
      return;
    case Mark::list:
    case Mark::map: break;
  }
  text += token.mark == Mark::map && token.held == 0 ? "[:" : "[";
  for (std::uint64_t place = 0; place < token.held; ++place) {
    if (place > 0 && text.size() <= bytes_of_the_longest)
      text += token.mark == Mark::map && place % 2 == 1 ? ": " : ", ";
    add_value(text, in);
  }
  text += ']';
}

std::string Legend::value(std::string_view bytes) const {
  if (bytes.empty() || bytes == too_long) return bytes.empty() ? "unset" : "(long)";
  std::string text;
  ByteReader in(bytes);
  add_value(text, in);
  return cut_to(longest_value, text);
}

std::string Legend::call(std::uint64_t function, std::string_view arguments) const {
  std::vector<std::string> shown;
  for (ByteReader in(arguments); in.has_more();) shown.push_back(value(take_values(in)));
  return fmt::format("{}({})", symbols[function].name, fmt::join(shown, ", "));
}

std::string Legend::tuple(std::uint64_t owner, const StoredHead& head) const {
  if (owner != 0 && head.arity == 1) return fmt::format("{}.{}", name(owner), symbols[head.function].name);
  return call(head.function, head.arguments);
}

std::string Legend::timer(const Edit& edit) const {
  const TimerRow row = TimerRow::read(edit.after.empty() ? edit.before : edit.after);
  return fmt::format("timer {} {}", call(row.function, row.arguments), edit.after.empty() ? "ended" : "set");
}

std::string Legend::edit(const Edit& edit) const {
  const auto slot = [&] { return tuple(edit.number, StoredHead::of(edit.key, edit.number != 0)); };
  const auto source = [](std::string_view row) {
    return cut_to(longest_value, on_one_line(SavedDeclaration::read(row).source));
  };
  switch (edit.kind) {
    case Edit::Kind::value: return fmt::format("{} {} -> {}", slot(), value(edit.before), value(edit.after));
    case Edit::Kind::element:
      return fmt::format("{} at {}: {} -> {}", slot(), edit.index, value(edit.before), value(edit.after));
    case Edit::Kind::growth: return fmt::format("{} += {}", slot(), value(edit.after));
    case Edit::Kind::shape:
      if (edit.before.empty()) return fmt::format("{} made ({})", entity(edit.number), shape(edit.after));
      if (edit.after.empty())
        return fmt::format("{} destroyed ({})", entity(edit.number), shape(edit.before));
      return fmt::format("{} is {} -> {}", entity(edit.number), shape(edit.before), shape(edit.after));
    case Edit::Kind::place:
      return fmt::format("{}.location {} -> {}", name(edit.number), entity(Place::of(edit.before).holder),
                         entity(Place::of(edit.after).holder));
    case Edit::Kind::presence:
      return entity(edit.number) + (edit.after.empty() ? " disconnected" : " connected");
    case Edit::Kind::timer: return timer(edit);
    case Edit::Kind::console:
      return edit.after.empty() ? fmt::format("withdrew `{}`", source(edit.before))
                                : fmt::format("declared `{}`", source(edit.after));
    case Edit::Kind::rename: return fmt::format("renamed {} to {}", edit.before, edit.after);
    case Edit::Kind::dropped:
    case Edit::Kind::declared:
    case Edit::Kind::fact: break;
  }
  return {};
}

}  // namespace ilk::history
