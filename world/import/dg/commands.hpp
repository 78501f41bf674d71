// One line of a script that is no part of a block's frame.
#pragma once

#include "world/import/dg/terms.hpp"

namespace ilk::dg {

using Lines = std::vector<std::string>;

class Commands {
 public:
  Commands(const Setting& setting, Sort owner, Variables& variables, Terms& terms, Translation& result)
      : setting_(setting), owner_(owner), variables_(variables), terms_(terms), result_(result) {}

  Lines translate(const Statement& statement, bool is_outermost);

  // A script that works out where to send someone may mean any room whose number it has.
  void finish();

 private:
  std::optional<Lines> about_variables(const std::string& word, std::string_view rest, bool is_outermost);
  Lines action(std::string_view line);
  std::optional<std::string> call(const std::string& command, std::string_view rest);
  std::string assignment(std::string_view name, const std::string& value, bool is_outermost);
  std::string wait(std::string_view rest);
  std::string thing(Sort sort, std::string_view word, bool is_goal);
  std::string holder(std::string_view word);

  const Setting& setting_;
  Sort owner_;
  Variables& variables_;
  Terms& terms_;
  Translation& result_;
  const Statement* statement_ = nullptr;
  std::map<std::string, std::string> shorthands_;  // `set tell %send% %actor%`, by "%tell%"
  std::set<int> numbers_;
  std::set<Sort> computed_goals_;
};

}  // namespace ilk::dg
