// Register bytecode. A call's arguments are its first registers, and are never assigned, so `next()` and
// a hook's later definitions find them as they came. Below, A, B and C are the registers that a, b and c
// name.
#pragma once

#include <cstring>

#include "functions/syntax/sources.hpp"
#include "functions/value/value.hpp"

namespace ilk {

class Dispatcher;
class SystemRun;
struct Routine;

// Parameters, locals and temporaries in one body. Long lists and texts are built in pieces, and need few.
constexpr int max_registers = 500;

// clang-format off
#define ILK_OPCODES(X) \
  X(move)            /* A = B */ \
  X(take)            /* A = B, which is a temporary and is emptied */ \
  X(load)            /* A = constant */ \
  X(load_actor) \
  X(load_failure) \
  X(load_function)   /* A = the function that was called */ \
  X(add)             /* A = B + C; for all arithmetic, `small` is the first free register */ \
  X(subtract) \
  X(multiply) \
  X(divide) \
  X(modulo) \
  X(add_int)         /* A = B + small; `flag` is the operator as written */ \
  X(multiply_int) \
  X(divide_int)      /* by a `small` above zero */ \
  X(modulo_int) \
  X(negate) \
  X(jump) \
  X(jump_if)         /* each test jumps when its outcome is `flag` */ \
  X(jump_if_nil) \
  X(jump_if_map) \
  X(jump_if_is) \
  X(jump_if_equal) \
  X(jump_if_less) \
  X(jump_if_at_most) \
  X(jump_if_equal_int)   /* against `small` */ \
  X(jump_if_less_int) \
  X(jump_if_at_most_int) \
  X(loop)            /* pays `small` steps and jumps back; so do the two `next`s, while there is more */ \
  X(range_start)     /* A counts up to A+1, in B; jumps past an empty range */ \
  X(range_next) \
  X(each_start)      /* A+1 is the place in A, and B the element; jumps to the `each_next` */ \
  X(each_next) \
  X(make_list)       /* A = the c values from B; with `flag`, A += them */ \
  X(make_map) \
  X(make_text) \
  X(make_range) \
  X(make_function)   /* A = piece, with the c values from B */ \
  X(unpack)          /* the c registers from A = the elements of B; with `flag`, see `unpack` */ \
  X(push)            /* A += [B] */ \
  X(index)           /* A = B[C] */ \
  X(update)          /* A[the c keys from B] flag= the value after them */ \
  X(dot)             /* a call1, unless B is a map and the name is a key */ \
  X(read)            /* a call1 of a field */ \
  X(length)          /* a call1 of `len` */ \
  X(to_text)         /* a call1 of `text` */ \
  X(formula)         /* a call of a built-in that has one */ \
  X(read0)           /* a call with no arguments */ \
  X(call1)           /* A = f(B), with room from C; for all calls, `flag` is of CallFlags */ \
  X(call2)           /* A = f(B, B+1) */ \
  X(call) \
  X(call_value)      /* A = B(the c values after B) */ \
  X(apply)           /* A = B(the elements of B+1), with room from C */ \
  X(next)            /* with the c values from B, or with none the same arguments again */ \
  X(assign0)         /* f() = A */ \
  X(assign1)         /* f(B) = A; with `flag`, B is a local, and may be a map to change */ \
  X(assign)          /* f(B…) = A */ \
  X(assign_value)    /* B(the c values after B) = A */ \
  X(bump)            /* f(B) flag= A. These three work on a stored value in place and skip c instructions, */ \
  X(bump_int)        /* f(B) += a     which otherwise read, change and assign it, and begin by writing to */ \
  X(update_stored)   /* f(B…)[a keys] flag= the value after them          the first free register */ \
  X(return_value) \
  X(return_nil) \
  X(fail) \
  X(refuse)          /* an error, with the text in A */ \
  X(may_wait)        /* begins a body that has an `await`; with `flag`, A = how many definitions follow */ \
  X(wait)            /* all of a built-in that waits */ \
  X(try_begin)       /* a failure sets A to false and jumps */ \
  X(try_end) \
  X(visit)           /* calls a system on its next tuple, or halts */ \
  X(halt)

// Those that most often come after another. The loop has code of its own for each such pair.
#define ILK_FOLLOWERS(X, with) \
  X(move, with) X(load, with) X(add, with) X(subtract, with) X(multiply, with) X(add_int, with) \
  X(multiply_int, with) X(divide_int, with) X(modulo_int, with) X(jump_if, with) X(jump_if_nil, with) \
  X(jump_if_equal, with) X(jump_if_less, with) X(jump_if_at_most, with) X(jump_if_equal_int, with) \
  X(jump_if_less_int, with) X(jump_if_at_most_int, with) X(loop, with) X(range_next, with) \
  X(each_next, with) X(push, with) X(index, with) X(update, with) X(read, with) X(read0, with) \
  X(length, with) X(formula, with) X(call1, with) X(call2, with) X(assign1, with) X(return_value, with)
// clang-format on

enum class Op : std::uint16_t {
#define ILK_ENUMERATOR(name) name,
  ILK_OPCODES(ILK_ENUMERATOR)
#undef ILK_ENUMERATOR
};

enum class Follower : std::uint16_t {
  none,
#define ILK_ENUMERATOR(name, with) name,
  ILK_FOLLOWERS(ILK_ENUMERATOR, )
#undef ILK_ENUMERATOR
};

constexpr Follower as_follower(Op op) {
  switch (op) {
#define ILK_CASE(name, with) \
  case Op::name: return Follower::name;
    ILK_FOLLOWERS(ILK_CASE, )
#undef ILK_CASE
    case Op::dot: return Follower::read;
    default: return Follower::none;
  }
}

// What a call's instruction says of it. All but the first are read only if the call comes to wait.
struct CallFlags {
  static constexpr std::uint8_t optional = 1;  // it gives nil when no definition applies
  static constexpr std::uint8_t ignored = 2;   // nothing uses its value
  static constexpr std::uint8_t returned = 4;  // its value is only handed on to the caller
  static constexpr std::uint8_t awaited = 8;
};

// A `for` loop makes this many turns before it first tries a batch of them, so code that seldom runs never
// does.
constexpr std::uint16_t first_turns_alone = 32;

// A bump, and the call, arithmetic and assignment that it stands for.
constexpr std::uint16_t bump_length = 4;

// A register is named by its offset in bytes, which saves a shift on every use.
enum class Register : std::uint16_t {};

constexpr Register operator+(Register first, std::size_t later) {
  return static_cast<Register>(static_cast<std::size_t>(first) + later * sizeof(Value));
}

constexpr std::uint16_t index_of(Register where) { return static_cast<std::size_t>(where) / sizeof(Value); }

struct Instruction {
  struct Numbers {
    std::int32_t small;
    std::int32_t distance;  // of a jump, in instructions
  };

  static constexpr unsigned op_bits = 7;
  static constexpr unsigned follower_bits = 5;

  // `op` and `then` as one number, read at once. A compiler would read each, and put them together.
  [[nodiscard, gnu::always_inline]] std::size_t pair() const {
    constexpr unsigned pair_bits = op_bits + follower_bits;
    std::uint16_t bits = 0;
    std::memcpy(&bits, static_cast<const void*>(this), sizeof bits);
    return std::endian::native == std::endian::little ? bits % (1U << pair_bits) : bits >> (16 - pair_bits);
  }

  // Code is constant but for this. See vm/loop_batches.cpp.
  [[nodiscard, gnu::always_inline]] Instruction& to_keep_score() const {
    return const_cast<Instruction&>(*this);  // NOLINT(cppcoreguidelines-pro-type-const-cast)
  }

  Op op : op_bits = Op::halt;
  Follower then : follower_bits = Follower::none;  // what the next instruction is
  std::uint16_t flag : 4 = 0;
  std::uint16_t a = 0;
  std::uint16_t b = 0;
  std::uint16_t c = 0;
  union {
    Numbers numbers{};
    const Value* constant;
    Dispatcher* dispatcher;
    SystemRun* system;
    const Piece* piece;
  };
};

static_assert(sizeof(Instruction) == 16);

struct Code {
  std::vector<Instruction> instructions;
  std::vector<Location> locations;  // one for each instruction
  std::vector<Value> constants;
  std::vector<std::string> parameters;  // by position, the function's first; empty where there is no name
  std::string source;                   // the body as it was written
  const Routine* routine = nullptr;     // for a function value, or a body that may wait
  std::uint32_t register_count = 0;
};

}  // namespace ilk
