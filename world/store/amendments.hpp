// What the console has declared, defined and forgotten: a layer over the files, kept as source and linked
// again after them. There is one amendment for each name and each pattern, so a later one replaces an
// earlier and they never pile up. Where the files have since had their own say, they win.
#pragma once

#include <map>

#include "functions/syntax/ast.hpp"
#include "world/store/codec.hpp"
#include "world/store/findings.hpp"

namespace ilk {

// Its row holds these in order, as numbers, texts and words.
struct Amendment {
  // `key` and `function` only keep a name known, for other amendments and saved values to use.
  enum class Form : std::uint8_t { key, function, atom, field, definition };

  Form form = Form::key;
  std::uint64_t order = 0;
  std::string head;          // a name, or a definition's pattern
  std::string body;          // a whole declaration; or a definition's body, which `forget` leaves empty
  std::uint64_t entity = 0;  // the number of one that it declares

  // The rest are for definitions. The counts are of the files' definitions with the same pattern.
  bool is_with_line = false;
  std::uint64_t files_had = 0;
  std::uint64_t files_left = 0;
  Fingerprint files_said = 0;
  Fingerprint own = 0;
};

class Amendments {
 public:
  // Each change goes into `unsaved`, and each entity into `declared`.
  Amendments(World& world, const Rows& saved, Rows& unsaved, DeclaredByNumber& declared);

  void put_all(Rows& rows) const;

  // To restore: atoms and entities first, and the rest once every entity is there and has its shape.
  // `dropped` are the definitions that entities have lost with their fields.
  std::vector<Value> link_atoms(Findings& findings);
  void link_definitions(const std::function<bool(Fingerprint)>& is_dropped, Findings& findings);

  // The entities whose rows may no longer agree with the amendments.
  std::vector<Value> disturbed;

 private:
  using Entry = std::pair<const std::string, Amendment>;

  // Recording, in amendments.cpp.
  void prepare(const Module& module);
  void prepare_names(const Expr& code);
  void prepare_pattern(const Pattern& pattern, std::string_view body, bool is_with_line);
  void record(Amendment amendment);
  void record_definition(Amendment amendment);
  void keep(const std::string& key, Amendment amendment);
  void erase(const std::string& key);

  // Restoring, in amendments_linking.cpp.
  [[nodiscard]] std::vector<Entry*> in_order(Amendment::Form form);
  void claim(std::string_view name, Atom::Role role);
  [[nodiscard]] std::string link(const std::string& source, bool is_with_line = false);
  void link_field(Entry& entry, Findings& findings);
  bool link_definition(Entry& entry, const std::function<bool(Fingerprint)>& is_dropped, Findings& findings);

  // No terms if it names what is unknown or destroyed.
  [[nodiscard]] std::vector<Term> terms_of(const std::string& pattern);

  Runtime& runtime_;
  Rows& unsaved_;
  DeclaredByNumber& declared_;
  std::map<std::string, Amendment> by_key_;
  std::uint64_t last_order_ = 0;
  std::vector<Amendment> pending_;  // until the entry commits
  Journal::Kind declaring_;
};

}  // namespace ilk
