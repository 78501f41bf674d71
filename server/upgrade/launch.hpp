// How the server was started, so that the program that is now at that path can be started likewise.
#pragma once

#include <string>
#include <vector>

namespace ilk {

class Parcel;

// The environment variable that tells a program its part in an upgrade: `trial`, or the number of the
// descriptor that holds the handover. Every release must read both.
constexpr const char* upgrade_variable = "ILK_UPGRADE";

struct Launch {
  std::string program;  // absolute, with its links not followed, since an install may turn one elsewhere
  std::vector<std::string> arguments;

  [[nodiscard]] static Launch of_this_process();
  void carry(Parcel& parcel);
};

// The arguments and the environment, as exec takes them.
class ExecLists {
 public:
  ExecLists(const Launch& launch, const std::string& part);
  ExecLists(const ExecLists&) = delete;
  ExecLists& operator=(const ExecLists&) = delete;

  [[nodiscard]] char* const* arguments() const { return arguments_.data(); }
  [[nodiscard]] char* const* environment() const { return environment_.data(); }

 private:
  std::vector<std::string> words_;
  std::string setting_;
  std::vector<char*> arguments_;
  std::vector<char*> environment_;
};

}  // namespace ilk
