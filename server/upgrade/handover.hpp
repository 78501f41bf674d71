// The exec itself, from both sides. The Parcel goes in a file in memory, and the descriptors that it names
// stay open.
//
//   old program: pack -> fork the Relay, if any -> exec -> new program: load the world -> unpack
//                                                             `-> if that fails, exec the old one again
#pragma once

#include <functional>
#include <optional>

#include "server/parcel.hpp"
#include "server/upgrade/launch.hpp"
#include "server/upgrade/memory_file.hpp"

namespace ilk {

class Relay;

// Returns only by throwing a std::runtime_error, and then nothing has changed. `shed` is called in the
// Relay's process, to free what that has no use for.
[[noreturn]] void hand_over(Launch launch, const std::function<void(Parcel&, Relay&)>& pack,
                            const std::function<void()>& shed);

// What this process was handed, if anything.
class Handover {
 public:
  Handover();

  // Null in an ordinary start, and after `finish`.
  [[nodiscard]] Parcel* parcel() { return parcel_ ? &*parcel_ : nullptr; }
  [[nodiscard]] const Launch& launch() const { return launch_; }

  // Not empty if this is the old program again: why the new one gave the game back.
  [[nodiscard]] const std::string& refusal() const { return refusal_; }

  // Starts the old program again. It returns if there is none, or once connections have been taken.
  void give_back(const std::string& why);

  // Closes what no one has taken, and lets in the signals that have waited.
  void finish();

 private:
  Launch launch_ = Launch::of_this_process();
  std::optional<MemoryFile> file_;
  std::string bytes_;
  Parcel::Descriptors unclaimed_;
  std::size_t descriptor_count_ = 0;
  std::optional<Parcel> parcel_;
  std::string refusal_;
};

}  // namespace ilk
