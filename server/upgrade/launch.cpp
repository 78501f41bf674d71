#include "server/upgrade/launch.hpp"

#include <fmt/format.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "server/parcel.hpp"

namespace ilk {

Launch Launch::of_this_process() {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how the kernel gives the path that it was asked to run
  Launch launch{std::filesystem::absolute(reinterpret_cast<const char*>(getauxval(AT_EXECFN)))};
  std::ifstream words("/proc/self/cmdline");
  for (std::string word; std::getline(words, word, '\0');) launch.arguments.push_back(word);
  return launch;
}

void Launch::carry(Parcel& parcel) {
  parcel.carry("program", program);
  parcel.carry("arguments", arguments);
}

ExecLists::ExecLists(const Launch& launch, const std::string& part)
    : words_(launch.arguments), setting_(fmt::format("{}={}", upgrade_variable, part)) {
  for (std::string& word : words_) arguments_.push_back(word.data());
  arguments_.push_back(nullptr);
  for (char** setting = environ; *setting != nullptr; ++setting) environment_.push_back(*setting);
  environment_.insert(environment_.end(), {setting_.data(), nullptr});
}

}  // namespace ilk
