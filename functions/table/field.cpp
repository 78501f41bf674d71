#include "functions/table/field.hpp"

#include <cmath>

#include "atoms/error.hpp"
#include "functions/value/containers.hpp"
#include "functions/value/show.hpp"

namespace ilk {
namespace {

bool is_real_type(Shapes& shapes, const Atom* atom) {
  return atom == shapes[static_cast<ShapeId>(Tag::real)].atom;
}

bool is_int_type(Shapes& shapes, const Atom* atom) {
  return atom == shapes[static_cast<ShapeId>(Tag::integer)].atom;
}

void convert_number(Shapes& shapes, const Atom* type, Value& number, Judged judged) {
  if (number.is_int() && is_real_type(shapes, type)) {
    if (judged == Judged::now || number == number.as_real()) number = number.as_real();
  } else if (judged == Judged::as_saved && number.is_real() && is_int_type(shapes, type) &&
             std::abs(number.as_real()) < 0x1p63) {
    if (const Value whole = static_cast<std::int64_t>(number.as_real()); whole == number) number = whole;
  }
}

bool is_of_kind(Shapes& shapes, const Atom& kind, const Value& value, Judged judged) {
  if (value.is_nil() || (judged == Judged::as_saved && value.is_reference() && !is_plain_kind(kind)))
    return true;
  // The atom `int` is a kind of int, yet nothing could add to it.
  if (is_plain_kind(kind) && value.is_reference()) return false;
  return value.is_atom() ? shapes.hierarchy().is_a(*value.as_atom(), kind)
                         : ancestry_of(shapes, value).contains(&kind);
}

bool admit_within(Shapes& shapes, const Atom& kind, std::span<Atom* const> brackets, Value& value,
                  Judged judged) {
  if (brackets.empty() || value.is_nil()) {
    if (value.is_number()) convert_number(shapes, &kind, value, judged);
    return is_of_kind(shapes, kind, value, judged);
  }
  const Atom* key = brackets.front();
  if (key == nullptr ? !value.is_list() : !value.is_map()) return false;
  const bool may_convert =
      is_real_type(shapes, &kind) || (judged == Judged::as_saved && is_int_type(shapes, &kind));
  const std::size_t size = key == nullptr ? value.as_list().size() : value.as_map().size();
  for (std::size_t i = 0; i < size; ++i) {
    if (key != nullptr && !is_of_kind(shapes, *key, value.as_map().entry(i).key, judged)) return false;
    Value item = key == nullptr ? value.as_list()[i] : value.as_map().entry(i).value;
    if (!admit_within(shapes, kind, brackets.subspan(1), item, judged)) return false;
    if (!may_convert) continue;
    key == nullptr ? value.own_list().exchange(i, std::move(item))
                   : value.own_map().exchange(i, std::move(item));
  }
  return true;
}

}  // namespace

bool Type::admit(Shapes& shapes, Value& value, Judged judged) const {
  return atom == nullptr || admit_within(shapes, *atom, brackets, value, judged);
}

bool Type::admit_at(Shapes& shapes, Args path, Value& value) const {
  for (std::size_t i = 0; i < std::min(path.size(), brackets.size()); ++i) {
    if (brackets[i] != nullptr && !is_of_kind(shapes, *brackets[i], path[i], Judged::now)) return false;
  }
  return path.size() > brackets.size() ||
         admit_within(shapes, *atom, std::span(brackets).subspan(path.size()), value, Judged::now);
}

std::uint32_t Type::sure_tags(Shapes& shapes) const {
  if (atom == nullptr) return ~0U;
  std::uint32_t tags = 1U << static_cast<unsigned>(Tag::nil);
  for (const Tag tag :
       {Tag::no, Tag::yes, Tag::integer, Tag::real, Tag::text, Tag::list, Tag::map, Tag::function}) {
    const auto id = static_cast<ShapeId>(tag);
    if (brackets.empty() && shapes[id].ancestry->contains(atom)) tags |= 1U << id;
  }
  return tags;
}

std::string Type::text() const {
  std::string text;
  for (const Atom* key : brackets) text += key != nullptr ? "[" + key->name + ": " : "[";
  return text + (atom != nullptr ? atom->name : "any") + std::string(brackets.size(), ']');
}

bool Field::is_owner(const Ancestry& ancestry, std::size_t position) const {
  return std::ranges::all_of(declaration->terms, [&](const Term& term) {
    return term.position != position || ancestry.contains(term.atom());
  });
}

void Field::admit(Shapes& shapes, Value& value, Judged judged) const {
  if (type.admit(shapes, value, judged)) return;
  refuse("the field `{}` has the type {}, and cannot hold {}", declaration->function().name, type.text(),
         describe(value));
}

}  // namespace ilk
