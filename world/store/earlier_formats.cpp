#include "world/store/earlier_formats.hpp"

#include "world/store/rows.hpp"

namespace ilk {
namespace {

class SymbolsByName {
 public:
  explicit SymbolsByName(Rows& rows) : rows_(rows) {
    rows.each([&](const Row& row) { known_.emplace(*row.value, row.number); });
  }

  std::uint64_t of(std::string_view name) {
    const auto [symbol, is_new] = known_.emplace(name, rows_.size());
    if (is_new) rows_.put(symbol->second, name);
    return symbol->second;
  }

 private:
  Rows& rows_;
  std::unordered_map<std::string, std::uint64_t> known_;
};

// One amendment said all that the console had done to a pattern, with counts of the files' definitions of it.
void add_declarations(std::vector<SavedDeclaration>& all, ByteReader in) {
  using Form = ConsoleDeclaration::Form;
  const auto form =
      std::array{Form::key, Form::function, Form::atom, Form::field, Form::definition}.at(in.number());
  in.number();  // its order
  const std::string head(in.text());
  const std::string body(in.text());
  const std::uint64_t entity = in.number();
  in.number();  // whether it was a line of a `with` block
  const std::uint64_t files_had = in.number();
  const std::uint64_t files_left = in.number();
  const Fingerprint files_said = in.word() | 1U;
  if (form != Form::definition) {
    return all.push_back(
        {{body.starts_with("extend") ? Form::extend : form, body.empty() ? head : body, entity}});
  }
  for (std::uint64_t left = files_had; left > files_left; --left)
    all.push_back({{Form::forget, "forget " + head}, files_said});
  if (!body.empty()) all.push_back({{form, head + ": " + body}, files_said});
}

}  // namespace

void upgrade(Image& image, const Rows& amendments) {
  image.origin = Image::Origin::earlier_format;
  SymbolsByName symbols(image.symbols);
  const Rows facts = std::exchange(image.facts, {});
  image.facts.put(clock_fact, facts.find(clock_fact));

  for (ByteReader in(facts.find("declared")); in.has_more();) {
    const std::uint64_t symbol = symbols.of(in.text());
    const std::uint64_t number = in.number();
    image.declared.put(number, Declared{symbol, std::string(in.text())}.row());
  }

  std::string lineage;
  for (ByteReader in(facts.find(lineage_fact)); in.has_more();) {
    const std::uint64_t child = symbols.of(in.text());
    for (std::uint64_t left = in.number(); left > 0; --left) {
      for (const std::uint64_t number : {child, symbols.of(in.text()), std::uint64_t{0}})
        put_number(lineage, number);
    }
  }
  image.facts.put(lineage_fact, lineage);

  std::map<std::uint64_t, std::string_view> in_order;
  amendments.each([&](const Row& row) {
    ByteReader in(*row.value);
    in.number();
    in_order.emplace(in.number(), *row.value);
  });
  std::vector<SavedDeclaration> declarations;
  for (const auto& [order, row] : in_order) add_declarations(declarations, ByteReader(row));
  for (const SavedDeclaration& declaration : declarations)
    image.console.put(image.console.size() + 1, declaration.row());
}

}  // namespace ilk
