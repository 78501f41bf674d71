// The world, as sessions see it. They hold characters only by number, so the world behind this can be
// replaced while they play. What the world has to say comes back through the Roster.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/accounts/accounts.hpp"
#include "world/notice.hpp"

namespace ilk {

class Game {
 public:
  virtual ~Game() = default;

  [[nodiscard]] virtual std::string title() = 0;
  [[nodiscard]] virtual std::string greeting() = 0;
  // Changes nothing, and may give a blank. Never ask it while the world is running.
  [[nodiscard]] virtual std::string words_of(const Notice& notice, std::optional<Character> hearer) = 0;

  // Why the world will have no character of that name, or nothing.
  [[nodiscard]] virtual std::string objection_to_name(std::string_view name) = 0;
  // Gives nothing if the world fails to make one.
  virtual std::optional<Character> create_character(std::string_view name) = 0;
  [[nodiscard]] virtual bool exists(Character character) = 0;

  // Gives false if the world fails to.
  virtual bool rename(Character character, std::string_view name) = 0;

  // For a character that has been destroyed, these do nothing.
  virtual void destroy(Character character) = 0;
  virtual void connect(Character character) = 0;
  virtual void disconnect(Character character) = 0;
  virtual void input(Character character, std::string_view line) = 0;
  virtual void receive(Character character, std::string_view name, std::string_view json) = 0;
  virtual void append_prompt(Character character, std::string& prompt) = 0;

  // These change nothing, and give whole GMCP messages: those that describe the character now, and the
  // answers to Ilk.Verbs and Ilk.Complete.
  [[nodiscard]] virtual std::vector<std::string> state(Character character, bool with_things) = 0;
  [[nodiscard]] virtual std::string verbs(Character character, std::string_view json) = 0;
  [[nodiscard]] virtual std::string completions(Character character, std::string_view json) = 0;
  // Differs after any change that is saved.
  [[nodiscard]] virtual std::uint64_t change_count() = 0;

  // Whether that word, in lower case, starts a command for this character.
  [[nodiscard]] virtual bool has_verb(Character character, std::string_view word) = 0;

  struct Administered {
    std::string printed;
    bool was_understood = false;  // as a command, or as code that began to run
    bool is_put_off = false;      // the game will answer later, and resume the session
  };
  // Runs an admin's console entry.
  virtual Administered administer(std::string_view entry) = 0;
};

}  // namespace ilk
