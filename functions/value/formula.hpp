// Arithmetic on bare ints and reals, for the operators, the VM's loop and a batch's lanes alike. Nothing here
// throws or pays: what would have to be refused is noted as a fault, and the caller takes the long way.
#pragma once

#include <cmath>
#include <limits>

#include "functions/value/value.hpp"

namespace ilk {

// `none` is a plain assignment, where an operator is asked for.
enum class Operator : std::uint8_t { none, add, subtract, multiply, divide, modulo };

// The operators, in their order; those that give one of their arguments; and those of one argument.
// clang-format off
#define ILK_FORMULAS(X) \
  X(add) X(subtract) X(multiply) X(divide) X(modulo) \
  X(least) X(greatest) X(clamp) \
  X(negate) X(abs) X(real) X(sqrt) X(sin) X(cos) X(truncate) X(floor) X(ceil) X(round)
// clang-format on

enum class Formula : std::uint8_t {
  none,
#define ILK_ENUMERATOR(name) name,
  ILK_FORMULAS(ILK_ENUMERATOR)
#undef ILK_ENUMERATOR
};

constexpr Formula formula_of(Operator op) { return static_cast<Formula>(op); }
constexpr bool picks(Formula formula) { return formula >= Formula::least && formula <= Formula::clamp; }
constexpr std::size_t arity_of(Formula formula) {
  return formula < Formula::clamp ? 2 : formula == Formula::clamp ? 3 : 1;
}

// Calls `use.template operator()<formula>()`.
[[gnu::always_inline]] inline auto with_formula(Formula formula, const auto& use) {
  switch (formula) {
#define ILK_CASE(name) \
  case Formula::name: return use.template operator()<Formula::name>();
    ILK_FORMULAS(ILK_CASE)
#undef ILK_CASE
    default: __builtin_unreachable();
  }
}

// They gather in a sign bit, with no branch, so that a loop of formulas can use vector instructions.
class Faults {
 public:
  void note(bool is_fault) { bits_ |= static_cast<std::uint64_t>(is_fault) << 63U; }
  void note_if_negative(std::uint64_t bits) { bits_ |= bits; }
  double finite(double real) {
    constexpr std::uint64_t least_exponent = std::uint64_t{1} << 52U;
    note_if_negative((std::bit_cast<std::uint64_t>(real) & 0x7FF * least_exponent) + least_exponent);
    return real;
  }
  [[nodiscard]] bool any() const { return bits_ >> 63U != 0; }

 private:
  std::uint64_t bits_ = 0;
};

template <Formula F, class Item, class Less = std::less<>>
[[gnu::always_inline]] inline Item pick(Item a, Item b, Item c, Less less = {}) {
  if constexpr (F == Formula::least) return less(b, a) ? b : a;
  if constexpr (F == Formula::greatest) return less(a, b) ? b : a;
  const Item capped = less(c, a) ? c : a;
  return less(a, b) ? b : capped;
}

// Each gives an int or a real, and ignores the arguments past its arity.
template <Formula F>
[[gnu::always_inline]] inline auto work_out(Faults& faults, double a, double b = 0, double c = 0) {
  using enum Formula;
  if constexpr (F >= truncate) {
    const bool fits = a >= -0x1p63 && a < 0x1p63;
    faults.note(!fits);
    const auto whole = static_cast<std::int64_t>(!fits ? 0 : F == round ? std::round(a) : a);
    return whole + (F == ceil && static_cast<double>(whole) < a ? 1 : 0) -
           (F == floor && static_cast<double>(whole) > a ? 1 : 0);
  } else if constexpr (F == modulo) {
    const double rest = faults.finite(std::fmod(a, b));
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
  } else {
    if constexpr (F == add) return faults.finite(a + b);
    if constexpr (F == subtract) return faults.finite(a - b);
    if constexpr (F == multiply) return faults.finite(a * b);
    if constexpr (F == divide) return faults.finite(a / b);
    if constexpr (picks(F)) return pick<F>(a, b, c);
    if constexpr (F == negate) return -a;
    if constexpr (F == abs) return pick<greatest>(a, -a, c);
    if constexpr (F == sqrt) return faults.finite(std::sqrt(a));
    if constexpr (F == sin) return std::sin(a);
    if constexpr (F == cos) return std::cos(a);
    return a;
  }
}

template <Formula F>
[[gnu::always_inline]] inline auto work_out(Faults& faults, std::int64_t a, std::int64_t b = 0,
                                            std::int64_t c = 0) {
  using enum Formula;
  const auto x = static_cast<std::uint64_t>(a);
  const auto y = static_cast<std::uint64_t>(b);
  if constexpr (F == add) {
    faults.note_if_negative((x ^ (x + y)) & (y ^ (x + y)));
    return static_cast<std::int64_t>(x + y);
  } else if constexpr (F == subtract) {
    faults.note_if_negative((x ^ y) & (x ^ (x - y)));
    return static_cast<std::int64_t>(x - y);
  } else if constexpr (F == multiply) {
    std::int64_t product = 0;
    faults.note(__builtin_mul_overflow(a, b, &product));
    return product;
  } else if constexpr (F == divide || F == modulo) {
    if (b == 0 || b == -1) [[unlikely]] {  // the two that the processor can trap on
      faults.note(b == 0);
      return F == divide ? work_out<subtract>(faults, std::int64_t{0}, a) : std::int64_t{0};
    }
    const bool was_rounded_up = (a < 0) != (b < 0) && a % b != 0;
    return F == divide ? a / b - (was_rounded_up ? 1 : 0) : a % b + (was_rounded_up ? b : 0);
  } else if constexpr (picks(F)) {
    return pick<F>(a, b, c);
  } else if constexpr (F == negate || F == abs) {
    const std::int64_t negated = work_out<subtract>(faults, std::int64_t{0}, a);
    return F == negate ? negated : pick<greatest>(a, negated, c);
  } else if constexpr (F < truncate) {
    return work_out<F>(faults, static_cast<double>(a));
  } else {
    return a;
  }
}

// The usual cases of an operator on two ints, by the processor's own tests. Gives false for all others.
template <Formula F>
[[gnu::always_inline]] inline bool try_on_ints(std::int64_t a, std::int64_t b, std::int64_t& result) {
  if constexpr (F == Formula::add) return !__builtin_add_overflow(a, b, &result);
  if constexpr (F == Formula::subtract) return !__builtin_sub_overflow(a, b, &result);
  if constexpr (F == Formula::multiply) return !__builtin_mul_overflow(a, b, &result);
  if (a < 0 || b <= 0) return false;
  result = F == Formula::divide ? a / b : a % b;
  return true;
}

// Every int up to this size is a real too, so it may be compared as one.
[[nodiscard]] constexpr bool is_exactly_real(std::int64_t integer) {
  return integer >= -(std::int64_t{1} << 53U) && integer <= std::int64_t{1} << 53U;
}

// Gives false, and leaves `result` alone, for a fault or for an argument that is no number. `result` may be
// one of the arguments.
template <Formula F>
[[gnu::always_inline]] inline bool try_formula(Value& result, const Value& a, const Value& b,
                                               const Value& c) {
  Faults faults;
  const auto give = [&](auto number) __attribute__((always_inline)) {
    if (faults.any()) [[unlikely]] {
      return false;
    }
    result.set_number(number);
    return true;
  };
  if (a.is_int() && b.is_int() && c.is_int())
    return give(work_out<F>(faults, a.as_int(), b.as_int(), c.as_int()));
  if (!a.is_number() || !b.is_number() || !c.is_number()) return false;
  if constexpr (picks(F)) {
    for (const Value* number : {&a, &b, &c})
      faults.note(number->is_int() && !is_exactly_real(number->as_int()));
    const Value* picked =
        pick<F>(&a, &b, &c, [](const Value* x, const Value* y) { return x->as_real() < y->as_real(); });
    return picked->is_int() ? give(picked->as_int()) : give(picked->as_real());
  }
  return give(work_out<F>(faults, a.as_real(), b.as_real(), c.as_real()));
}

// The same for an operator, where two ints have been seen to.
template <Formula F>
[[gnu::always_inline]] inline bool try_on_reals(Value& result, const Value& a, const Value& b) {
  if (a.is_real() && b.is_real()) [[likely]] {
    return try_formula<F>(result, a, b, b);
  }
  return (a.is_real() || b.is_real()) && try_formula<F>(result, a, b, b);
}

// The same, with as many arguments as the formula takes.
[[nodiscard]] bool try_formula(Formula formula, Value& result, const Value* arguments);
[[nodiscard]] bool try_operator(Operator op, Value& result, const Value& left, const Value& right);

}  // namespace ilk
