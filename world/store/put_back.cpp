#include "world/store/put_back.hpp"

namespace ilk {
namespace {

bool could_have_fitted(Shapes& shapes, const Type& type, Value& value) {
  if (type.admit(shapes, value)) return true;
  if (type.list_depth == 0) return value.is_entity() && !is_plain_kind(*type.atom);
  return value.is_list() && std::ranges::all_of(value.as_list(), [&](Value item) {
           return could_have_fitted(shapes, type.element(), item);
         });
}

}  // namespace

void put_back(Runtime& runtime, Atom& function, Args arguments, Value value) {
  Dispatcher& dispatcher = runtime.table.dispatcher(function, arguments.size());
  const auto& field = dispatcher.function.field;
  if (field && !could_have_fitted(runtime.shapes, field->type, value)) field->admit(runtime.shapes, value);

  // A column is there only if its shape may hold the field. Otherwise assigning nil, which fits every type,
  // checks the tuple and makes its place.
  const Entity* owner =
      arguments.size() == 1 && arguments[0].is_entity() ? arguments[0].as_entity() : nullptr;
  if (owner == nullptr || Columns::find(dispatcher, *owner) == nullptr) {
    runtime.state.assign(dispatcher, arguments, {});
  }
  (owner != nullptr ? *Columns::find(dispatcher, *owner)
                    : runtime.state.tuples.find(dispatcher.function, arguments)->value) = std::move(value);
}

}  // namespace ilk
