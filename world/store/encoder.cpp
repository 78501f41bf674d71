#include "world/store/codec.hpp"

namespace ilk {

Heading Encoder::heading(const Shape& shape) {
  kinds_.clear();
  for (const Atom* kind : shape.kinds) put_number(kinds_, symbols_.of(*kind));
  // A shape has its aspects in the order of their ids, which shifts when files change.
  sorted_.clear();
  for (const Atom* aspect : shape.attached) sorted_.push_back(symbols_.of(*aspect));
  std::ranges::sort(sorted_);
  aspects_.clear();
  for (const std::uint64_t symbol : sorted_) put_number(aspects_, symbol);
  return {.kinds = kinds_, .aspects = aspects_};
}

std::string_view Encoder::entity(const Entity& entity) {
  const Runtime& runtime = world_.runtime;
  out_.clear();
  Heading head = heading(runtime.shapes[entity.shape]);
  head.is_connected = world_.players.is_connected(entity);
  if (const Entity* holder = world_.places.location(entity)) {
    head.location = holder->number;
    head.arrival = world_.places.arrival(entity);
  }
  head.write(out_);

  const auto personal = runtime.table.personal(entity);
  put_number(out_, std::ranges::count_if(personal, &Definition::is_dropped, &Table::Personal::definition));
  for (const auto& [function, definition] : personal) {
    if (definition->is_dropped) put_word(out_, fingerprint_of(*definition));
  }
  runtime.state.each_value(entity, [this](const Function& function, Args arguments, const Value& value) {
    put_stored(function, arguments, value);
  });
  return out_;
}

std::string_view Encoder::tuple_key(const Atom& function, Args arguments) {
  out_.clear();
  put_number(out_, symbols_.of(function));
  for (const Value& argument : arguments) put_number(out_, symbols_.of(*argument.as_atom()));
  return out_;
}

std::string_view Encoder::tuple(const Function& function, Args arguments, const Value& value) {
  out_.clear();
  put_stored(function, arguments, value);
  return out_;
}

std::string_view Encoder::timer(const Timer& timer) {
  out_.clear();
  put_number(out_, timer.due);
  put_number(out_, symbols_.of(*timer.function));
  put_number(out_, timer.arguments.size());
  for (const Value& argument : timer.arguments) put_value(argument);
  return out_;
}

std::string_view Encoder::clock() {
  out_.clear();
  put_number(out_, world_.clock.now());
  put_number(out_, world_.runtime.entities.next_number());
  return out_;
}

void Encoder::put_stored(const Function& function, Args arguments, const Value& value) {
  const bool is_transient = function.field && function.field->is_transient;
  if (is_transient && !keeps_transient) return;
  const Fingerprint covers = covered_by(world_.runtime.table, function, arguments);
  put_number(out_, symbols_.of(function.name));
  put_number(out_, arguments.size() << arity_shift | (covers != 0 ? covers_flag : 0) |
                       (is_transient ? transient_flag : 0));
  if (arguments.size() != 1 || arguments[0].is_atom()) {
    for (const Value& argument : arguments) put_value(argument);
  }
  if (covers != 0) put_word(out_, covers);
  put_value(value);
}

void Encoder::put_value(const Value& value) {
  const auto mark = [this](Mark first) -> std::string& { return out_ += static_cast<char>(first); };
  switch (value.tag()) {
    case Tag::unset:
    case Tag::nil: mark(Mark::nil); return;
    case Tag::no: mark(Mark::no); return;
    case Tag::yes: mark(Mark::yes); return;
    case Tag::integer: {
      // The sign goes last, so that small negative numbers are short too.
      const auto bits = static_cast<std::uint64_t>(value.as_int());
      return put_number(mark(Mark::integer), value.as_int() < 0 ? ~(bits << 1U) : bits << 1U);
    }
    case Tag::real: return put_word(mark(Mark::real), std::bit_cast<std::uint64_t>(value.as_real()));
    case Tag::text: return put_text(mark(Mark::text), value.as_string());
    case Tag::entity: return put_number(mark(Mark::entity), value.number());
    case Tag::atom:
      return put_number(mark(value.as_atom()->is_declared() ? Mark::declared : Mark::name),
                        symbols_.of(*value.as_atom()));
    case Tag::list:
      put_number(mark(Mark::list), value.as_list().size());
      for (const Value& item : value.as_list()) put_value(item);
      return;
    case Tag::map:
      put_number(mark(Mark::map), value.as_map().size());
      for (const auto& [key, item] : value.as_map()) {
        put_value(key);
        put_value(item);
      }
      return;
  }
}

}  // namespace ilk
