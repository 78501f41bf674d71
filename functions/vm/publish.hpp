// A profiler's signal may look at the innermost frame between any two instructions, so a frame is filled in
// before it becomes that one. This only keeps the compiler from reordering; it costs no instruction.
#pragma once

#include <atomic>

namespace ilk {

template <class Frame>
[[gnu::always_inline]] inline void publish(Frame*& innermost, Frame* filled) {
  std::atomic_signal_fence(std::memory_order_release);
  innermost = filled;
}

}  // namespace ilk
