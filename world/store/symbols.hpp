// Saved rows name an atom by a number, its symbol, and only the symbol's own row has the name. So a `rename`
// changes one row, however much has been saved.
//
// A name alone may not tell which atom is meant, since packages' names give way (see Names). So the row is
// "NAME OWNER", and then "=" if no other atom had the name, "+" if the world saw this one by it, or else "-".
#pragma once

#include "functions/table/names.hpp"
#include "world/store/image.hpp"

namespace ilk {

struct Symbol {
  enum class Standing : std::uint8_t { sole, foremost, hidden };

  std::string name;
  std::string owner;  // see Symbols::name_of; empty for a mere key of maps, or if it is not known
  Standing standing = Standing::sole;

  [[nodiscard]] static Symbol read(std::string_view row);
  [[nodiscard]] std::string row() const;
};

class Symbols {
 public:
  Symbols(Hierarchy& hierarchy, Names& names, const Rows& saved);

  // Only once all are bound.
  std::uint64_t of(const Atom& atom) {
    const std::uint32_t known = by_atom_.get(atom.id);
    return known != 0 ? known - 1 : add(describe(atom), atom);
  }
  std::uint64_t add(const Symbol& symbol, const Atom& atom);

  // A name that the world does not know is given an atom with no role.
  Atom& atom(std::uint64_t symbol) {
    Atom* known = symbol < size() ? atoms_.get(symbol) : nullptr;
    return known != nullptr ? *known : resolve(symbol);
  }
  std::vector<Atom*> atoms(std::string_view symbols);

  // What a symbol stands for in the program as it is so far; null if that is gone.
  [[nodiscard]] Atom* find(const Symbol& symbol) const;
  [[nodiscard]] Symbol describe(const Atom& atom) const;

  // The world's own package is ".", since a world may move.
  [[nodiscard]] std::string name_of(PackageId package) const;

  [[nodiscard]] std::size_t size() const { return extents_.size(); }
  [[nodiscard]] Symbol operator[](std::uint64_t symbol) const;
  void set(std::uint64_t symbol, const Symbol& meaning);

  void bind(std::uint64_t symbol, const Atom& atom);
  void bind_all();

  // Whether no saved symbol stands for it.
  [[nodiscard]] bool is_new(const Atom& atom) const;

  // Describes each as the program now has it, and adds one for every name that is declared or defined.
  void refresh();

  // `put_new` gives only those that have been added since either was last called.
  void put_all(Rows& rows);
  void put_new(Rows& rows);

 private:
  struct Extent {
    std::uint32_t start;
    std::uint32_t size;
  };

  Atom& resolve(std::uint64_t symbol);
  Extent keep(std::string_view row);
  [[nodiscard]] std::string_view row_of(std::uint64_t symbol) const;

  Hierarchy& hierarchy_;
  Names& names_;
  std::string rows_;  // end to end, since there is one for every name and only a load reads them
  std::vector<Extent> extents_;
  Lookup<std::uint32_t> by_atom_;  // the symbol plus one; a `rename` may leave several for one atom
  Lookup<Atom*> atoms_;
  std::size_t loaded_count_;
  std::size_t saved_count_;
};

}  // namespace ilk
