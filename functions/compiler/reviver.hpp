// Gives saved closures their code again. Where the world still has a routine of the same text, that is the
// one. Any other is compiled from what was saved, so a call finishes on the code that it began with.
#pragma once

#include <map>

#include "functions/runtime.hpp"

namespace ilk {

class Reviver {
 public:
  struct Saved {
    PackageId package = 0;
    std::string_view source;
    std::string_view file;  // with the line, for traces
    std::size_t line = 1;
    std::uint32_t part = 0;
  };

  explicit Reviver(Runtime& runtime);

  // It refuses nothing: what cannot be compiled is an error when it is run.
  [[nodiscard]] const Piece& piece(const Saved& saved);

 private:
  const Routine* compile(const Saved& saved);

  Runtime& runtime_;
  std::map<std::pair<PackageId, std::string>, const Routine*> known_;
};

}  // namespace ilk
