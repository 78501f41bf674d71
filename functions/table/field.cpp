#include "functions/table/field.hpp"

#include "atoms/error.hpp"
#include "functions/value/containers.hpp"
#include "functions/value/show.hpp"

namespace ilk {
namespace {

bool is_real_type(Shapes& shapes, const Atom* atom) {
  return atom == shapes[static_cast<ShapeId>(Tag::real)].atom;
}

}  // namespace

bool Type::admit(Shapes& shapes, Value& value) const {
  if (atom == nullptr || value.is_nil()) return true;
  if (list_depth == 0) {
    if (value.is_int() && is_real_type(shapes, atom)) value = value.as_real();
    // The atom `int` is a kind of int, yet nothing could add to it.
    return ancestry_of(shapes, value).contains(atom) && !(is_plain_kind(*atom) && value.is_reference());
  }
  if (!value.is_list()) return false;
  for (std::size_t i = 0; i < value.as_list().size(); ++i) {
    Value item = value.as_list()[i];
    if (!element().admit(shapes, item)) return false;
    if (is_real_type(shapes, atom)) value.own_list().exchange(i, std::move(item));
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

void Field::admit(Shapes& shapes, Value& value) const {
  if (type.admit(shapes, value)) return;
  refuse("the field `{}` has the type {}, and cannot hold {}", declaration->function().name, type.text(),
         describe(value));
}

}  // namespace ilk
