// What the files have said of each pattern, so that a load can tell a definition that has changed from one
// that was only missing for a while. Where one has changed, the file wins over what play or the console did.
//
//   the entity that a pattern names first, or zero -> [pattern, fingerprint]
//
// A pattern keeps the fingerprints of all its definitions until a new one comes to the top. The lowest bit,
// which a fingerprint always has, is cleared while the files lack it.
#pragma once

#include "world/load/restoration.hpp"

namespace ilk {

class DefinitionHistory {
 public:
  explicit DefinitionHistory(Restoration& load) : load_(load) {}

  // While the table has only the files' definitions, and every declared entity is still there.
  void compare(std::span<const Newborn> declared, const std::function<bool(std::uint64_t)>& has_lived);

  // In the order found. Each is the top one of its pattern.
  [[nodiscard]] const std::vector<const Definition*>& changed() const { return in_order_; }
  [[nodiscard]] bool has_changed(const Definition& definition) const {
    return changed_.contains(&definition);
  }
  void count_as_changed(const Definition& definition);
  void count_as_unchanged(const Definition& definition) { changed_.erase(&definition); }

  // Whether this load has taken a definition from it.
  [[nodiscard]] bool has_lost_one(const Atom& function) const { return bereft_.contains(&function); }

  // For an earlier format, whose values each said what they covered.
  void remember_absent(std::span<const Term> pattern, Fingerprint fingerprint);

  void hand_over(Rows& rows);

 private:
  using Definitions = std::span<const Definition* const>;

  [[nodiscard]] std::string key_of(std::span<const Term> pattern);
  [[nodiscard]] std::string with_current_symbols(std::string_view key);
  void compare(std::uint64_t anchor, Definitions now, bool is_known);
  std::string merge(std::string_view before, Definitions now);

  Restoration& load_;
  std::map<std::uint64_t, std::string> rows_;
  std::unordered_set<const Definition*> changed_;
  std::vector<const Definition*> in_order_;
  std::unordered_set<const Atom*> bereft_;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> parts_;
};

}  // namespace ilk
