#include <algorithm>

#include "functions/text/unicode.hpp"
#include "world/import/circle/reader.hpp"
#include "world/import/circle/vocabulary.hpp"

namespace ilk::circle {
namespace {

// A list ends in -1, but before version 3 it had a fixed length.
template <class Add>
void read_list(Scanner& in, std::size_t fixed_length, std::string_view expected, Add add) {
  for (std::size_t i = 0; fixed_length == 0 || i < fixed_length; ++i) {
    const std::string_view line = in.line(expected);
    if (line[0] != '-') {
      add(line);
    } else if (fixed_length == 0) {
      return;
    }
  }
}

Trade read_trade(const Scanner& in, std::string_view line) {
  line = line.substr(0, line.find(';'));
  std::string capitals = to_upper(line);
  if (constexpr std::string_view renamed = "FURNITURE"; capitals.starts_with(renamed))
    capitals.replace(0, renamed.size(),
                     entry_of(object_types, static_cast<int>(ObjectType::furniture)).in_shops);
  for (std::size_t type = 0; type < object_types.size(); ++type) {
    const std::string_view name = object_types[type].in_shops;
    if (capitals.starts_with(name))
      return {static_cast<int>(type), std::string(trim(std::string_view(capitals).substr(name.size())))};
  }
  const auto digits = std::min(line.find_first_not_of("0123456789"), line.size());
  return {in.number(line, "a type of object that the shop buys, or -1"),
          std::string(trim(line.substr(digits)))};
}

void read_shop(Scanner& in, Shop& shop, bool has_open_lists) {
  const auto read_vnums = [&](std::vector<Vnum>& into, std::size_t old_length, std::string_view expected) {
    read_list(in, has_open_lists ? 0 : old_length, expected,
              [&](std::string_view line) { into.push_back(in.number(line, expected)); });
  };
  const auto read_rate = [&](std::string_view expected) { return in.rate(in.line(expected), expected); };
  read_vnums(shop.wares, 5, "an object that the shop sells, or -1");
  shop.selling_rate = read_rate("the rate at which the shop sells");
  shop.buying_rate = read_rate("the rate at which the shop buys");
  read_list(in, has_open_lists ? 0 : 5, "a type of object that the shop buys, or -1",
            [&](std::string_view line) { shop.trades.push_back(read_trade(in, line)); });
  for (std::string& message : shop.messages) message = in.text("a shop's message");
  in.number_line("a keeper's temper");
  shop.flags = in.flags(in.fields(1, "a shop's flags")[0]);
  shop.keeper = in.number_line("a shop's keeper");
  shop.shunned = in.flags(in.fields(1, "whom a shop turns away")[0]);
  read_vnums(shop.rooms, 1, "a room of the shop, or -1");
  for (int& hour : shop.hours) hour = in.number_line("an hour at which the shop opens or closes");
}

}  // namespace

void read_shops(Scanner& in, Records& records) {
  bool has_open_lists = false;
  while (!in.peek().starts_with('$')) {
    if (!in.peek().starts_with('#') && in.peek().ends_with('~')) {
      has_open_lists |= in.line("a title").find("v3.0") != std::string_view::npos;
      continue;
    }
    Shop shop{in.heading()};
    read_shop(in, shop, has_open_lists);
    records.shops.push_back(std::move(shop));
  }
}

}  // namespace ilk::circle
