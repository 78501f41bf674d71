#include "server/display/render.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <climits>

#include "functions/text/ascii_run.hpp"
#include "functions/text/unicode.hpp"
#include "server/display/ansi.hpp"
#include "server/display/ascii.hpp"
#include "server/display/pen.hpp"

namespace ilk {
namespace {

constexpr std::string_view crlf = "\r\n";

// As take_code_point, but a bad byte comes out as a control, and so is left out with them.
char32_t take_point_to_show(std::string_view& text) {
  const std::size_t size = text.size();
  const char32_t point = take_code_point(text);
  return point >= 0x80 && size - text.size() == 1 ? 0 : point;
}

// Removes what a reader sees as one character (a letter and its marks, a flag, a joined emoji) and gives
// its columns.
int take_cluster(std::string_view& text) {
  constexpr char32_t as_emoji = 0xFE0F;
  auto last = static_cast<int>(take_code_point(text));
  const bool flag = last >= 0x1F1E6 && last <= 0x1F1FF;
  int columns = flag ? 2 : utf8proc_charwidth(last);
  for (utf8proc_int32_t state = 0; !text.empty();) {
    std::string_view rest = text;
    const char32_t next = take_point_to_show(rest);
    if (is_control(next) || utf8proc_grapheme_break_stateful(last, static_cast<int>(next), &state)) break;
    if (next == as_emoji) columns = 2;
    last = static_cast<int>(next);
    text = rest;
  }
  return columns;
}

// Text goes straight to the output. When a line overflows, the last gap in it becomes a line end, which
// moves only the one word after the gap.
class LineFiller {
 public:
  LineFiller(std::string& out, const Display& display)
      : out_(out), width_(display.width == 0 ? INT_MAX : display.width), utf8_(display.utf8) {}

  void add(std::string_view run, bool preformatted) {
    preformatted_ = preformatted;
    while (!run.empty()) {
      add_ascii(take_printable_ascii(run));
      if (!run.empty()) add_other(run);
    }
  }

 private:
  struct Gap {
    std::size_t offset = std::string::npos;
    std::size_t spaces = 0;
    int column_after = 0;
  };

  void add_ascii(std::string_view text) {
    if (preformatted_ || width_ == INT_MAX) return put(text, static_cast<int>(text.size()));
    while (!text.empty()) {
      const auto spaces = std::min(text.find_first_not_of(' '), text.size());
      const auto word = text.substr(spaces, std::min<std::size_t>(text.find(' ', spaces) - spaces, width_));
      add_spaces(spaces);
      if (!word.empty()) add_piece(word, static_cast<int>(word.size()));
      text.remove_prefix(spaces + word.size());
    }
  }

  void add_other(std::string_view& run) {
    std::string_view rest = run;
    const char32_t point = take_point_to_show(rest);
    if (point == '\n') end_line();
    if (point == '\t') add_ascii(" ");
    if (is_control(point)) {
      run = rest;
      return;
    }
    const std::string_view start = run;
    const int columns = take_cluster(run);
    if (!utf8_) return add_ascii(nearest_ascii(point));
    // Chinese and Japanese have no spaces, and may break before any character but a punctuation mark.
    if (columns == 2 && utf8proc_category_string(static_cast<int>(point))[0] != 'P') mark_gap();
    add_piece(start.substr(0, start.size() - run.size()), columns);
  }

  void mark_gap() {
    const bool adjoins = gap_.offset != std::string::npos && gap_.offset + gap_.spaces == out_.size();
    if (!adjoins && !preformatted_ && has_words_) gap_ = {out_.size(), 0, column_};
  }

  void add_spaces(std::size_t count) {
    if (count == 0) return;
    mark_gap();
    count = std::min<std::size_t>(count, std::max(0, width_ - column_));
    out_.append(count, ' ');
    column_ += static_cast<int>(count);
    if (has_words_) gap_ = {gap_.offset, gap_.spaces + count, column_};
  }

  void add_piece(std::string_view piece, int columns) {
    if (!preformatted_ && columns > width_ - column_ && gap_.offset != std::string::npos) {
      out_.replace(gap_.offset, gap_.spaces, crlf);
      column_ -= gap_.column_after;
      gap_ = {};
    }
    if (!preformatted_ && columns > 0 && columns > width_ - column_) end_line();
    put(piece, columns);
  }

  void put(std::string_view piece, int columns) {
    out_ += piece;
    column_ += columns;
    has_words_ |= columns > 0;
  }

  void end_line() {
    out_ += crlf;
    column_ = 0;
    has_words_ = false;
    gap_ = {};
  }

  std::string& out_;
  int width_;
  bool utf8_;
  bool preformatted_ = false;
  bool has_words_ = false;  // an indent is no gap
  int column_ = 0;
  Gap gap_;
};

}  // namespace

void render(std::string& out, std::string_view text, const Display& display) {
  std::string_view rest = text;
  take_printable_ascii(rest);
  if (rest.empty() && (display.width == 0 || text.size() <= display.width)) {
    out += text;
    return;
  }
  LineFiller filler(out, display);
  Pen pen;
  Look shown;
  while (!text.empty()) {
    const std::string_view run = pen.take_run(text);
    Look look = pen.look();
    look.attributes &= ~(1 << static_cast<int>(Style::Kind::preformatted));
    if (display.colours != Colours::none && look != shown) {
      shown = look;
      append_ansi(out, look, display.colours);
    }
    filler.add(run, pen.look().has(Style::Kind::preformatted));
  }
  if (shown != Look{}) append_ansi(out, {}, display.colours);
}

}  // namespace ilk
