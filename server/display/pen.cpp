#include "server/display/pen.hpp"

#include <algorithm>

namespace ilk {
namespace {

std::optional<Ink> nest_ink(std::vector<Ink>& open, const Style& style) {
  if (!style.closes) {
    open.push_back({style.rgb, style.colour});
  } else if (!open.empty()) {
    open.pop_back();
  }
  return open.empty() ? std::nullopt : std::optional(open.back());
}

}  // namespace

std::string_view Pen::take_run(std::string_view& text) {
  while (text.starts_with(style_lead)) {
    if (const auto style = take_style(text)) apply(*style);
  }
  const std::string_view run = text.substr(0, text.find(style_lead));
  text.remove_prefix(run.size());
  return run;
}

void Pen::apply(const Style& style) {
  if (style.kind == Style::Kind::foreground) {
    look_.foreground = nest_ink(foregrounds_, style);
  } else if (style.kind == Style::Kind::background) {
    look_.background = nest_ink(backgrounds_, style);
  } else {
    const int bit = static_cast<int>(style.kind);
    int& depth = depths_.at(bit);
    depth = std::max(0, depth + (style.closes ? -1 : 1));
    look_.attributes = (look_.attributes & ~(1 << bit)) | (depth > 0 ? 1 << bit : 0);
  }
}

}  // namespace ilk
