// A world that is being made ready to follow one that goes on meanwhile. It keeps all that the Loading refers
// to, and the rows as the store will have them, against which a Recorder finds what the load has changed.
//
// Any one thread at a time may use it.
#pragma once

#include "world/history/draft.hpp"
#include "world/load/restore.hpp"

namespace ilk::history {

class Successor {
 public:
  // `rewritten` is what an `undo` or a `restore` lays over the saved world. If that is to go on, give only
  // the `foreseeable` part: a timer that is set again has an id and a time that depend on the moment.
  Successor(Host& host, Image saved, const RestoreOptions& options, Image rewritten = {});
  [[nodiscard]] static Image foreseeable(Image rewritten);

  // After either has given false, it is of no further use.
  [[nodiscard]] bool catch_up(Image batch);
  // Once it has caught up for good: what the `undo` or `restore` comes to now.
  [[nodiscard]] bool rewrite(const Image& rewritten);

  [[nodiscard]] Loading& loading() { return loading_; }
  [[nodiscard]] Draft& saved() { return draft_; }

 private:
  Image saved_;
  Draft draft_{saved_};
  Image foreseen_;
  std::optional<Image> rewritten_;  // the two together
  std::deque<Image> batches_;
  Loading loading_;
};

}  // namespace ilk::history
