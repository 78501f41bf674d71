#include "functions/value/budget.hpp"

#include "atoms/error.hpp"

namespace ilk {

void Budget::exhausted() const {
  if (is_interrupted()) refuse("interrupted");
  if (left_.bytes < 0) out_of_memory();
  refuse_past_limit("the limit of {} steps was passed", limits.steps);
}

void Budget::out_of_memory() const {
  refuse_past_limit("the memory limit of {} MB was passed", limits.bytes >> 20U);
}

void Budget::too_deep() {
  refuse_past_limit("lists and maps are nested past the limit of depth {}", max_value_depth);
}

}  // namespace ilk
