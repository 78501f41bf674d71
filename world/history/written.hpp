// Moments and limits, as an admin writes them. Each throws an Error that shows the forms.
#pragma once

#include "world/store/history_table.hpp"

namespace ilk::history {

// A change's number, an age such as `10m`, or a time such as `2027-01-02T16:30:05Z`.
[[nodiscard]] When read_when(std::string_view text, Time now);

// `off`; or any of an age, a size and `exact`, as in `30d,5GB`.
[[nodiscard]] Retention read_retention(std::string_view text);

[[nodiscard]] std::string text_of(Time time);

}  // namespace ilk::history
