#include "world/store/codec.hpp"

namespace ilk {

Symbols::Symbols(Runtime& runtime, const Rows& saved) : runtime_(runtime), saved_count_(saved.size()) {
  saved.each([&](const Row& row) {
    if (row.number != names_.size()) throw Damage("a name is missing");
    by_name_.emplace(names_.emplace_back(*row.value), row.number);
  });
}

std::uint64_t Symbols::add(const Atom& atom) {
  const bool yields = &runtime_.hierarchy.intern(atom.name) != &atom;
  const std::string name = (yields ? "." : "") + atom.name;
  if (!by_name_.contains(name)) by_name_.emplace(names_.emplace_back(name), by_name_.size());
  const std::uint32_t symbol = by_name_.at(name);
  by_atom_.at(atom.id) = symbol + 1;
  return symbol;
}

Atom& Symbols::atom(std::uint64_t symbol) {
  if (symbol >= names_.size()) throw Damage("a name is missing");
  Atom*& atom = atoms_.at(symbol);
  if (atom != nullptr) return *atom;
  std::string_view name = names_[symbol];
  const bool yields = name.starts_with('.');
  name.remove_prefix(yields ? 1 : 0);
  atom = yields ? nullptr : runtime_.hierarchy.find(name);
  if (atom == nullptr) atom = &runtime_.atom(name);
  return *atom;
}

void Symbols::put_all(Rows& rows) const {
  for (std::size_t symbol = 0; symbol < names_.size(); ++symbol) rows.put(symbol, names_[symbol]);
}

void Symbols::put_new(Rows& rows) {
  for (; saved_count_ < names_.size(); ++saved_count_) rows.put(saved_count_, names_[saved_count_]);
}

}  // namespace ilk
