#include "world/history/successor.hpp"

namespace ilk::history {
namespace {

std::optional<Image> merged_if_any(const Image& whole, const Image& batch) {
  const auto has_rows = [&](const ImageTable& table) { return (batch.*table.rows).size() > 0; };
  return std::ranges::any_of(image_tables, has_rows) ? std::optional(merged(whole, batch)) : std::nullopt;
}

}  // namespace

Successor::Successor(Host& host, Image saved, const RestoreOptions& options, Image rewritten)
    : saved_(std::move(saved)),
      foreseen_(std::move(rewritten)),
      rewritten_(merged_if_any(saved_, foreseen_)),
      loading_(host, rewritten_ ? *rewritten_ : saved_, options) {}

Image Successor::foreseeable(Image rewritten) {
  rewritten.timers = {};
  return rewritten;
}

bool Successor::catch_up(Image batch) {
  draft_.get_ready();
  draft_.lay_over(batch);
  return loading_.catch_up(batches_.emplace_back(std::move(batch)));
}

bool Successor::rewrite(const Image& rewritten) {
  // Each row that was foreseen must be written again, or it would stay as it should not.
  for (const ImageTable& table : image_tables) {
    if (!std::ranges::includes(latest_rows(rewritten.*table.rows), latest_rows(foreseen_.*table.rows), {},
                               &Row::key, &Row::key))
      return false;
  }
  Image rest{.entities = rewritten.entities, .timers = rewritten.timers, .tuples = rewritten.tuples};
  for (Rows Image::* table : {&Image::console, &Image::declared, &Image::facts})
    put_differences(rest.*table, foreseen_.*table, rewritten.*table);
  return loading_.catch_up(batches_.emplace_back(std::move(rest)));
}

}  // namespace ilk::history
