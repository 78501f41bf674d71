// A Journal remembers what a transaction overwrote. Writes go straight to the world, so a read pays
// nothing for transactions; only a failure pays, by walking the journal backwards.
//
// Each kind of change enrols what undoes it, and what, if anything, follows when it is committed.
#pragma once

#include <functional>

#include "functions/value/budget.hpp"

namespace ilk {

// The fields mean what the kind of change says they do.
struct Change {
  Value old;
  void* subject;
  std::uint32_t index;
  std::uint32_t detail : 24;
  std::uint32_t kind : 8;

  [[nodiscard]] Entity& entity() const { return *static_cast<Entity*>(subject); }
};

class Journal {
 public:
  enum class Kind : std::uint8_t {};
  using Mark = std::size_t;

  // Neither may throw, run ilk code or record a change. `commit` gets neighbours of its kind at once.
  struct Handler {
    std::function<void(Change&)> undo;
    std::function<void(std::span<Change>)> commit;
  };

  explicit Journal(Budget& budget);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal();

  Kind enrol(Handler handler);

  [[gnu::always_inline]] void record(Kind kind, void* subject, Value old = {}, std::uint32_t index = 0,
                                     std::uint32_t detail = 0) {
    if (end_ == limit_) [[unlikely]] {
      grow();
    }
    new (end_++) Change{std::move(old), subject, index, detail, static_cast<std::uint32_t>(kind)};
  }

  // For rare changes, such as a declaration in the console.
  void on_undo(std::function<void()> undo);

  // Starts a stretch that can be undone alone. A slot that bears the current stamp has been recorded
  // since, and need not be again, however often it changes.
  Mark begin() {
    ++stamp_;
    return size();
  }
  [[nodiscard]] std::uint64_t stamp() const { return stamp_; }
  [[nodiscard]] std::size_t size() const { return end_ - begin_; }

  void undo_to(Mark mark);
  void commit();

 private:
  void grow();
  void reserve(std::size_t capacity);

  // Not a vector: a long transaction grows it by realloc, which moves pages and not bytes.
  Change* begin_ = nullptr;
  Change* end_ = nullptr;
  Change* limit_ = nullptr;
  std::uint64_t stamp_ = 1;

  Budget& budget_;
  std::vector<Handler> handlers_;
  std::vector<std::function<void()>> closures_;
  Kind closure_;
};

}  // namespace ilk
