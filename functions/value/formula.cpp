#include "functions/value/formula.hpp"

namespace ilk {

[[gnu::flatten]] bool try_formula(Formula formula, Value& result, const Value* arguments) {
  return with_formula(formula, [&]<Formula F>() {
    return try_formula<F>(result, arguments[0], arguments[arity_of(F) / 2], arguments[arity_of(F) - 1]);
  });
}

[[gnu::flatten]] bool try_operator(Operator op, Value& result, const Value& left, const Value& right) {
  return with_formula(formula_of(op), [&]<Formula F>() {
    if constexpr (F <= Formula::modulo) return try_formula<F>(result, left, right, right);
    return false;
  });
}

}  // namespace ilk
