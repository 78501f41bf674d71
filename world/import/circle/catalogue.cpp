#include "world/import/circle/catalogue.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "functions/text/style.hpp"
#include "functions/text/unicode.hpp"
#include "world/import/circle/colour.hpp"
#include "world/import/circle/prose.hpp"
#include "world/import/circle/scanner.hpp"
#include "world/import/circle/vocabulary.hpp"
#include "world/import/writer.hpp"

namespace ilk::circle {
namespace {

template <class Kind>
Catalogue::ByVnum<Kind> by_vnum(const std::vector<Kind>& records, Part part, Report& report) {
  Catalogue::ByVnum<Kind> found;
  for (const Kind& record : records) {
    const auto [first, is_new] = found.emplace(record.vnum, &record);
    if (is_new) continue;
    const Origin& kept = first->second->origin;
    report.skipped(part, "with a vnum that is taken", record.origin,
                   fmt::format("#{} is also at {}:{}", record.vnum, kept.file, kept.line));
  }
  return found;
}

}  // namespace

std::string room_name(Vnum vnum) { return fmt::format("room_{}", vnum); }
std::string mobile_name(Vnum vnum) { return fmt::format("mob_{}", vnum); }
std::string object_name(Vnum vnum) { return fmt::format("obj_{}", vnum); }
std::string zone_name(Vnum vnum) { return fmt::format("zone_{}", vnum); }
std::string trigger_name(Vnum vnum) { return fmt::format("trigger_{}", vnum); }
std::string door_name(Vnum room, int direction) {
  return fmt::format("door_{}_{}", room, entry_of(directions, direction));
}

const Exit* exit_toward(const Room& room, int direction) {
  if (entry_of(directions, direction).empty()) return nullptr;
  const auto found = std::ranges::find(room.exits.rbegin(), room.exits.rend(), direction, &Exit::direction);
  return found == room.exits.rend() ? nullptr : &*found;
}

bool has_keyword(const Keywords& keywords, std::string_view word) {
  return std::ranges::find(keywords, word) != keywords.end();
}

void put_detail(Datum& table, const Detail& detail) {
  table.put(Datum::text(areas::joined(detail.keywords, " ")), Datum::text(detail.text));
}

Catalogue::Catalogue(const Records& records, areas::Game& game, Report& report)
    : game(game),
      report(report),
      is_tba(records.is_tba),
      zones(by_vnum(records.zones, Part::zones, report)),
      rooms(by_vnum(records.rooms, Part::rooms, report)),
      mobiles(by_vnum(records.mobiles, Part::mobiles, report)),
      objects(by_vnum(records.objects, Part::objects, report)),
      triggers(by_vnum(records.triggers, Part::triggers, report)) {
  for (const auto& [vnum, zone] : zones) zones_by_top_.emplace(zone->top, zone);
  for (const auto& [vnum, shop] : by_vnum(records.shops, Part::shops, report)) {
    const std::string detail = fmt::format("shop {} is kept by mobile {}", vnum, shop->keeper);
    if (!mobiles.contains(shop->keeper)) {
      report.skipped(Part::shops, "with no keeper", shop->origin, detail);
    } else if (!shops_by_keeper.emplace(shop->keeper, shop).second) {
      report.skipped(Part::shops, "whose keeper has another", shop->origin, detail);
    }
  }
}

const Zone* Catalogue::zone_of(Vnum vnum) const {
  const auto found = std::find_if(zones_by_top_.lower_bound(vnum), zones_by_top_.end(),
                                  [&](const auto& entry) { return entry.second->bottom <= vnum; });
  return found == zones_by_top_.end() ? nullptr : found->second;
}

std::string Catalogue::prose(std::string_view text) const {
  std::string flowed = reflow(with_styles(text, is_tba));
  return without_styles(flowed).empty() ? "" : flowed;
}

std::string Catalogue::line(std::string_view text) const { return on_one_line(with_styles(text, is_tba)); }

Keywords Catalogue::keywords(std::string_view text) const {
  const std::string plain = to_lower(without_styles(with_styles(text, is_tba)));
  Keywords words;
  std::set<std::string_view> seen;
  for (const std::string_view word : split_on_blanks(plain)) {
    if (seen.insert(word).second) words.emplace_back(word);
  }
  return words;
}

// The game searches them from the last to the first.
std::vector<Detail> Catalogue::details(const std::vector<ExtraDescription>& extras, const Origin& origin,
                                       const std::string& owner) const {
  std::vector<Detail> kept;
  std::set<Keywords> seen;
  for (std::size_t i = extras.size(); i-- > 0;) {
    Detail detail{keywords(extras[i].keywords), prose(extras[i].text)};
    if (detail.keywords.empty() || detail.text.empty()) {
      report.skipped(Part::extra_descriptions, "with no keyword or no text", origin, owner);
    } else if (!seen.insert(detail.keywords).second) {
      report.skipped(Part::extra_descriptions, "hidden by a later one", origin,
                     fmt::format("{} has \"{}\" twice", owner, areas::joined(detail.keywords, " ")));
    } else {
      report.imported(Part::extra_descriptions);
      kept.push_back(std::move(detail));
    }
  }
  return kept;
}

std::string Catalogue::key(Vnum vnum, const Origin& origin, const std::string& lock) const {
  constexpr Vnum unsigned_nothing = 65535;
  if (vnum < 0 || vnum == unsigned_nothing || (vnum == 0 && (is_tba || !objects.contains(0)))) return "";
  if (objects.contains(vnum)) return object_name(vnum);
  report.left_out("keys that do not exist", origin, fmt::format("{} takes object {}", lock, vnum));
  return "";
}

}  // namespace ilk::circle
