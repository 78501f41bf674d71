#include "world/reporter.hpp"

#include "functions/text/style.hpp"

namespace ilk {

void Reporter::report(const Outcome& outcome, const Atom* function, std::string_view context) {
  const bool has_failed = outcome.status == Outcome::Status::failed;
  if (outcome || (has_failed && outcome.message.empty())) return;
  if (std::exchange(version_, runtime_.table.code_version()) != runtime_.table.code_version())
    reported_.clear();
  const std::string place = has_failed ? runtime_.vm.failure_place() : outcome.place;
  const auto [known, is_new] = reported_.try_emplace({outcome.status, function, place});
  if (has_failed) {
    if (!is_new) return;
    host_.remark(fmt::format("{}: {} failed, with no one to tell: {}", place,
                             function != nullptr ? fmt::format("`{}`", function->name) : "a hook",
                             without_styles(outcome.message)));
  } else if (is_new) {
    host_.report(known->second = {outcome.summary().append(context), outcome.trace});
  } else {
    host_.report_again(known->second);
  }
}

}  // namespace ilk
