#include <cstring>

#include "functions/builtins/builtins.hpp"
#include "functions/runtime.hpp"
#include "functions/text/format_spec.hpp"
#include "functions/text/style.hpp"
#include "functions/text/unicode.hpp"
#include "functions/value/show.hpp"

namespace ilk {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

// In time linear in the text, whatever is sought, which std::string::find is not.
std::size_t find_part(Budget& budget, std::string_view text, std::string_view part) {
  const void* found = memmem(text.data(), text.size(), part.data(), part.size());
  const std::size_t offset = found == nullptr ? nowhere : static_cast<const char*>(found) - text.data();
  budget.spend((std::min(offset, text.size()) + std::min(part.size(), text.size())) / 2);
  return offset;
}

// The argument's bytes, paid for as if each were looked at and copied.
std::string_view read(Budget& budget, const Value& text) {
  budget.allocate(text.as_string().size());
  budget.spend(text.as_string().size() / 2);
  return text.as_string();
}

Value piece(Budget& budget, std::string_view text) {
  budget.allocate(sizeof(Text) + sizeof(Value) + text.size());
  return text;
}

std::vector<Value> code_points(Budget& budget, std::string_view text) {
  std::vector<Value> pieces;
  while (!text.empty()) {
    const std::size_t end = offset_of_code_point(text, 1);
    pieces.push_back(piece(budget, text.substr(0, end)));
    text.remove_prefix(end);
  }
  return pieces;
}

std::vector<Value> split_at(Budget& budget, std::string_view text, std::string_view separator) {
  if (separator.empty()) return code_points(budget, text);
  std::vector<Value> pieces;
  for (std::size_t end = 0; (end = find_part(budget, text, separator)) != nowhere;
       text.remove_prefix(end + separator.size())) {
    pieces.push_back(piece(budget, text.substr(0, end)));
  }
  pieces.push_back(piece(budget, text));
  return pieces;
}

std::string joined(Runtime& runtime, Args items, std::string_view between, std::string_view before_last) {
  constexpr std::size_t usual_size = 64;
  constexpr std::size_t steps_a_part = 2;
  std::string whole;
  if (items.size() > 1) whole.reserve(usual_size);
  const auto add = [&](std::string_view part) {
    runtime.budget.note_allocation(part.size());
    runtime.budget.spend(steps_a_part);
    runtime.budget.scan(part.size());
    whole += part;
  };
  for (const Value& item : items) {
    if (&item != items.data()) add(&item == &items.back() ? before_last : between);
    add(runtime.text_of(item).as_string());
  }
  return whole;
}

std::string repeated(Budget& budget, std::string_view text, std::int64_t times) {
  std::string whole;
  if (times <= 0 || text.empty()) return whole;
  budget.allocate(static_cast<std::uint64_t>(times) > Limits::endless / text.size() ? ~std::uint64_t{0}
                                                                                    : times * text.size());
  whole.reserve(times * text.size());
  while (times-- > 0) whole += text;
  return whole;
}

std::string padding(Budget& budget, const Value& text, const Value& width) {
  const auto has = static_cast<std::int64_t>(display_width(read(budget, text)));
  return repeated(budget, " ", std::max(width.as_int(), has) - has);
}

Value source_of(Budget& budget, const Value& value) {
  budget.allocate(value.weight());
  budget.spend(value.weight());
  if (!value.is_int()) return to_source(value);
  const fmt::format_int digits(value.as_int());
  return std::string_view(digits.data(), digits.size());
}

Value formatted(Runtime& runtime, Args a) {
  constexpr std::size_t steps_a_format = 30;
  const FormatSpec spec = FormatSpec::read(a[1].as_string());
  runtime.budget.allocate(spec.width * std::max<std::size_t>(spec.fill.size(), 1) + a[1].weight());
  runtime.budget.spend(steps_a_format + spec.width + spec.precision.value_or(0));
  if (a[0].is_int()) return spec.write(a[0].as_int());
  if (a[0].is_real()) return spec.write(a[0].as_real());
  return spec.write(read(runtime.budget, runtime.text_of(a[0])));
}

void add_conversions(Runtime& runtime, Library& library, Budget& budget) {
  library
      .add("text(x)",
           "What \"{x}\" inserts: the `name` of an entity or kind that has one, and otherwise its source.")
      .on("text", Op::to_text, [](Args a) { return a[0]; })
      .on("any", [&, name = &runtime.function("name", 1)](Args a) {
        if (!a[0].is_reference() || a[0].is_nil()) return source_of(budget, a[0]);
        Value called = runtime.vm.call_or_nil(*name, a);
        if (called.is_text()) return called;
        return a[0].is_atom() ? piece(budget, a[0].as_atom()->name) : source_of(budget, a[0]);
      });
  library.add_yielding("source(x)", "The value as the console prints it.").on("any", [&](Args a) {
    return source_of(budget, a[0]);
  });
  library
      .add_yielding("format(x, spec)",
                    R"(What "{x:spec}" inserts, for a spec that is worked out as it runs.)")
      .on("any text", [&](Args a) { return formatted(runtime, a); });
  library.add("print(x)", "Writes text(x) to the console or the log, at once. It is never undone.")
      .on("any", [&](Args a) {
        constexpr std::size_t steps_a_line = 200;
        budget.spend(steps_a_line);
        runtime.print(read(budget, runtime.text_of(a[0])));
        return Value();
      });
  const auto changed_by = [&](auto change) {
    return [&budget, change](Args a) { return Value(change(read(budget, a[0]))); };
  };
  library.add("upper(text)", "In capitals.").on("text", changed_by(to_upper));
  library.add("lower(text)", "In lower case.").on("text", changed_by(to_lower));
  library.add_yielding("capitalize(text)", "With its first letter a capital.")
      .on("text", changed_by(capitalize));
  library.add_yielding("trim(text)", "Without the blanks at either end.").on("text", changed_by(trim));
  library.add_yielding("plain(text)", "Without its styles.").on("text", changed_by(without_styles));
}

void add_cutting_and_joining(Runtime& runtime, Library& library, Budget& budget) {
  const auto join = [&](Args a) {
    return joined(runtime, a[0].as_list().items(), a[1].as_string(), a.back().as_string());
  };
  library
      .add("join(xs), join(xs, between), join(xs, between, last)",
           "The text of each element, with that text between them, or `last` between the last two.")
      .on("list", [&](Args a) { return joined(runtime, a[0].as_list().items(), "", ""); })
      .on("list text", join)
      .on("list text text", join);
  library.add("split(text), split(text, at)", "Its words; or the pieces between each `at`, empty ones too.")
      .on("text text", [&](Args a) { return split_at(budget, a[0].as_string(), a[1].as_string()); })
      .on("text", [&](Args a) {
        constexpr std::size_t bytes_a_word = 5;
        constexpr std::size_t most_to_guess = 16;
        std::vector<Value> words;
        words.reserve(std::min(a[0].as_string().size() / bytes_a_word + 1, most_to_guess));
        for (std::string_view rest = trim(read(budget, a[0])); !rest.empty();) {
          const std::string_view word(rest.begin(), std::ranges::find_if(rest, [](char c) {
                                        return c == ' ' || c == '\t' || c == '\n';
                                      }));
          words.push_back(piece(budget, word));
          rest = trim(rest.substr(word.size()));
        }
        return words;
      });
  library.add_yielding("replace(text, old, new)", "With `new` in place of each `old`.")
      .on("text text text", [&](Args a) {
        if (a[1].as_string().empty()) refuse("`replace` cannot look for an empty text");
        const std::string& replacement = a[2].as_string();
        return joined(runtime, split_at(budget, a[0].as_string(), a[1].as_string()), replacement,
                      replacement);
      });
  library.add_yielding("repeat(text, times)", "That many copies, end to end.").on("text int", [&](Args a) {
    return repeated(budget, a[0].as_string(), a[1].as_int());
  });
  library.add_yielding("pad_left(text, width)", "With spaces before it, to fill that many columns.")
      .on("text int", [&](Args a) { return padding(budget, a[0], a[1]) + a[0].as_string(); });
  library.add_yielding("pad_right(text, width)", "With spaces after it, to fill that many columns.")
      .on("text int", [&](Args a) { return a[0].as_string() + padding(budget, a[0], a[1]); });
}

void add_searches(Library& library, Budget& budget) {
  library.add_yielding("starts_with(text, part)", "Whether it does.").on("text text", [&](Args a) {
    budget.scan(a[1].weight());
    return a[0].as_string().starts_with(a[1].as_string());
  });
  library.add_yielding("ends_with(text, part)", "Whether it does.").on("text text", [&](Args a) {
    budget.scan(a[1].weight());
    return a[0].as_string().ends_with(a[1].as_string());
  });

  // These have their help with their definitions for lists.
  library.extend("contains").on("text text", [&](Args a) {
    return find_part(budget, a[0].as_string(), a[1].as_string()) != nowhere;
  });
  library.extend("index_of").on("text text", [&](Args a) {
    const std::string_view text = a[0].as_string();
    const std::size_t offset = find_part(budget, text, a[1].as_string());
    return offset == nowhere ? Value() : Value(count_code_points(text.substr(0, offset)));
  });
  library.extend("reverse").on("text", [&](Args a) {
    std::vector<Value> letters = code_points(budget, without_styles(read(budget, a[0])));
    std::ranges::reverse(letters);
    std::string reversed;
    for (const Value& letter : letters) reversed += letter.as_string();
    return reversed;
  });
  const auto slice = [&](Args a) {
    const std::string_view text = a[0].as_string();
    const auto [from, to] = slice_bounds(a, a[0].as_text().length());
    std::size_t work = 0;
    const std::size_t start = from == 0 ? 0 : a[0].as_text().offset_of(from, work);
    const std::size_t end = a[0].as_text().offset_of(to, work);
    budget.spend(work / 2);
    return piece(budget, text.substr(start, end - start));
  };
  library.extend("slice").on("text int", slice).on("text int int", slice);
}

}  // namespace

void add_text_builtins(Runtime& runtime) {
  runtime.library.topic("Texts");
  add_conversions(runtime, runtime.library, runtime.budget);
  add_cutting_and_joining(runtime, runtime.library, runtime.budget);
  add_searches(runtime.library, runtime.budget);
}

}  // namespace ilk
