#include "functions/state/columns.hpp"

#include <cstdlib>

#include "atoms/pages.hpp"

namespace ilk {
namespace {

// A shape smaller than this keeps its room, so that one entity going to and fro allocates nothing.
constexpr std::uint32_t least_to_shrink = 256;

// Zero bytes are an unset Value.
Value* unset_cells(std::size_t count, bool is_to_be_filled) {
  return static_cast<Value*>(allocate_zeros(count * sizeof(Value), is_to_be_filled));
}

// `to` is unset, and `from` becomes so.
void relocate(Value& from, Value& to) {
  if (!from.is_set()) return;
  new (&to) Value(std::move(from));
  new (&from) Value(Value::unset());  // NOLINT(bugprone-use-after-move): its storage is being reused
}

}  // namespace

Columns::~Columns() {
  for (ShapeId shape = 0; shape < blocks_.size(); ++shape) drop(shape);
}

Value* Columns::column_for(Dispatcher& dispatcher, ShapeId shape) {
  if (Value* cells = dispatcher.for_shape(shape).column) return cells;
  Block& block = blocks_[shape];
  Value* cells = unset_cells(block.capacity, is_in_system_());
  block.columns.push_back({&dispatcher, cells});
  dispatcher.set_column(shape, cells);
  return cells;
}

void Columns::enter(Entity& entity, Shape& shape) {
  if (shape.id >= blocks_.size()) [[unlikely]] {
    blocks_.resize(shapes_.id_limit());
  }
  const std::uint32_t row = shape.members.size();
  if (row == blocks_[shape.id].capacity) [[unlikely]] {
    resize(shape, row + row / 2 + 1);
  }
  entity.shape = shape.id;
  entity.row = row;
  shape.members.push_back(&entity);
  blocks_[shape.id].edition = ++last_edition_;
}

void Columns::leave(Entity& entity) { close_gap(shapes_[entity.shape], entity.row); }

[[gnu::flatten]] void Columns::move(Entity& entity, Shape& to) {
  Shape& from = shapes_[entity.shape];
  const std::uint32_t row = entity.row;
  ++move_count_;
  enter(entity, to);
  for (const Column& column : blocks_[from.id].columns) {
    if (column.cells[row].is_set())
      relocate(column.cells[row], column_for(*column.dispatcher, to.id)[entity.row]);
  }
  close_gap(from, row);
}

void Columns::close_gap(Shape& shape, std::uint32_t row) {
  Block& block = blocks_[shape.id];
  block.edition = ++last_edition_;
  const std::uint32_t last = shape.members.size() - 1;
  assert(
      std::ranges::none_of(block.columns, [&](const Column& column) { return column.cells[row].is_set(); }) &&
      "a row's values are shed or moved before it closes, so cells past the members are unset");
  if (row != last) {
    shape.members[row] = shape.members[last];
    shape.members[row]->row = row;
    for (const Column& column : block.columns) relocate(column.cells[last], column.cells[row]);
  }
  shape.members.pop_back();
  if (block.capacity >= least_to_shrink && last < block.capacity / 4) resize(shape, block.capacity / 2);
}

void Columns::return_to_row(Entity& entity, std::uint32_t row) {
  Shape& shape = shapes_[entity.shape];
  Entity& other = *shape.members[row];
  for (const Column& column : blocks_[shape.id].columns)
    std::swap(column.cells[row], column.cells[entity.row]);
  std::swap(shape.members[row], shape.members[entity.row]);
  std::swap(other.row, entity.row);
}

[[gnu::noinline]] void Columns::resize(Shape& shape, std::uint32_t capacity) {
  Block& block = blocks_[shape.id];
  for (Column& column : block.columns) {
    Value* cells = unset_cells(capacity, false);
    for (std::size_t row = 0; row < shape.members.size(); ++row) relocate(column.cells[row], cells[row]);
    std::free(column.cells);
    column.cells = cells;
    column.dispatcher->set_column(shape.id, cells);
  }
  if (capacity < block.capacity) shape.members.shrink_to_fit();
  shape.members.reserve(capacity);
  block.capacity = capacity;
}

void Columns::free_column(ShapeId shape, const Column& column) {
  std::destroy_n(column.cells, blocks_[shape].capacity);
  std::free(column.cells);
  column.dispatcher->set_column(shape, nullptr);
}

void Columns::drop_empty() {
  for (ShapeId shape = 0; shape < blocks_.size(); ++shape) {
    std::erase_if(blocks_[shape].columns, [&](const Column& column) {
      if (std::ranges::any_of(std::span(column.cells, blocks_[shape].capacity), &Value::is_set)) return false;
      free_column(shape, column);
      return true;
    });
  }
}

void Columns::drop(ShapeId shape) {
  if (shape >= blocks_.size()) return;
  for (const Column& column : blocks_[shape].columns) free_column(shape, column);
  blocks_[shape] = {};
}

}  // namespace ilk
