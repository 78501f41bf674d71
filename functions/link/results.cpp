#include "functions/link/results.hpp"

#include "functions/value/containers.hpp"

namespace ilk {
namespace {

using ResultVisitor = std::function<void(Location, Value)>;

// Nil, which fits every type, if the form does not tell.
Value sample_of(const Expr& expr) {
  using enum Expr::Kind;
  switch (expr.kind) {
    case literal: return expr.value;
    case text: return "";
    case list:
    case comprehension:
    case range: return std::vector<Value>();
    case map_comprehension:
    case map: return Map();
    case equal:
    case less:
    case at_most:
    case greater:
    case at_least:
    case is:
    case logical_not:
    case attempt: return true;
    case arithmetic:
      // `+` joins only like to like, and any other sum is a number of one kind or the other.
      for (const Expr& operand : expr.items) {
        if (Value sample = sample_of(operand); sample.is_counted()) return sample;
      }
      return {};
    default: return {};
  }
}

void visit_last_values(const Expr& expr, const ResultVisitor& visit) {
  const std::vector<Expr>& items = expr.items;
  if (expr.kind == Expr::Kind::conditional) {
    for (std::size_t i = 0; i < items.size(); ++i) {
      const bool is_branch = i % 2 == 1 || i + 1 == items.size();
      if (is_branch) visit_last_values(items[i], visit);
    }
  } else if (expr.kind == Expr::Kind::block || expr.kind == Expr::Kind::logical_or ||
             expr.kind == Expr::Kind::logical_and) {
    if (!items.empty()) visit_last_values(items.back(), visit);
  } else if (Value sample = sample_of(expr); !sample.is_nil()) {
    visit(expr.at, std::move(sample));
  }
}

void visit_returns(const Expr& expr, const ResultVisitor& visit) {
  if (expr.kind == Expr::Kind::function_value) return;
  if (expr.kind == Expr::Kind::return_value) visit_last_values(expr.items[0], visit);
  for (const Expr& item : expr.items) visit_returns(item, visit);
}

}  // namespace

void each_evident_result(const Expr& body, const ResultVisitor& visit) {
  visit_last_values(body, visit);
  visit_returns(body, visit);
}

}  // namespace ilk
