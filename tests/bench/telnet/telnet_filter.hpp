// Separates text from telnet commands and refuses every option, once each.
#pragma once

#include <string>
#include <string_view>

namespace mudload {

class TelnetFilter {
 public:
  void feed(std::string_view bytes, std::string& text, std::string& answers) {
    if (state_ == State::Text && bytes.find(iac_code) == std::string_view::npos) {
      text += bytes;
      return;
    }
    for (const char c : bytes) {
      switch (state_) {
        case State::Text:
          if (c == iac_code)
            state_ = State::Command;
          else
            text += c;
          break;
        case State::Command:
          verb_ = c;
          if (c == iac_code) text += c;
          if (c == sb_code)
            state_ = State::Sub;
          else if (c == will_code || c == wont_code || c == do_code || c == dont_code)
            state_ = State::Option;
          else
            state_ = State::Text;
          break;
        case State::Option:
          if (verb_ == will_code || verb_ == do_code) {
            const std::string refusal{iac_code, verb_ == will_code ? dont_code : wont_code, c};
            if (refused_.find(refusal) == std::string::npos) {
              refused_ += refusal;
              answers += refusal;
            }
          }
          state_ = State::Text;
          break;
        case State::Sub:
          if (c == iac_code) state_ = State::SubCommand;
          break;
        case State::SubCommand: state_ = c == se_code ? State::Text : State::Sub; break;
      }
    }
  }

 private:
  static constexpr char se_code = '\xf0', sb_code = '\xfa', will_code = '\xfb', wont_code = '\xfc',
                        do_code = '\xfd', dont_code = '\xfe', iac_code = '\xff';
  enum class State { Text, Command, Option, Sub, SubCommand } state_ = State::Text;
  char verb_ = 0;
  std::string refused_;
};

}  // namespace mudload
