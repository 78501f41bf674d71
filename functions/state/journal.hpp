// A Journal remembers what a transaction overwrote. Writes go straight to the world, so a read pays
// nothing for transactions; only a failure pays, by walking the journal backwards.
//
// Each kind of change enrols what undoes it, and what, if anything, follows when it is committed.
#pragma once

#include <functional>

#include "functions/state/changes.hpp"
#include "functions/value/budget.hpp"

namespace ilk {

// The fields mean what the kind of change says they do.
struct Change {
  Value old;
  void* subject;
  std::uint32_t index;
  std::uint32_t label;  // detail:24  kind:8

  [[nodiscard]] std::uint8_t kind() const { return static_cast<std::uint8_t>(label); }
  [[nodiscard]] std::uint32_t detail() const { return label >> 8U; }

  [[nodiscard]] Entity& entity() const { return *static_cast<Entity*>(subject); }
};

class Journal {
 public:
  enum class Kind : std::uint8_t {};
  [[nodiscard]] static Kind kind_of(const Change& change) { return static_cast<Kind>(change.kind()); }
  using Mark = std::size_t;

  // Neither may throw, run ilk code or record a change. `commit` gets neighbours of its kind at once.
  struct Handler {
    std::function<void(Change&)> undo;
    std::function<void(std::span<Change>)> commit;
  };

  Journal(Budget& budget, Changes& changes);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal();

  Kind enrol(Handler handler);

  // For the commonest kind, whose commit is only to note that its subject, an entity, has changed.
  Kind enrol_for_entities(std::function<void(Change&)> undo);

  [[nodiscard]] static std::uint32_t label(Kind kind, std::uint32_t detail) {
    return detail << 8U | static_cast<std::uint32_t>(kind);
  }

  [[gnu::always_inline]] void record(Kind kind, void* subject, Value old = {}, std::uint32_t index = 0,
                                     std::uint32_t detail = 0) {
    record(label(kind, detail), subject, old, index);
  }

  // Takes `old` away. There is always room for one more, so nothing is live across the call that makes more.
  [[gnu::always_inline]] void record(std::uint32_t label, void* subject, Value& old,
                                     std::uint32_t index = 0) {
    new (end_) Change{std::move(old), subject, index, label};
    if (++end_ == limit_) [[unlikely]] {
      grow();
    }
  }

  // For rare changes, such as a declaration in the console.
  void on_undo(std::function<void()> undo);

  // Starts a stretch that can be undone alone.
  //
  // An assigned slot bears the stamp that was current, and each `begin` and `commit` makes a new one. So a
  // slot with the current stamp has been recorded since the latest mark, and need not be again, however often
  // it changes. An undo puts back the old value with its old stamp, and a slot that is given a copy of a
  // value is stamped anew. References have no room for a stamp, and are recorded every time.
  //
  // So it is with the elements of a stored list or map. One may also come by the current stamp as a copy, but
  // only by a change to its place that was itself recorded.
  Mark begin() {
    stamp_.renew();
    return size();
  }
  [[nodiscard]] Stamp stamp() const { return stamp_; }
  [[nodiscard]] std::size_t size() const { return end_ - begin_; }
  [[nodiscard]] std::span<const Change> changes() const { return {begin_, end_}; }

  // Forgets changes since the mark that no undo will need. No later mark may be in use.
  template <class Test>
  void drop_if(Mark mark, Test is_needless) {
    Change* kept_end = std::remove_if(begin_ + mark, end_, is_needless);
    std::destroy(kept_end, end_);
    end_ = kept_end;
  }

  void undo_to(Mark mark);
  void commit();

 private:
  void grow();
  void reserve(std::size_t capacity);

  // Not a vector, since a Change can be moved as bytes, and `limit_` is not where the room ends.
  Change* begin_ = nullptr;
  Change* end_ = nullptr;
  Change* limit_ = nullptr;
  Stamp stamp_;
  std::size_t capacity_ = 0;

  Budget& budget_;
  Changes& changes_;
  std::vector<Handler> handlers_;
  std::uint64_t entity_kinds_ = 0;  // a bit for each
  std::vector<std::function<void()>> closures_;
  Kind closure_;

  // A saved number with this stamp or a later one was written since the Changes began their list, and that
  // write listed its entity. The stamp moves with the value from shape to shape, an undo puts back the older
  // one, and what a load puts back has none.
  Stamp listed_since_;
  Stamp after_last_commit_;
  std::uint64_t list_number_ = 0;  // of the Changes, as of the last commit
};

}  // namespace ilk
