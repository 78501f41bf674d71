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

}  // namespace

bool Type::admit(Shapes& shapes, Value& value, Judged judged) const {
  if (atom == nullptr || value.is_nil()) return true;
  if (list_depth == 0) {
    if (judged == Judged::as_saved && value.is_reference() && !is_plain_kind(*atom)) return true;
    if (value.is_number()) convert_number(shapes, atom, value, judged);
    // The atom `int` is a kind of int, yet nothing could add to it.
    return ancestry_of(shapes, value).contains(atom) && !(is_plain_kind(*atom) && value.is_reference());
  }
  if (!value.is_list()) return false;
  for (std::size_t i = 0; i < value.as_list().size(); ++i) {
    Value item = value.as_list()[i];
    if (!element().admit(shapes, item, judged)) return false;
    if (is_real_type(shapes, atom) || (judged == Judged::as_saved && is_int_type(shapes, atom)))
      value.own_list().exchange(i, std::move(item));
  }
  return true;
}

std::uint32_t Type::sure_tags(Shapes& shapes) const {
  if (atom == nullptr) return ~0U;
  std::uint32_t tags = 1U << static_cast<unsigned>(Tag::nil);
  for (const Tag tag : {Tag::no, Tag::yes, Tag::integer, Tag::real, Tag::text, Tag::list, Tag::map}) {
    const auto id = static_cast<ShapeId>(tag);
    if (list_depth == 0 && shapes[id].ancestry->contains(atom)) tags |= 1U << id;
  }
  return tags;
}

std::string Type::text() const {
  return std::string(list_depth, '[') + (atom != nullptr ? atom->name : "any") + std::string(list_depth, ']');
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
