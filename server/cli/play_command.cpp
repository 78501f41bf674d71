#include <sys/ioctl.h>
#include <unistd.h>

#include "functions/text/style.hpp"
#include "functions/text/unicode.hpp"
#include "server/cli/commands.hpp"
#include "server/console/line_reader.hpp"
#include "server/display/render.hpp"
#include "server/play/transcript_file.hpp"

namespace ilk {
namespace {

Display terminal_display() {
  winsize size{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0) return {};
  return {size.ws_col, size.ws_row, std::getenv("NO_COLOR") == nullptr ? Colours::indexed : Colours::none};
}

void show_on_terminal(const std::vector<Stage::Line>& lines, const Cue& cue) {
  // As one text, since a style may span several lines.
  std::string text;
  for (const Stage::Line& line : lines)
    text += (line.who == cue.viewer() ? line.text : written(line, cue)) + '\n';
  std::string rendered;
  render(rendered, text, terminal_display());
  fmt::print("{}", rendered);
}

void show_as_transcript(const std::vector<Stage::Line>& lines, const Cue& cue) {
  for (const Stage::Line& line : lines) {
    fmt::print("{}\n", line.who.empty() ? written(line, cue)
                                        : line_of_reply(line.who, without_styles(line.text), cue));
  }
}

std::string whole_entry(Stage& stage, LineReader& input, const std::string& first_line) {
  PendingEntry entry = stage.new_entry();
  for (std::optional<std::string> line = first_line; line && entry.add(*line);) {
    line = input.line("... ");
    if (line && line->starts_with("@ ")) line->erase(0, 2);
  }
  return entry.text();
}

}  // namespace

int run_play(const std::filesystem::path& world, std::uint64_t seed) {
  Stage stage({world, data_folder()}, seed);
  LineReader input(".ilk_play_history");
  const auto show = input.is_terminal() ? show_on_terminal : show_as_transcript;
  const auto cue_of = [](std::string_view line) {
    return Cue::parse(line).value_or(Cue{std::string(Stage::tester), std::string(line)});
  };
  if (const Display display = terminal_display(); input.is_terminal()) {
    stage.screen.width = display.width;
    stage.screen.height = display.height;
    stage.screen.colours = display.colours == Colours::none ? 0 : 256;
  }
  show(stage.open(), {});
  const bool had_tester = stage.is_playing(Stage::tester);

  while (const auto line = input.line(input.is_terminal() ? without_styles(stage.prompt()) : "")) {
    Cue cue = cue_of(*line);
    if (cue.who.empty()) cue.text = whole_entry(stage, input, cue.text);
    if (!input.is_terminal()) fmt::print("{}\n", sanitize(cue.written(), true));
    show(stage.perform(cue), cue);
    std::fflush(stdout);
    if (input.is_terminal() && had_tester && !stage.is_playing(Stage::tester)) break;
  }
  return 0;
}

}  // namespace ilk
