// Each record as a declaration, with what it loses noted in the catalogue's report. These only translate:
// what the names mean is in data/diku and the packages that it uses.
#pragma once

#include <span>

#include "world/import/circle/catalogue.hpp"
#include "world/import/circle/vocabulary.hpp"

namespace ilk::circle {

[[nodiscard]] areas::Game convert(const Records& records, Report& report);

[[nodiscard]] Declaration zone_of(const Zone& zone, const Catalogue& world);
[[nodiscard]] std::vector<Declaration> room_and_doors(const Room& room, const Catalogue& world);
[[nodiscard]] Declaration mobile_of(const Mobile& mobile, const Catalogue& world);
[[nodiscard]] Declaration object_of(const Object& object, const Catalogue& world);
[[nodiscard]] std::map<Vnum, Declaration> translated_triggers(const Catalogue& world);

void add_shop(Declaration& keeper, const Shop& shop, const Catalogue& world);
void add_triggers(Declaration& owner, const Record& record, const Catalogue& world);
void add_special(Declaration& owner, char sort, const Record& record, const Catalogue& world);
void add_help(const std::vector<HelpPage>& pages, const Catalogue& world);
void add_socials(const std::vector<Social>& socials, const Catalogue& world);
void add_players(const std::vector<Player>& players, const Catalogue& world);

// Those that the source of the stock game assigns.
[[nodiscard]] std::vector<Special> stock_specials(const Catalogue& world);

// The kind for a type of object.
[[nodiscard]] std::string_view kind_of_type(int type, const Catalogue& world);
[[nodiscard]] BodyPart body_part_of(const Object& object);

// Of a spell or skill; empty if it is unknown.
[[nodiscard]] std::string ability_name(int number);

// What a table by flag has for those that are set: as a list, and as more parents.
[[nodiscard]] Datum flag_names(Flags flags, std::span<const std::string_view> table);
void add_flags(Declaration& declared, Flags flags, std::span<const std::string_view> table);

}  // namespace ilk::circle
