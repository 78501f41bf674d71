// The hierarchy as it was saved. It tells which entities edited files have given new ancestors, and so
// which definitions of `attached` have started to apply.
//
// A link that the files lose is remembered, with the number of the next entity. If it returns, those who are
// older have had it before, and do not start again.
#pragma once

#include "world/load/restoration.hpp"

namespace ilk {

class Lineage {
 public:
  // While the hierarchy has only the files' links.
  explicit Lineage(Restoration& load);

  // Once symbols are bound.
  void compare();

  // One that the console made, whose hooks ran then.
  void add_console_link(const Atom& child, Atom& parent) { had_.emplace(&child, Link{&parent}); }

  // Gives a kind or aspect that the files lack the parents that it had, so that its things can be restored,
  // until `orphan_again`.
  void give_back_parents(Atom& lacking);
  void orphan_again();

  // The kinds and aspects by which an entity has had its ancestors, where they are not just those that it has
  // now.
  using Former = std::unordered_map<const Entity*, std::vector<Atom*>>;

  // Throws a LoadError if a hook does not end well.
  void run_started(const Former& former, const std::function<bool(const Entity&)>& has_lived);

  // `next_number` is that of the first entity that has never had what this load has lost.
  [[nodiscard]] std::string row(std::uint64_t next_number) const;

 private:
  struct Link {
    Atom* parent = nullptr;
    std::uint64_t lost_at = 0;
  };

  [[nodiscard]] Ancestry earlier(const Ancestry& now, std::vector<Atom*> waiting, std::uint64_t number) const;

  Restoration& load_;
  std::vector<std::pair<Atom*, Atom*>> links_;  // the files', now
  std::unordered_multimap<const Atom*, Link> had_;
  std::set<std::uint64_t> returns_;  // the `lost_at` of each link that is back
  bool has_new_links_ = false;
  std::vector<std::pair<Atom*, Atom*>> lent_;
  using SavedLink = std::pair<std::uint64_t, std::uint64_t>;  // the symbols of a child and its parent
  std::string row_;                                           // of the files' links
  std::map<SavedLink, std::uint64_t> lost_;                   // to `lost_at`, or zero if this load lost it
};

}  // namespace ilk
