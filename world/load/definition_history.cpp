#include "world/load/definition_history.hpp"

namespace ilk {
namespace {

constexpr Fingerprint is_present = 1;

void put_entry(std::string& row, std::string_view key, Fingerprint fingerprint) {
  put_text(row, key);
  put_word(row, fingerprint);
}

std::string encoded(std::vector<std::pair<std::uint64_t, std::uint64_t>>& parts) {
  std::ranges::sort(parts);
  std::string key;
  for (const auto& [position, name] : parts) {
    put_number(key, position);
    put_number(key, name);
  }
  return key;
}

}  // namespace

// For each term, its position and then twice its symbol, or twice its entity's number and one.
std::string DefinitionHistory::key_of(std::span<const Term> pattern) {
  parts_.clear();
  for (const Term& term : pattern) {
    if (term.is_guard) continue;
    parts_.emplace_back(std::uint64_t{term.position}, term.is_entity() ? std::uint64_t{term.number} * 2 + 1
                                                                       : load_.symbols.of(*term.atom()) * 2);
  }
  return encoded(parts_);
}

// A `rename` may have left two symbols for one atom.
std::string DefinitionHistory::with_current_symbols(std::string_view key) {
  parts_.clear();
  for (ByteReader in(key); in.has_more();) {
    const std::uint64_t position = in.number();
    const std::uint64_t name = in.number();
    parts_.emplace_back(position, name % 2 == 1 ? name : load_.symbols.of(load_.symbols.atom(name / 2)) * 2);
  }
  return encoded(parts_);
}

void DefinitionHistory::compare(std::span<const Newborn> declared,
                                const std::function<bool(std::uint64_t)>& has_lived) {
  load_.saved.definitions.each(
      [this](const Row& row) { rows_.emplace_hint(rows_.end(), row.number, *row.value); });
  const bool is_known =
      !load_.saved.facts.find(clock_fact).empty() && load_.saved.origin == Image::Origin::store;
  const Table& table = load_.runtime.table;
  std::vector<const Definition*> now;
  for (const Function* function : table.functions()) {
    for (const auto& definition : function->shared) {
      if (definition->package != Names::built_in && !definition->is_default) now.push_back(definition.get());
    }
  }
  compare(0, now, is_known);
  for (const Newborn& one : declared) {
    now.clear();
    for (const Table::Personal& own : table.personal(*one.entity.as_entity())) now.push_back(own.definition);
    compare(one.entity.number(), now, is_known && has_lived(one.entity.number()));
  }
}

void DefinitionHistory::compare(std::uint64_t anchor, Definitions now, bool is_known) {
  std::string row;
  for (const Definition* definition : now)
    put_entry(row, key_of(definition->terms), fingerprint_of(*definition));
  std::string& before = rows_[anchor];
  if (row != before) before = is_known ? merge(before, now) : std::move(row);
}

std::string DefinitionHistory::merge(std::string_view before, Definitions now) {
  std::map<std::string, std::vector<Fingerprint>> known;
  for (ByteReader in(before); in.has_more();) {
    std::vector<Fingerprint>& its = known[with_current_symbols(in.text())];
    its.push_back(in.word());
  }
  std::string row;
  std::map<std::string, std::vector<const Definition*>> present;
  for (const Definition* definition : now) {
    const std::string key = key_of(definition->terms);
    put_entry(row, key, fingerprint_of(*definition));
    present[key].push_back(definition);
  }

  for (auto& [key, definitions] : present) {
    std::vector<Fingerprint>& its = known[key];
    const auto take = [&](const Definition* definition) {
      return std::erase_if(its, [&](Fingerprint one) {
               return has_fingerprint(*definition, one | is_present, load_.evolver.former_names());
             }) > 0;
    };
    if (!take(definitions.back())) {
      count_as_changed(*definitions.back());
      its.clear();
    }
    std::ranges::for_each(definitions, take);
  }
  for (const auto& [key, fingerprints] : known) {
    for (const Fingerprint absent : fingerprints) {
      put_entry(row, key, absent & ~is_present);
      ByteReader function(std::string_view(key).substr(1));
      if ((absent & is_present) != 0) bereft_.insert(&load_.symbols.atom(function.number() / 2));
    }
  }
  return row;
}

void DefinitionHistory::count_as_changed(const Definition& definition) {
  if (changed_.insert(&definition).second) in_order_.push_back(&definition);
}

void DefinitionHistory::remember_absent(std::span<const Term> pattern, Fingerprint fingerprint) {
  const auto anchor = std::ranges::find_if(pattern, &Term::is_entity);
  put_entry(rows_[anchor != pattern.end() ? anchor->value().number() : 0], key_of(pattern),
            fingerprint & ~is_present);
}

void DefinitionHistory::hand_over(Rows& rows) {
  for (const auto& [anchor, row] : std::exchange(rows_, {})) {
    if (!row.empty()) rows.put(anchor, row);
  }
}

}  // namespace ilk
