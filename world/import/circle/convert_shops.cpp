#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "functions/text/unicode.hpp"
#include "functions/value/show.hpp"
#include "world/import/circle/convert.hpp"

namespace ilk::circle {
namespace {

// In the order of the file. A keeper never runs out of money, so the fourth has no occasion.
constexpr std::array<std::string_view, 7> occasions{"not_stocked", "not_held", "not_wanted", "",
                                                    "too_dear",    "sold",     "bought"};

// The `%s` that a message starts with only tells the game whom to send it to.
std::string keepers_line(std::string_view message) {
  if (message.starts_with("%s"))
    message.remove_prefix(std::min(message.find_first_not_of(" ,", 2), message.size()));
  std::string line;
  for (std::size_t i = 0; i < message.size(); ++i) {
    const std::string_view code = message.substr(i, 2);
    const std::string_view meaning = code == "%s"   ? "$name"
                                     : code == "%d" ? "$price"
                                     : code == "%%" ? "%"
                                                    : "";
    line += meaning.empty() ? code.substr(0, 1) : meaning;
    if (!meaning.empty()) ++i;
  }
  return line;
}

void add_lines(Declaration& keeper, const Shop& shop, const Catalogue& world) {
  Datum entries = Datum::table();
  for (std::size_t i = 0; i < occasions.size(); ++i) {
    const std::string line = keepers_line(world.line(shop.messages.at(i)));
    if (!occasions[i].empty() && !line.empty()) entries.put(Datum::text(occasions[i]), Datum::text(line));
  }
  keeper.add_some("shop_lines", entries);
}

void add_trades(Declaration& keeper, const Shop& shop, const Catalogue& world) {
  std::set<std::string> whole_kinds;
  std::map<std::string, std::string> keywords_by_kind;
  for (const Trade& trade : shop.trades) {
    const std::string kind(kind_of_type(trade.type, world));
    std::string words = trade.keywords;
    if (words.find_first_of("&*^'") != std::string::npos) {
      world.report.left_out(
          "conditions on what a shop buys, other than \"or\"", shop.origin,
          fmt::format("shop {} buys any {}, not just `{}`", shop.vnum, kind, sanitize(words)));
      words.clear();
    }
    std::ranges::replace_if(
        words, [](char byte) { return std::string_view("|+()[]{}").find(byte) != std::string_view::npos; },
        ' ');
    if (world.keywords(words).empty()) whole_kinds.insert(kind);
    keywords_by_kind[kind] += " " + words;
  }
  std::vector<std::string> kinds;
  Datum conditions = Datum::table();
  for (const auto& [kind, words] : keywords_by_kind) {
    kinds.push_back(kind);
    if (!whole_kinds.contains(kind)) conditions.put(Datum::name(kind), Datum::texts(world.keywords(words)));
  }
  keeper.add_some("buys", Datum::names(kinds));
  keeper.add_some("buys_only", conditions);
}

template <class Kind>
std::vector<std::string> existing(const Shop& shop, const std::vector<Vnum>& vnums,
                                  const Catalogue::ByVnum<Kind>& known, std::string (*name_of)(Vnum),
                                  const std::string& cause, Report& report) {
  std::vector<std::string> names;
  std::set<Vnum> seen;
  for (const Vnum vnum : vnums) {
    if (!known.contains(vnum)) {
      report.left_out(cause, shop.origin, fmt::format("shop {} names {}", shop.vnum, name_of(vnum)));
    } else if (seen.insert(vnum).second) {
      names.push_back(name_of(vnum));
    }
  }
  return names;
}

}  // namespace

void add_shop(Declaration& keeper, const Shop& shop, const Catalogue& world) {
  Report& report = world.report;
  keeper.is_also("shopkeeper");
  const auto wares =
      existing(shop, shop.wares, world.objects, object_name, "wares that do not exist", report);
  for (const std::string& ware : wares) world.link(keeper.name, ware);
  keeper.add_some("wares", Datum::names(wares));
  keeper.add("sell_rate", to_source(shop.selling_rate));
  add_trades(keeper, shop, world);
  keeper.add("buy_rate", to_source(shop.buying_rate));
  const auto rooms =
      existing(shop, shop.rooms, world.rooms, room_name, "rooms of shops that do not exist", report);
  keeper.set("trades_in", Datum::names(rooms));
  if (rooms.empty())
    report.left_out("trade at shops that have no room", shop.origin,
                    fmt::format("give {} a room in `trades_in`", mobile_name(shop.keeper)));
  add_lines(keeper, shop, world);

  constexpr int last_hour = 23;
  if (shop.hours[0] > 0 || shop.hours[1] < last_hour)
    keeper.set("opening_hours", Datum::list_of(shop.hours, Datum::number));
  keeper.add_some("barred_to", flag_names(shop.shunned, outcasts));
  report.imported(Part::shops);
}

}  // namespace ilk::circle
