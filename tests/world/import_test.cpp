#include "world/import/import.hpp"

#include <algorithm>
#include <random>

#include "functions/syntax/lexer.hpp"
#include "functions/text/style.hpp"
#include "support/catch.hpp"
#include "support/importing.hpp"
#include "world/files/files.hpp"
#include "world/import/circle/colour.hpp"
#include "world/import/circle/prose.hpp"

using namespace ilk;
using namespace ilk::circle;
using areas::folded_literal;
using areas::literal;

namespace {

using Files = std::vector<std::pair<std::string_view, std::string>>;

std::string coloured(std::string_view text, bool is_tba = true) { return literal(with_styles(text, is_tba)); }
std::string flowed(std::string_view text) { return literal(reflow(with_styles(text, true))); }

Records records_of(const Files& files) {
  Records records;
  for (const auto& [folder, text] : files)
    read_file_of(*std::ranges::find(sections, folder, &Section::folder), "1." + std::string(folder), text,
                 records);
  return records;
}

std::map<std::string, std::string> sources_of(const Files& files) {
  Report report;
  return areas::files_of(convert(records_of(files), report));
}

// Every file, and then the report.
std::string output_of(const Files& files) {
  Report report;
  std::string all;
  for (const auto& [name, text] : areas::files_of(convert(records_of(files), report)))
    all.append(name).append("\n").append(text);
  return all + report.in_full();
}

std::string error_of(std::string_view folder, const std::string& text) {
  try {
    records_of({{folder, text}});
  } catch (const LoadError& error) {
    return error.what();
  }
  return "no error";
}

std::string room(int vnum, const std::string& parts = "", const std::string& numbers = "1 0 0") {
  return "#" + std::to_string(vnum) + "\nHall~\nBare.\n~\n" + numbers + "\n" + parts + "S\n";
}

std::string mobile(const std::string& heading, const std::string& statistics = "1 20 9 1d1+1 1d2+0") {
  return "#1\nrat~\na rat~\nA rat.\n~\n~\n" + heading + "\n" + statistics + "\n0 0\n8 8 0\n";
}

std::string shop(int vnum, const std::string& lists, int keeper, const std::string& rooms) {
  return "#" + std::to_string(vnum) + "~\n" + lists + "~\n~\n~\n~\n~\n~\n~\n0\n0\n" + std::to_string(keeper) +
         "\n0\n" + rooms + "0\n28\n0\n0\n";
}

Files eel_town() {
  Files files;
  for (const std::string_view folder : {"zon", "wld", "mob", "obj", "shp", "trg"}) {
    const auto path = std::filesystem::path(ILK_SOURCE_DIR "/tests/e2e/circle") / folder / "30";
    files.emplace_back(folder, read_file(path.string().append(".").append(folder)));
  }
  return files;
}

void check_has(const std::string& text, std::initializer_list<std::string_view> parts) {
  INFO(text);
  for (const std::string_view part : parts) {
    CAPTURE(part);
    CHECK(text.find(part) != std::string::npos);
  }
}

}  // namespace

TEST_CASE("colour codes become styles that close") {
  CHECK(coloured("@Rred@n plain") == R"("<bright_red>red</bright_red> plain")");
  CHECK(coloured("@ga @Gb") == R"("<green>a </green><bright_green>b</bright_green>")");
  CHECK(coloured("\tyx\tn") == R"("<yellow>x</yellow>")");
  CHECK(coloured("@[f511]a@[B005]b") == R"("<#ff5f5f>a<on_#0000ff>b</on_#0000ff></#ff5f5f>")");
  CHECK(coloured("@R@n@G") == R"("")");
  CHECK(coloured("@(help@) me@@home @* @[u9973/B]") == R"("help me@home @ B")");
  CHECK(coloured("\x1B[1;31ma\x1B[0mb\x1B[2J", false) == R"("<b><red>a</red></b>b")");
}

TEST_CASE("an escape's later numbers may belong to its first") {
  CHECK(coloured("\x1B[38;5;34ma\x1B[39mb", false) == R"("<#00af00>a</#00af00>b")");
  CHECK(coloured("\x1B[48;5;1ma\x1B[mb", false) == R"("<on_red>a</on_red>b")");
  CHECK(coloured("\x1B[38;5;244ma", false) == R"("<#808080>a</#808080>")");
  CHECK(coloured("\x1B[38;2;31;1;0;4ma", false) == R"("<u><#1f0100>a</#1f0100></u>")");
  CHECK(coloured("\x1B[1ma\x1B[22mb", false) == R"("<b>a</b>b")");
}

TEST_CASE("what is no colour code stays text") {
  CHECK(coloured("me@river.org, me@nile.org", false) == R"("me@river.org, me@nile.org")");
  CHECK(coloured("@rhot@n!", false) == R"("<red>hot</red>!")");
  CHECK(coloured("@ @[f9] @") == R"("@ @[f9] @")");
  CHECK(coloured("<red> {x} \\n \"") == R"("\<red> \{x} \\n \"")");
  CHECK(coloured("ab\t|\a") == R"("ab      |")");
}

TEST_CASE("prose flows, and keeps its paragraphs") {
  CHECK(flowed("   A short\nline.  And\nBeyond it more.\n") == R"("A short line. And Beyond it more.")");
  CHECK(flowed("One.\n   Two.\n\n\nThree.\n\n") == R"("One.\nTwo.\n\nThree.")");
  CHECK(flowed("This sentence is long enough to have been ended for lack of room.\nSo this joins it.") ==
        R"("This sentence is long enough to have been ended for lack of room. So this joins it.")");
  CHECK(flowed("@Rred and\n@n\n  after") == R"("<bright_red>red and</bright_red>\n\nafter")");
}

TEST_CASE("verses, lists, tables and pictures keep their lines") {
  CHECK(flowed("Rain on the\nRoof and the\nRoad") == R"("Rain on the\nRoof and the\nRoad")");
  CHECK(flowed("Bring\n- milk\n- eggs") == R"("Bring\n- milk\n- eggs")");
  CHECK(flowed("ale    2\nwine   9") == R"("<pre>ale    2</pre>\n<pre>wine   9</pre>")");
  CHECK(flowed("You see a map\nof the inn:\n  A-B\n  | \n  C\n") ==
        R"("You see a map of the inn:\n<pre>  A-B</pre>\n<pre>  |</pre>\n<pre>  C</pre>")");
}

TEST_CASE("a folded literal reads back as the same text") {
  std::mt19937 random(GENERATE(range(1U, 30U)));
  std::string text;
  while (text.size() < 600)
    text += std::array{"word", " ", " ", "\\", "\"", "{", "<b>", "\n", "é"}.at(random() % 9);
  const std::string source = folded_literal(text, 10, 2);
  CHECK(source.find('\n') != std::string::npos);
  Source file{.text = source};
  CHECK(tokenize(file.text, file, file.kept).front().text == text);
}

TEST_CASE("a text ends only at a tilde that ends its line") {
  const Records read = records_of({{"wld", "#1\nA ~ B~\n* star\n#2\n$\n\n~x\n~~~ \nlast~~\n1 0 0\nS\n$"}});
  CHECK(read.rooms.at(0).name == "A ~ B");
  CHECK(read.rooms.at(0).description == "* star\n#2\n$\n\n~x\n~~~ \nlast~");
}

TEST_CASE("a file that needs it may have blanks or remarks after its tildes") {
  const std::string after = GENERATE("  ", " (a remark)");
  const Records read = records_of({{"wld", "#1\nHall~" + after + "\nBare.\n~" + after + "\n1 0 0\nS\n$"}});
  CHECK(read.rooms.at(0).name == "Hall");
  CHECK(read.rooms.at(0).description == "Bare.\n");
}

TEST_CASE("a reset of an unknown kind is skipped and reported") {
  check_has(output_of({{"zon", "#1\nFen~\n100 199 5 1\nZ 0 1\nM 0 1 1 100\nS\n"},
                       {"wld", room(100) + "$"},
                       {"mob", mobile("0 0 0 S") + "$"}}),
            {"[spawn, mob_1, room_100, 1]", "1.zon:4: Z"});
}

TEST_CASE("a container of capacity 0 holds anything in tbaMUD, and nothing in CircleMUD") {
  const auto sack = [](const std::string& heading) {
    return output_of({{"obj", "#1\nsack~\na sack~\n~\n~\n" + heading + "\n0 0 0 0\n0 0 0\n$"}});
  };
  check_has(sack("15 0 1"), {"capacity: 0"});
  CHECK(sack("15 0 0 0 0 a 0 0 0 0 0 0 0").find("capacity") == std::string::npos);
}

TEST_CASE("line ends, byte-order marks and comments make no difference") {
  const std::string_view line_end = GENERATE("\r\n", "\n\r", "\r");
  Files files = eel_town();
  const auto clean = sources_of(files);
  for (auto& [folder, text] : files) {
    std::string changed = "\xEF\xBB\xBF";
    for (const char byte : "\n* a remark\n" + text)
      changed += byte == '\n' ? line_end : std::string_view(&byte, 1);
    text = changed;
  }
  CHECK(sources_of(files) == clean);
}

TEST_CASE("a line that is not UTF-8 is Latin-1") {
  const Records read = records_of({{"wld", "#1\nCaf\xE9 \x93x\x94~\nCafé~\n1 0 0\nS\n$"}});
  CHECK(read.rooms.at(0).name == "Café “x”");
  CHECK(read.rooms.at(0).description == "Café");
}

TEST_CASE("flags are letters or numbers, in one word or four") {
  const std::string heading = GENERATE("fg k 0 S", "96 1024 0 S", "fg 0 0 0 2048 0 0 0 0 s");
  check_has(output_of({{"mob", mobile(heading) + "$"}}),
            {"mob_1 is mobile, wandering, stays_in_zone, aggressive, seeing_heat with"});
}

TEST_CASE("a mobile may be aggressive only to some") {
  check_has(output_of({{"mob", mobile("bik 0 0 S") + "$"}}),
            {"mob_1 is mobile, aggressive with", "preys_on: [evil, neutral]"});
}

TEST_CASE("dice keep their worth, and are quick to roll") {
  const auto [dice, written] =
      GENERATE(table<std::string, std::string>({{"0d0+30", "30"},
                                                {"2d6+0", "2d6"},
                                                {"2d6+-1", "2d6-1"},
                                                {"2d6-1", "2d6-1"},
                                                {"100d3+0", "100d3"},
                                                {"101d3+0", "100d3+2"},
                                                {"99999999999d99999999999+0", "100d2147483647+2147483647"}}));
  check_has(output_of({{"mob", mobile("0 0 0 S", "1 1 1 " + dice + " 1d1+0") + "$"}}),
            {"hit_dice: \"" + written + "\""});
}

TEST_CASE("room 0 and object 0 exist only in CircleMUD") {
  const std::string exit = "D0\n~\n~\n1 0 0\n";
  const std::string key = "#0\nkey~\na key~\n~\n~\n18 0 1\n0 0 0 0\n0 0 0\n$";
  check_has(output_of({{"wld", room(0) + room(1, exit) + "$"}, {"obj", key}}),
            {"exit north: room_0", "unlocked_by: obj_0"});
  const std::string tba = output_of({{"wld", room(0) + room(1, exit, "1 0 0 0 0 0") + "$"}, {"obj", key}});
  check_has(tba, {"entity door_1_north is doorway\n", "1  exits that lead nowhere"});
}

TEST_CASE("a door is named, hidden and described by its keywords") {
  const std::string parts = "D0\n~\nsecret Gate~\n1 -1 1\nE\ngate~\nRusty.\n~\n";
  check_has(output_of({{"wld", room(1, parts) + "$"}}),
            {"name: \"gate\"\n  words: [\"secret\", \"gate\"]\n  description: \"Rusty.\"\n  hidden: true"});
}

TEST_CASE("a repeated vnum or exit is reported") {
  const std::string exits = "D9\n~\n~\n0 -1 1\nD9\n~\n~\n0 -1 2\nD10\n~\n~\n0 -1 1\n";
  check_has(output_of({{"wld", room(1) + room(2, exits) + room(1) + "$~"}}),
            {"unzoned.ilk", "exit southwest: room_2", "1.wld:25: #1 is also at 1.wld:1",
             "1.wld:12: D9 of room 2", "1.wld:20: D10 of room 2"});
}

TEST_CASE("a zone's heading has three forms") {
  const std::string heading =
      GENERATE("Fen~\n199 5 1", "Fen~\n100 199 5 1", "Ann~\nFen~\n100 199 5 1 0 0 0 0 -1 -1");
  check_has(output_of({{"zon", "#1\n" + heading + "\nS\n"}, {"wld", room(100) + room(200) + "$"}}),
            {"zone_001_fen.ilk", "reset_every: 5 * 60\n  resets_only_when_empty: true",
             "room_100 is room with\n  name: \"Hall\"\n  zone_of: zone_1", "unzoned.ilk"});
}

TEST_CASE("shops of the old form have lists of a fixed length") {
  const std::string lists = "-1\n-1\n7\n-1\n-1\n1.0\n0.5\n5\n-1\n-1\n-1\n-1\n";
  check_has(output_of({{"shp", shop(1, lists, 1, "-1\n") + shop(2, lists, 1, "-1\n") +
                                   shop(3, lists, -1, "-1\n") + "$~"},
                       {"mob", mobile("0 0 0 S") + "$"}}),
            {"buys: [weapon]", "trades_in: []", "shop 1 names obj_7", "1  shops with no keeper",
             "1  shops whose keeper has another"});
}

TEST_CASE("a shop buys types by name or number, perhaps with keywords") {
  const std::string lists = "-1\n1\n1\nLiq Container\nWEAPON sword | axe\n9leather\n11a\n11\n-1\n";
  check_has(
      output_of({{"shp", "v3.0~\n" + shop(1, lists, 1, "-1\n") + "$~"}, {"mob", mobile("0 0 0 S") + "$"}}),
      {"buys: [armour_piece, clothing, drink_container, weapon]",
       "buys_only: [\n    armour_piece: [\"leather\"],\n    weapon: [\"sword\", \"axe\"]]"});
}

TEST_CASE("a file may hold no record") {
  const std::string_view folder = GENERATE("zon", "wld", "mob", "obj", "shp");
  CHECK(error_of(folder, "$~\n") == "no error");
}

TEST_CASE("a trigger is written after the thing that has it") {
  const std::string script =
      "* Mind the step.\nif %actor.level% < 3\n  wait 2 sec\n  %send% %actor% Mind, %actor.name%.\nend\n";
  check_has(output_of({{"wld", room(1) + "T 7\n" + room(2) + "$"},
                       {"trg", "#7\nStep~\n2 g 50\n~\n" + script + "~\n$~"}}),
            {"  triggers: [trigger_7]\n",
             "end\n\natom trigger_7 is on_enter with\n  name: \"Step\"\n  odds: 50\nend\n",
             "  // Mind the step.\n  if dg_below(who.dg_level, 3) then\n    await dg_wait(t, 2)\n"
             "    dg_send(who, \"Mind, {who.dg_name}.\")\n  end\nend\n\nentity room_2"});
}

TEST_CASE("what a trigger loses is reported with its line") {
  std::string deep;
  for (int i = 0; i < 50; ++i) deep += "if 1\n";
  check_has(output_of({{"trg", "#1\nx~\n2 g 100\n~\nend\nsmile\n~\n#2\ny~\n2 g 100\n~\n" + deep + "~\n$~"}}),
            {"1.trg:5: trigger_1: end", "1.trg:6: trigger_1: smile",
             "triggers with blocks nested too deep:\n  1.trg:52: trigger_2"});
}

TEST_CASE("any script gives source that parses") {
  std::mt19937 random(GENERATE(range(1U, 60U)));
  constexpr std::array pieces{
      "if ",   "else",  "end",     "while ", "done",        "switch ",      "case ", "break", "halt", "set ",
      "eval ", "wait ", "%echo% ", "%at% ",  "%load% obj ", "%actor.name%", "%",     "%%",    ".",    "(",
      ")",     "\"",    "{",       "\\",     " == ",        " - ",          "!",     "x",     "1",    " ",
      "\x02",  "\n",    "\n",      "\n"};
  std::string script;
  for (int i = 0; i < 200; ++i) script += pieces.at(random() % pieces.size());
  const std::string faults = fakes::faults_of_import(fakes::world_of_script(script));
  INFO(faults);
  CHECK(faults.empty());
}

TEST_CASE("a malformed file gives its name and line") {
  CHECK(error_of("wld", "#1\nHall~\nno\nend\n") ==
        "1.wld:3: error: expected a room's description and a `~` to end it, but the file ends\n");
  CHECK(error_of("wld", room(1, "D0\n~\n~\n0 x 1\n")) ==
        "1.wld:9: error: expected an exit's door flag, key and room, but found `x`\n");
  check_has(error_of("wld", room(1)), {"1.wld:6:", "`$`"});
  check_has(error_of("wld", room(1, "Q\x1B\n")), {"1.wld:6:", "`Q`"});
  check_has(error_of("wld", room(-4)), {"1.wld:1:", "`#-4`"});
  check_has(error_of("mob", mobile("0 0 0 X")), {"1.mob:7:", "S or E"});
  check_has(error_of("mob", mobile("0 0 0 S", "1 1 1 5 1d1+0")), {"1.mob:8:", "dice"});
  check_has(error_of("mob", mobile("0 0 0 E") + "#2\n"), {"1.mob:11:", "the E that ends"});
  check_has(error_of("zon", "#1\nFen~\n100 199 5 1\nM 0 1 1\nS\n"), {"1.zon:4:", "4 numbers after M"});
  check_has(error_of("shp", "v3.0~\n#1~\n-1\nnan\n"), {"1.shp:4:", "rate"});
  check_has(error_of("obj", ""), {"1.obj:1:"});
}

TEST_CASE("damaged files are refused, or give source that parses") {
  std::mt19937 random(GENERATE(range(1U, 200U)));
  std::string bytes;
  for (const auto& [folder, text] : eel_town()) bytes += text + fakes::file_separator;
  for (int i = 0; i < 3; ++i) {
    const std::string_view damage = "~@\t\"{\\<-9 \xF4\x1B";
    bytes[random() % bytes.size()] = damage[random() % damage.size()];
  }
  const std::string faults = fakes::faults_of_import(bytes);
  INFO(faults);
  CHECK(faults.empty());
}
