// How C++ enters the machine.
#pragma once

#include "functions/vm/publish.hpp"
#include "functions/vm/vm.hpp"

namespace ilk {

// A call returns to the instruction after the one that made it, having written to that one's A. Of the
// CallFlags, only `ignored` is read from these.
[[nodiscard]] inline const Instruction* return_to_cpp(std::uint8_t flags) {
  static constexpr std::array<Instruction, 4> ways{
      {{Op::call}, {Op::halt}, {.op = Op::call, .flag = CallFlags::ignored}, {Op::halt}}};
  return &ways[flags & CallFlags::ignored];
}

// A frame that stands for C++, with one register for the result and the arguments after it.
class Vm::CppFrame {
 public:
  CppFrame(Vm& vm, const Instruction* pc)
      : vm_(vm), frame_(vm.frame_), base_(vm.top_), outer_try_blocks_(vm.try_blocks_.size()) {
    if (vm.last_frame_ - vm.frame_ < 2) vm.refuse_depth();
    vm.frame_[1] = {pc, base_};
    publish(vm.frame_, vm.frame_ + 1);
  }
  CppFrame(const CppFrame&) = delete;
  CppFrame& operator=(const CppFrame&) = delete;
  ~CppFrame() {
    vm_.release_from(base_);
    assert(vm_.try_blocks_.size() >= outer_try_blocks_ && "a `try` ends in the loop that began it");
    vm_.try_blocks_.resize(outer_try_blocks_);
    vm_.top_ = base_;
    vm_.frame_ = frame_;
  }

  bool run() { return vm_.run(outer_try_blocks_); }

  // Runs a call to its end, and gives its value, or nothing if it failed.
  std::optional<Value> run(const Frame& called) {
    vm_.frame_[1] = called;
    publish(vm_.frame_, vm_.frame_ + 1);
    if (!run()) return std::nullopt;
    return std::move(*base_);
  }

  [[nodiscard]] Value* base() const { return base_; }

 private:
  Vm& vm_;
  Frame* frame_;
  Value* base_;
  std::size_t outer_try_blocks_;
};

}  // namespace ilk
