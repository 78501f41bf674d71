// What a load does to saved things, and what it would lose, in words. Like things are told of together, so a
// million goblins make one line.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace ilk {

// The things that one line is about. One that is named already, or comes twice running, counts once.
class Subjects {
 public:
  void add(std::string subject);
  [[nodiscard]] std::string text() const;  // "a, b and 3 more"

 private:
  std::vector<std::string> named_;
  std::size_t more_ = 0;
  std::string last_;
};

class Plan {
 public:
  // Each makes, or adds to, the line "WHAT: SUBJECT, SUBJECT and 3 more".
  void note(const std::string& what, std::string subject) {
    subjects_of(steps_, what).add(std::move(subject));
  }
  void note(const std::string& line) { subjects_of(steps_, line); }

  // Something saved would be lost. `remedy` is the lines that would settle it.
  void put_at_stake(const std::string& what, std::string subject, const std::string& remedy);

  // A new `migrate` or `retire`, which happens only when someone asks for a load.
  void note_grave(const std::string& what, std::string subject) {
    is_grave_ = true;
    note(what, std::move(subject));
  }
  [[nodiscard]] bool is_grave() const { return is_grave_; }

  [[nodiscard]] std::string steps() const;

  [[nodiscard]] bool has_stakes() const { return !stakes_.in_order.empty(); }
  // Throws a LoadError if it has.
  void refuse_if_at_stake() const;
  void let_stakes_go();

 private:
  struct Line {
    std::string what;
    Subjects subjects;
    std::string remedy;
  };
  struct Lines {
    std::vector<Line> in_order;
    std::map<std::string, std::size_t> places;
  };

  static Subjects& subjects_of(Lines& lines, const std::string& what, const std::string& remedy = {});
  static std::string text_of(const Lines& lines, std::string_view prefix);

  Lines steps_;
  Lines stakes_;
  bool is_grave_ = false;
};

}  // namespace ilk
