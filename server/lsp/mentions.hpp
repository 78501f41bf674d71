// Every name that a file mentions, and what it means there: a local, or an atom as that package sees it.
#pragma once

#include "server/lsp/project.hpp"

namespace ilk::lsp {

struct Mention {
  enum class Role : std::uint8_t { uses, defines, declares };

  std::string_view name;  // good only during the visit
  Location at = 0;
  Role role = Role::uses;
  Location local = 0;                 // where it is declared, if it is one
  std::span<const Name> locals = {};  // those in scope
};

void each_mention(const Project& project, const Project::Member& member,
                  const std::function<void(const Mention&)>& visit);

// What the cursor is on.
struct Subject {
  std::string name;
  Location at = 0;
  Location local = 0;
  Atom* atom = nullptr;
  bool is_mentioned =
      false;  // if not, it is one of the next two, or a word in broken code, a comment or a text
  bool is_package = false;  // after `use`
  bool is_keyword = false;  // in code
};

[[nodiscard]] std::optional<Subject> subject_at(const Project& project, const Project::Member& member,
                                                Position position);

// In one file, or with none in all. A `with` line that several atoms share is visited for each.
void each_mention_of(const Project& project, const Subject& subject, const Project::Member* only,
                     const std::function<void(const Project::Member&, const Mention&)>& visit);

}  // namespace ilk::lsp
