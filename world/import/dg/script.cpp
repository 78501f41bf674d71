#include "world/import/dg/script.hpp"

#include <algorithm>

#include "functions/text/pieces.hpp"
#include "functions/text/unicode.hpp"

namespace ilk::dg {
namespace {

using Form = Statement::Form;

class ScriptParser {
 public:
  explicit ScriptParser(std::vector<Remark>& remarks) : remarks_(remarks) {}

  void add(std::string_view line, int number) {
    line_ = line;
    number_ = number;
    if (line.size() > longest_line) throw Remark{number, "with too long a line"};
    if (line.starts_with('*')) return block().push_back({Form::comment, number, std::string(line.substr(1))});
    std::string_view rest = line;
    const std::string word = to_lower(take_first_word(rest));
    const bool has_more = !rest.empty();
    if (word == "if" && has_more) {
      open(Form::choice, {});
      branch(rest, false);
    } else if (word == "while" && has_more) {
      open(Form::loop, rest);
    } else if (word == "switch" && has_more) {
      open(Form::selection, rest);
    } else if (word.starts_with("else")) {  // "else if" is only "else"
      if (return_to(Form::choice, Form::choice)) branch(rest, word != "elseif" || !has_more);
    } else if (word == "case" || word.starts_with("default")) {
      if (return_to(Form::selection, Form::selection)) branch(rest, word != "case");
    } else if (word.starts_with("end")) {
      if (return_to(Form::choice, Form::choice)) close();
    } else if (word.starts_with("done")) {
      if (return_to(Form::loop, Form::selection)) close();
    } else {
      block().push_back({Form::command, number, std::string(line)});
    }
  }

  Block finish() {
    while (!open_.empty()) abandon();
    return std::move(top_);
  }

 private:
  Block& block() {
    if (open_.empty()) return top_;
    Statement& inner = open_.back();
    if (inner.form == Form::loop) return inner.body;
    return inner.body.empty() ? before_first_case_ : inner.body.back().body;
  }

  void open(Form form, std::string_view text) {
    if (open_.size() == deepest_nesting) throw Remark{number_, "with blocks nested too deep"};
    open_.push_back({form, number_, std::string(text)});
  }

  void branch(std::string_view text, bool is_default) {
    open_.back().body.push_back({Form::branch, number_, std::string(text), is_default});
  }

  void close() {
    Statement closed = std::move(open_.back());
    open_.pop_back();
    block().push_back(std::move(closed));
  }

  void abandon() {
    remarks_.push_back(
        {open_.back().line, "ends of blocks that a trigger never closes", "closed with the block around it"});
    close();
  }

  // Closes whatever is open within the nearest block of either form. Gives false if there is none.
  bool return_to(Form one, Form other) {
    const auto fits = [&](const Statement& each) { return each.form == one || each.form == other; };
    if (std::ranges::none_of(open_, fits)) {
      remarks_.push_back({number_, "lines of triggers that belong to no block", std::string(line_)});
      return false;
    }
    while (!fits(open_.back())) abandon();
    return true;
  }

  std::vector<Remark>& remarks_;
  std::string_view line_;
  int number_ = 0;
  Block top_;
  Block open_;               // outermost first
  Block before_first_case_;  // never runs
};

}  // namespace

Block parse_script(std::string_view script, std::vector<Remark>& remarks) {
  ScriptParser parser(remarks);
  for (int number = 0; !script.empty(); ++number) {
    const std::string_view line = take_until('\n', script);
    if (!trim(line).empty()) parser.add(trim(line), number);
  }
  return parser.finish();
}

}  // namespace ilk::dg
