// `trace ENTRY`: watches the machine for as long as it lasts, and draws the calls that were made.
//
//   pay(bob, 5) -> 7  <pay person int>  inn.ilk:12
//     gold(bob) -> 2  assigned
//     gold(bob) = 7
#pragma once

#include "functions/runtime.hpp"
#include "functions/table/watcher.hpp"

namespace ilk {

class CallTree final : public Watcher {
 public:
  explicit CallTree(Runtime& runtime) : runtime_(runtime) { runtime.vm.watch(this); }
  CallTree(const CallTree&) = delete;
  CallTree& operator=(const CallTree&) = delete;
  ~CallTree() override { runtime_.vm.watch(nullptr); }

  void step(const Step& step) override;
  void chose(const Dispatcher& dispatcher, Args arguments, const Definition* best,
             const Value* stored) override;
  void assigned(const Atom& function, Args arguments, const Value& value) override;

  [[nodiscard]] std::string finish();

 private:
  struct Line {
    std::size_t indent;
    std::string call;
    std::string outcome;
    std::string origin;
  };
  struct OpenCall {
    std::size_t depth;  // of its frame; for a built-in, of its caller's
    bool is_built_in;
    std::size_t indent;  // of what it calls
    std::optional<std::size_t> line;
    const Instruction* pc = nullptr;  // the latest
    std::size_t changes_before = 0;
  };

  std::optional<std::size_t> add_line(const std::function<Line()>& make);
  void add_answer(const Atom& function, Args arguments, const Definition* definition, const Value& value);
  void open(const Atom& function, Args arguments, const Definition& definition);
  void close(std::string outcome);
  void close_with(const Value& result);
  void close_deeper_than(std::size_t depth);
  void close_built_in(const Step& step);

  Runtime& runtime_;
  std::vector<Line> lines_;
  std::vector<OpenCall> open_;
  std::string cut_short_;  // how the calls that are left without a return have ended
  bool is_full_ = false;
};

}  // namespace ilk
