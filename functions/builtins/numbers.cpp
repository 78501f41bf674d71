#include <charconv>
#include <cmath>

#include "functions/builtins/builtins.hpp"
#include "functions/runtime.hpp"
#include "functions/text/unicode.hpp"
#include "functions/value/show.hpp"

namespace ilk {
namespace {

Value whole(const Value& number, double (*rounding)(double)) {
  if (number.is_int()) return number;
  const double rounded = rounding(number.as_real());
  if (rounded < -0x1p63 || rounded >= 0x1p63)
    refuse("integer overflow: {} is too large for an int", brief(number));
  return static_cast<std::int64_t>(rounded);
}

// A real has no digit further than this from the point that rounding could change, nor an int at all.
constexpr std::int64_t most_places = 18;

Value rounded_to(Budget& budget, const Value& number, std::int64_t places) {
  if (places < -most_places || places > most_places)
    refuse("`round` takes from -{0} to {0} places, not {1}", most_places, places);
  std::int64_t unit = 1;
  for (std::int64_t i = std::abs(places); i > 0; --i) unit *= 10;
  if (number.is_real()) {
    // The longer product neither overflows nor carries a number that is just short of a half over it.
    const long double exact = number.as_real();
    return static_cast<double>(places >= 0 ? std::round(exact * unit) / unit
                                           : std::round(exact / unit) * unit) +
           0.0;
  }
  if (places >= 0) return number;
  const std::int64_t rest = number.as_int() % unit;
  Value rounded = number.as_int() - rest;
  if (std::abs(rest) >= unit / 2) operate(budget, Operator::add, rounded, rest < 0 ? -unit : unit);
  return rounded;
}

template <class Number>
Value parsed(Budget& budget, const Value& text) {
  budget.spend(text.weight() / 2);
  std::string_view digits = trim(text.as_string());
  if (digits.starts_with('+') && !digits.starts_with("+-")) digits.remove_prefix(1);
  Number number{};
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  return error == std::errc() && end == digits.end() && std::isfinite(number) ? Value(number) : Value();
}

Value power(Budget& budget, Value base, const Value& exponent) {
  if (!base.is_int() || !exponent.is_int() || exponent.as_int() < 0) {
    return finite(std::pow(base.as_real(), exponent.as_real()));
  }
  Value result = 1;
  for (std::int64_t rest = exponent.as_int(); rest > 0; rest /= 2) {
    budget.spend(2);
    if (rest % 2 == 1) operate(budget, Operator::multiply, result, base);
    if (rest > 1) operate(budget, Operator::multiply, base, Value(base));
  }
  return result;
}

// `sign` is 1 for the greatest and -1 for the least.
Value extreme(Budget& budget, Args among, int sign) {
  if (among.empty()) return {};
  budget.spend(among.size());
  const Value* best = among.data();
  for (const Value& other : among.subspan(1)) {
    if (const int order = compare(budget, other, *best); sign > 0 ? order > 0 : order < 0) best = &other;
  }
  return *best;
}

void add_arithmetic(Library& library, Budget& budget) {
  library.add("int(x)", "A number without its fraction; or the int that a text spells, or nil.")
      .on("number", Formula::truncate, [](Args a) { return whole(a[0], std::trunc); })
      .on("text", [&](Args a) { return parsed<std::int64_t>(budget, a[0]); });
  library.add("real(x)", "A number as a real; or the real that a text spells, or nil.")
      .on("number", Formula::real, [](Args a) { return a[0].as_real(); })
      .on("text", [&](Args a) { return parsed<double>(budget, a[0]); });
  library
      .add_yielding(
          "round(n), round(n, places)",
          "The nearest int, or the nearest number with that many decimals. A half goes away from zero.")
      .on("number", Formula::round, [](Args a) { return whole(a[0], std::round); })
      .on("number int", [&](Args a) { return rounded_to(budget, a[0], a[1].as_int()); });
  library.add_yielding("floor(n)", "The int at or below it.").on("number", Formula::floor, [](Args a) {
    return whole(a[0], std::floor);
  });
  library.add_yielding("ceil(n)", "The int at or above it.").on("number", Formula::ceil, [](Args a) {
    return whole(a[0], std::ceil);
  });
  library.add("abs(n)", "Without its sign.").on("number", Formula::abs, [](Args a) {
    return a[0].as_real() < 0 ? negate(a[0]) : a[0];
  });
  library.add_yielding("sqrt(n)", "Its square root, a real.").on("number", Formula::sqrt, [](Args a) {
    if (a[0].as_real() < 0) refuse("{} has no square root", brief(a[0]));
    return std::sqrt(a[0].as_real());
  });
  library.add_yielding("pow(n, exponent)", "n to that power.").on("number number", [&](Args a) {
    return power(budget, a[0], a[1]);
  });
  library.add("sum(xs)", "The numbers added up; 0 for none.").on("list", [&](Args a) {
    budget.spend(a[0].as_list().size());
    Value total = 0;
    for (const Value& item : a[0].as_list()) operate(budget, Operator::add, total, item);
    return total;
  });
  for (const int sign : {-1, 1}) {
    auto builder = sign < 0 ? library.add("min(xs), min(a, b…)", "The least; nil for an empty list.")
                            : library.add("max(xs), max(a, b…)", "The greatest; nil for an empty list.");
    builder.on("list", [&budget, sign](Args a) { return extreme(budget, a[0].as_list().items(), sign); });
    for (std::size_t count = 2; count <= max_arity; ++count) {
      const Formula formula = count > 2 ? Formula::none : sign < 0 ? Formula::least : Formula::greatest;
      builder.on(any_kinds(count), formula, [&budget, sign](Args a) { return extreme(budget, a, sign); });
    }
  }
  library.add_yielding("clamp(n, least, most)", "n, or the bound that it passes.")
      .on("number number number", Formula::clamp, [&](Args a) {
        return compare(budget, a[0], a[1]) < 0 ? a[1] : compare(budget, a[0], a[2]) > 0 ? a[2] : a[0];
      });
}

void add_curves(Library& library, Budget& budget) {
  constexpr std::size_t steps_a_curve = 4;
  const auto paid = [&budget](double result) {
    budget.spend(steps_a_curve);
    return finite(result);
  };
  const auto logarithm = [](const Value& number) {
    if (number.as_real() <= 0) refuse("{} has no logarithm", brief(number));
    return std::log(static_cast<long double>(number.as_real()));
  };
  library.add_yielding("sin(angle)", "Its sine. Angles are in radians.")
      .on("number", Formula::sin, [=](Args a) { return paid(std::sin(a[0].as_real())); });
  library.add_yielding("cos(angle)", "Its cosine.").on("number", Formula::cos, [=](Args a) {
    return paid(std::cos(a[0].as_real()));
  });
  library.add_yielding("atan2(y, x)", "The angle from the x axis to that point, from -pi to pi.")
      .on("number number", [=](Args a) { return paid(std::atan2(a[0].as_real(), a[1].as_real())); });
  library.add_yielding("log(n), log(n, base)", "Its natural logarithm, or the one to that base.")
      .on("number", [=](Args a) { return paid(static_cast<double>(logarithm(a[0]))); })
      .on("number number",
          [=](Args a) { return paid(static_cast<double>(logarithm(a[0]) / logarithm(a[1]))); });
  library.add_yielding("exp(n)", "e to that power.").on("number", [=](Args a) {
    return paid(std::exp(a[0].as_real()));
  });
}

void add_chance(Library& library, std::mt19937_64& random) {
  const auto between = [&](std::int64_t least, std::int64_t most) {
    if (least > most) refuse("`random` was given {} and {}, with no int between them", least, most);
    return std::uniform_int_distribution(least, most)(random);
  };
  const auto fraction = [&] { return std::uniform_real_distribution(0.0, 1.0)(random); };
  library
      .add("random(least, most), random()",
           "An int between the two, both included; or a real from 0 up to 1.")
      .on("int int", [=](Args a) { return between(a[0].as_int(), a[1].as_int()); })
      .on("", [=](Args) { return fraction(); });
  library.add("chance(percent)", "True that many times in a hundred.").on("number", [=](Args a) {
    return fraction() * 100 < a[0].as_real();
  });
  library.add("choose(xs)", "One element at random; nil for an empty list.").on("list", [=](Args a) {
    const List& list = a[0].as_list();
    return list.size() == 0 ? Value() : list[between(0, static_cast<std::int64_t>(list.size()) - 1)];
  });
}

}  // namespace

void add_number_builtins(Runtime& runtime) {
  runtime.library.topic("Numbers");
  add_arithmetic(runtime.library, runtime.budget);
  add_curves(runtime.library, runtime.budget);
  add_chance(runtime.library, runtime.random);
}

}  // namespace ilk
