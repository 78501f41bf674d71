#include "world/store/symbols.hpp"

#include <algorithm>

namespace ilk {

// Formats 1 and 2 have just the name, after a dot if it was hidden.
Symbol Symbol::read(std::string_view row) {
  if (row.starts_with('.')) return {std::string(row.substr(1)), {}, Standing::hidden};
  const std::size_t gap = row.find(' ');
  if (gap == std::string_view::npos) return {std::string(row)};
  const Standing standing = row.back() == '+'   ? Standing::foremost
                            : row.back() == '-' ? Standing::hidden
                                                : Standing::sole;
  return {std::string(row.substr(0, gap)), std::string(row.substr(gap + 1, row.size() - gap - 2)), standing};
}

std::string Symbol::row() const {
  return name + ' ' + owner + std::string_view("=+-").at(static_cast<std::size_t>(standing));
}

Symbols::Symbols(Hierarchy& hierarchy, Names& names, const Rows& saved)
    : hierarchy_(hierarchy), names_(names), loaded_count_(saved.size()), saved_count_(saved.size()) {
  saved.each([&](const Row& row) {
    if (row.number != size()) throw Damage("a name is missing");
    extents_.push_back(keep(*row.value));
  });
}

Symbols::Extent Symbols::keep(std::string_view row) {
  rows_ += row;
  return {static_cast<std::uint32_t>(rows_.size() - row.size()), static_cast<std::uint32_t>(row.size())};
}

std::string_view Symbols::row_of(std::uint64_t symbol) const {
  if (symbol >= size()) throw Damage("a name is missing");
  return std::string_view(rows_).substr(extents_[symbol].start, extents_[symbol].size);
}

Symbol Symbols::operator[](std::uint64_t symbol) const { return Symbol::read(row_of(symbol)); }

void Symbols::set(std::uint64_t symbol, const Symbol& meaning) {
  if (const std::string row = meaning.row(); row != row_of(symbol)) extents_[symbol] = keep(row);
}

std::string Symbols::name_of(PackageId package) const {
  return package == names_.top() ? "." : names_.packages()[package].name;
}

Symbol Symbols::describe(const Atom& atom) const {
  const std::optional<PackageId> owner = names_.owner(atom);
  if (!owner) return {atom.name};
  using enum Symbol::Standing;
  const bool is_seen = names_.find(atom.name, names_.top()) == &atom;
  return {atom.name, name_of(*owner),
          !is_seen                                ? hidden
          : names_.meanings(atom.name).size() > 1 ? foremost
                                                  : sole};
}

Atom* Symbols::find(const Symbol& symbol) const {
  const std::vector<Atom*> meanings = names_.meanings(symbol.name);
  if (meanings.empty()) return nullptr;
  if (symbol.owner.empty())
    return symbol.standing == Symbol::Standing::hidden ? meanings.back()
                                                       : names_.find(symbol.name, names_.top());
  for (Atom* atom : meanings) {
    if (const auto owner = names_.owner(*atom); owner && name_of(*owner) == symbol.owner) return atom;
  }
  // A declaration may move from one package to another. But if the name had another meaning all along, and
  // that is the only one left, it has gone.
  Atom* listed = hierarchy_.find(symbol.name);
  const bool has_moved = symbol.standing == Symbol::Standing::sole ||
                         (symbol.standing == Symbol::Standing::foremost && meanings.size() > 1 &&
                          names_.owner(*meanings[1]) == Names::built_in);
  return has_moved && listed != nullptr && listed->role > Atom::Role::key ? listed : nullptr;
}

Atom& Symbols::resolve(std::uint64_t symbol) {
  const Symbol saved = (*this)[symbol];
  Atom* atom = find(saved);
  if (atom == nullptr) {
    atom = &hierarchy_.intern(saved.name);
    if (atom->role > Atom::Role::key) atom = &hierarchy_.add_unlisted(saved.name);
  }
  bind(symbol, *atom);
  return *atom;
}

std::vector<Atom*> Symbols::atoms(std::string_view symbols) {
  std::vector<Atom*> found;
  for (ByteReader in(symbols); in.has_more();) {
    Atom* one = &atom(in.number());
    if (std::ranges::count(found, one) == 0) found.push_back(one);
  }
  return found;
}

void Symbols::bind(std::uint64_t symbol, const Atom& atom) {
  atoms_.at(symbol) = &hierarchy_.atoms()[atom.id];
  if (by_atom_.get(atom.id) == 0) by_atom_.at(atom.id) = symbol + 1;
}

void Symbols::bind_all() {
  for (std::size_t symbol = 0; symbol < size(); ++symbol) atom(symbol);
}

std::uint64_t Symbols::add(const Symbol& symbol, const Atom& atom) {
  extents_.push_back(keep(symbol.row()));
  bind(size() - 1, atom);
  return size() - 1;
}

bool Symbols::is_new(const Atom& atom) const {
  return by_atom_.get(atom.id) == 0 || by_atom_.get(atom.id) > loaded_count_;
}

void Symbols::refresh() {
  for (std::size_t symbol = 0; symbol < size(); ++symbol) {
    if (const Atom& now = atom(symbol); now.role > Atom::Role::key) set(symbol, describe(now));
  }
  for (const Atom& atom : hierarchy_.atoms()) {
    if (atom.role > Atom::Role::key) of(atom);
  }
}

void Symbols::put_all(Rows& rows) {
  saved_count_ = 0;
  put_new(rows);
}

void Symbols::put_new(Rows& rows) {
  for (; saved_count_ < size(); ++saved_count_) rows.put(saved_count_, (*this)[saved_count_].row());
}

}  // namespace ilk
