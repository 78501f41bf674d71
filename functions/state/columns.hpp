// The values of `f(entity)`. A shape has a column for each function that any of its members has been
// given a value for, and none for the rest: a field that keeps its default costs nothing.
//
//              members   serial   health
//   row 0      #17       0        (unset)
//   row 1      #4        1        70
//
// A system that runs shape by shape therefore reads memory in order. Nothing here is journaled.
#pragma once

#include "functions/table/table.hpp"

namespace ilk {

class Columns {
 public:
  struct Column {
    Dispatcher* dispatcher;  // which holds `cells` too, by shape, for the VM to find
    Value* cells;
  };

  // A column that a system starts will most likely be filled, so its memory is taken at once.
  Columns(Shapes& shapes, std::function<bool()> is_in_system)
      : shapes_(shapes), is_in_system_(std::move(is_in_system)) {}
  Columns(const Columns&) = delete;
  Columns& operator=(const Columns&) = delete;
  ~Columns();

  [[nodiscard]] static Value* find(const Dispatcher& dispatcher, const Entity& entity) {
    Value* column = dispatcher.for_shape(entity.shape).column;
    return column != nullptr ? column + entity.row : nullptr;
  }
  Value& make(Dispatcher& dispatcher, const Entity& entity) {
    return column_for(dispatcher, entity.shape)[entity.row];
  }
  [[nodiscard]] std::span<const Column> of(ShapeId shape) const { return blocks_[shape].columns; }

  // An entity that enters or leaves has no values; one that moves takes them along.
  void enter(Entity& entity, Shape& shape);
  void leave(Entity& entity);
  void move(Entity& entity, Shape& to);

  // Puts an entity back in the row that it once left, so that an undo restores the order of systems too.
  void return_to_row(Entity& entity, std::uint32_t row);

  // A column's being there says that its shape may hold the field, so the empty ones go when that may
  // have changed.
  void drop_empty();
  void drop(ShapeId shape);

  // Rises whenever an entity changes shape, also by an undo.
  [[nodiscard]] std::uint64_t move_count() const { return move_count_; }

  // A number that no other set of members has had, of this shape or another. For a shape that has some.
  [[nodiscard]] std::uint64_t edition_of(ShapeId shape) const { return blocks_[shape].edition; }

 private:
  struct Block {
    std::vector<Column> columns;
    std::uint32_t capacity = 0;
    std::uint64_t edition = 0;
  };

  Value* column_for(Dispatcher& dispatcher, ShapeId shape);
  void close_gap(Shape& shape, std::uint32_t row);
  void resize(Shape& shape, std::uint32_t capacity);
  void free_column(ShapeId shape, const Column& column);

  Shapes& shapes_;
  std::function<bool()> is_in_system_;
  std::uint64_t move_count_ = 0;
  std::uint64_t last_edition_ = 0;
  std::vector<Block> blocks_;  // by shape
};

}  // namespace ilk
