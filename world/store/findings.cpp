#include "world/store/findings.hpp"

#include <fmt/format.h>

#include <utility>

#include "world/load/load_error.hpp"

namespace ilk {
namespace {

constexpr std::size_t most_named = 20;

}  // namespace

void Findings::add(Subjects& subjects, std::string subject) {
  if (std::exchange(subjects.last, subject) == subject && !subjects.named.empty()) return;
  subjects.named.size() < most_named ? subjects.named.push_back(std::move(subject)) : void(++subjects.more);
}

std::string Findings::lines(const std::map<std::string, Subjects>& groups, std::string_view prefix) {
  std::string text;
  for (const auto& [what, subjects] : groups) {
    text.append(prefix).append(what);
    for (const std::string& name : subjects.named) {
      text.append(&name == subjects.named.data() ? ": " : ", ").append(name);
    }
    text += subjects.more > 0 ? fmt::format(" and {} more\n", subjects.more) : "\n";
  }
  return text;
}

void Findings::refuse_if_lacking() const {
  if (lacks_.empty()) return;
  throw LoadError(lines(lacks_, "error: ") +
                  "Nothing has been changed. With the files as they were, use the console to `destroy`, "
                  "`become`, `move`, `unset` or `forget` those things first.\n");
}

}  // namespace ilk
