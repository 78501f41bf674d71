#include "world/import/dg/translator.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "functions/text/pieces.hpp"
#include "functions/text/unicode.hpp"
#include "world/import/dg/commands.hpp"

namespace ilk::dg {
namespace {

bool is_break(const Statement& statement) {
  return statement.form == Statement::Form::command && to_lower(statement.text).starts_with("break");
}

bool stops(const Statement& statement) {
  return is_break(statement) ||
         (statement.form == Statement::Form::command && to_lower(statement.text).starts_with("halt"));
}

// Whether a choice within it breaks out of the block around it.
bool has_inner_break(const Block& block) {
  return std::ranges::any_of(block, [](const Statement& choice) {
    return choice.form == Statement::Form::choice &&
           std::ranges::any_of(choice.body, [](const Statement& branch) {
             return std::ranges::any_of(branch.body, is_break) || has_inner_break(branch.body);
           });
  });
}

// The cases that share one body.
struct Arm {
  std::vector<const Statement*> cases;

  [[nodiscard]] const Block& body() const { return cases.back()->body; }
};

class BodyWriter {
 public:
  BodyWriter(const Setting& setting, Sort owner, Variables& variables, Translation& result)
      : terms_(setting, variables), commands_(setting, owner, variables, terms_, result) {}

  std::string write(const Block& script) {
    block(script, "return nil");
    commands_.finish();
    return std::move(source_);
  }

 private:
  void put(std::string_view line) { source_.append(2 * depth_, ' ').append(trim(line)) += '\n'; }
  void put_inside(std::string_view line) {
    source_.append(2, ' ');
    put(line);
  }

  // `leaving` is what a `break` becomes.
  void block(const Block& statements, std::string_view leaving) {
    ++depth_;
    for (const Statement& statement : statements) {
      terms_.begin_line(statement.line);
      if (is_break(statement)) {
        if (!leaving.empty()) put(leaving);
        break;
      }
      switch (statement.form) {
        case Statement::Form::comment: put("//" + sanitize(statement.text)); break;
        case Statement::Form::choice: choice(statement, leaving); break;
        case Statement::Form::loop: loop(statement); break;
        case Statement::Form::selection: selection(statement); break;
        default:
          for (const std::string& line : commands_.translate(statement, depth_ == 1)) put(line);
      }
    }
    --depth_;
  }

  void choice(const Statement& statement, std::string_view leaving) {
    for (const Statement& branch : statement.body) {
      terms_.begin_line(branch.line);
      const bool is_first = &branch == statement.body.data();
      put(branch.is_default
              ? "else"
              : fmt::format("{} {} then", is_first ? "if" : "elif", terms_.condition(branch.text)));
      block(branch.body, leaving);
      if (branch.is_default) break;
    }
    put("end");
  }

  void loop(const Statement& statement) {
    put(fmt::format("while {} do", terms_.condition(statement.text)));
    put_inside("if dg_runs_away(t) then return nil end");
    block(statement.body, "break");
    put("end");
  }

  // Empty for an arm that takes every value.
  std::string test_of(const Arm& arm, const std::string& subject) {
    Lines tests;
    for (const Statement* each : arm.cases) {
      if (each->is_default) return "";
      tests.push_back(fmt::format("dg_same({}, {})", subject, terms_.value(each->text)));
    }
    return fmt::format("{}", fmt::join(tests, " or "));
  }

  void selection(const Statement& statement) {
    constexpr std::size_t most_cases_in_a_test = 100;
    std::vector<Arm> arms;
    for (const Statement& each : statement.body) {
      if (arms.empty() || !arms.back().body().empty() || arms.back().cases.size() == most_cases_in_a_test)
        arms.emplace_back();
      arms.back().cases.push_back(&each);
    }
    if (arms.empty()) return;
    const std::string subject = fmt::format("case_{}", ++selections_);
    put(fmt::format("let {} = {}", subject, terms_.evaluated(statement.text)));
    const bool is_plain = std::ranges::all_of(arms, [&](const Arm& arm) {
      return !has_inner_break(arm.body()) && (&arm == &arms.back() || std::ranges::any_of(arm.body(), stops));
    });
    is_plain ? plain_arms(arms, subject) : falling_arms(arms, subject);
  }

  void plain_arms(const std::vector<Arm>& arms, const std::string& subject) {
    for (const Arm& arm : arms) {
      const std::string test = test_of(arm, subject);
      if (&arm == arms.data()) {
        put(fmt::format("if {} then", test.empty() ? "true" : test));
      } else {
        put(test.empty() ? "else" : fmt::format("elif {} then", test));
      }
      block(arm.body(), "");
      if (test.empty()) break;
    }
    put("end");
  }

  // One arm runs on into the next, until a `break`.
  void falling_arms(const std::vector<Arm>& arms, const std::string& subject) {
    put(fmt::format("for {}_found in [false] do", subject));
    ++depth_;
    for (const Arm& arm : arms) {
      const std::string test = test_of(arm, subject);
      put(fmt::format("if {}_found or {} then", subject, test.empty() ? "true" : test));
      if (std::ranges::none_of(arm.body(), stops)) put_inside(fmt::format("{}_found = true", subject));
      block(arm.body(), "break");
      put("end");
    }
    --depth_;
    put("end");
  }

  Terms terms_;
  Commands commands_;
  std::string source_;
  std::size_t depth_ = 0;
  int selections_ = 0;
};

}  // namespace

void note_shared_variables(std::string_view script, Setting& setting) {
  while (!script.empty()) {
    std::string_view line = take_until('\n', script);
    const std::string word = to_lower(take_first_word(line));
    if (word == "global") setting.globals.insert(to_lower(take_first_word(line)));
    if (word == "remote") setting.remotes.insert(to_lower(take_first_word(line)));
  }
}

Translation translate(const std::string& name, std::string_view script, Sort owner,
                      const Setting& setting) try {
  Translation result;
  const Block statements = parse_script(without_holes(script), result.remarks);
  Variables variables(setting);
  Translation rehearsal;
  BodyWriter(setting, owner, variables, rehearsal).write(statements);
  variables.settle();
  const std::string body = BodyWriter(setting, owner, variables, result).write(statements);
  result.source = fmt::format("<t:{} me:entity>: do\n", name);
  for (const std::string& line : variables.declarations()) result.source += fmt::format("  {}\n", line);
  result.source += body + "end\n";
  return result;
} catch (const Remark& failure) {
  return {.failure = failure};
}

}  // namespace ilk::dg
