// All that the server itself says to players. Each notice is a built-in that gives its usual words, and that
// a world may define to give others (see wording.hpp).
//
//   session.say(Notice("server_role_changed", role));
//
// A name that is not in the table, or a wrong number of arguments, does not compile.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace ilk {

struct NoticeKind {
  std::string_view usage;
  // A `{reason}` that is empty gives a full stop, and any other follows a colon.
  std::string_view words;

  [[nodiscard]] constexpr std::string_view name() const { return usage.substr(0, usage.find('(')); }
  [[nodiscard]] constexpr std::size_t arity() const {
    return usage.ends_with("()") ? 0 : std::ranges::count(usage, ',') + 1;
  }
};

inline constexpr auto notice_kinds = std::to_array<NoticeKind>({
    // At the greeting
    {"server_login_help()",
     "Type your name, or one of these:\n"
     "  connect NAME PASSWORD   to return\n"
     "  create NAME PASSWORD    to begin"},
    {"server_guest_help()", "  guest                   to look around"},
    {"server_password_help()",
     "In the game, @password changes your password. If you forget it, an admin can reset it."},
    {"server_login_prompt()", "> "},
    {"server_login_timeout()", "You took too long to log in. Goodbye."},
    {"server_login_expired()", "Please log in again."},
    {"server_never_mind()", "Never mind."},
    {"server_goodbye()", "Goodbye."},

    // Names
    {"server_ask_name()", "Name: "},
    {"server_name_new()", "That is a new name. To take it choose a password, or press Enter to go back."},
    {"server_name_unknown()", "No one has that name."},
    {"server_name_retry()", "No one has that name. Type it again, or to take it: create NAME PASSWORD"},
    {"server_name_length(least, most)", "A name has from {least} to {most} letters."},
    {"server_name_spaced()", "A name is one word, though it may hold - and _."},
    {"server_name_letters()", "A name is made of Latin letters, digits, - and _, and starts with a letter."},
    {"server_name_reserved()", "That name is reserved."},
    {"server_name_taken()", "That name is already taken."},
    {"server_name_alike(other)", "That name looks too much like {other}, which is already taken."},

    // Passwords
    {"server_ask_password()", "Password: "},
    {"server_ask_current_password()", "Current password: "},
    {"server_ask_new_password()", "New password: "},
    {"server_ask_password_again()", "Repeat the password: "},
    {"server_password_rules(least, most)", "A password has from {least} to {most} characters."},
    {"server_password_wrong()", "Wrong password."},
    {"server_password_retry()", "Try again, or press Enter to go back."},
    {"server_passwords_differ(least, most)",
     "The two passwords differ. A password has from {least} to {most} characters."},
    {"server_password_is_name()", "A password is not the name."},
    {"server_password_garbled()",
     "That password was not sent as UTF-8. If it has worked before, ask an admin to reset it."},
    {"server_new_password_garbled()",
     "That password was not sent as UTF-8, so its letters cannot be told apart. Set your client to UTF-8, or "
     "keep to ASCII."},
    {"server_password_busy()", "The server is too busy to check a password. Try again in a moment."},
    {"server_password_changed()", "Your password is changed."},
    {"server_password_overtaken()", "An admin has reset your password meanwhile."},

    // Guests
    {"server_guest_welcome(name)",
     "You are {name}. To keep this character after the visit, type: create NAME"},
    {"server_guest_welcome_on_page(name)",
     "You are {name}. To keep this character after the visit, choose Keep."},
    {"server_guests_none()", "This game takes no guests."},
    {"server_guests_full(limit)", "There is no room for another guest: the limit is {limit}."},
    {"server_create_instead()", "Type: create NAME PASSWORD"},
    {"server_guest_keep_help()", "To keep this character, type: create NAME"},
    {"server_guest_kept(name)", "You are now {name}, and will be kept with all that you have."},
    {"server_guest_not_kept()", "The world could not rename your character. The server's log says why."},
    {"server_guest_login()", "You are a guest. To log in, first quit."},
    {"server_guest_password()", "Only a player with an account has a password."},

    // In the game
    {"server_went_wrong()", "Something went wrong, so nothing happened."},
    {"server_no_character()", "The world could not make you a character. The server's log says why."},
    {"server_taking_over()", "You take over from your other connection."},
    {"server_taken_over()", "You have logged in from somewhere else, so this connection is closed."},
    {"server_already_connected()", "You are already connected."},
    {"server_not_a_login()", "If that was not a login, start it with a space."},
    {"server_line_too_long(bytes)", "That line was too long, and was ignored: the limit is {bytes} bytes."},
    {"server_output_cut(kilobytes)", "(Some output is left out: the limit is {kilobytes} KB at once.)"},
    {"server_settings(width, colour, screen_reader, unicode)",
     "Width: {width}. Colour: {colour}. Screen reader: {screen_reader}. Unicode: {unicode}."},
    {"server_settings_help(least, most)",
     "  @width N          from {least} to {most}, or off, or auto\n"
     "  @colour DEPTH     none, 16, 256, all or auto\n"
     "  @screenreader on  or off, or auto\n"
     "  @unicode off      for plain ASCII; or on, or auto\n"
     "  @password         changes your password"},

    // From the owner
    {"server_role_changed(role)", "Your role is now {role}."},
    {"server_kicked(reason)", "An admin has disconnected you{reason}"},
    {"server_banned(reason)", "You are banned from this game{reason}"},
    {"server_account_banned(reason)", "That account is banned{reason}"},
    {"server_address_banned(reason)", "Your address is banned from this game{reason}"},
    {"server_account_deleted()", "Your account has been deleted."},
    {"server_password_reset()", "An admin has reset your password, so this connection is closed."},
    {"server_upgraded_in_check()", "The server was upgraded before it could check that. Please try again."},
    {"server_upgraded_in_question()", "The server was upgraded meanwhile. Please begin again."},
    {"server_stopping()", "The server is shutting down. Goodbye."},
    {"server_cannot_save()",
     "The server cannot save, so it is stopping. What it has not answered may be lost."},
});

class Notice {
 public:
  using Argument = std::variant<std::int64_t, std::string>;

  template <std::size_t arity>
  struct Name {
    // With no such kind this reads past the table, which a constant expression may not.
    consteval Name(const char* name) : kind(notice_kinds.data()) {
      while (kind->name() != name || kind->arity() != arity) ++kind;
    }
    const NoticeKind* kind;
  };

  template <class... Parts>
  explicit Notice(Name<sizeof...(Parts)> name, const Parts&... parts)
      : kind_(name.kind), arguments_{argument_of(parts)...} {}
  Notice(const NoticeKind& kind, std::vector<Argument> arguments)
      : kind_(&kind), arguments_(std::move(arguments)) {}

  [[nodiscard]] const NoticeKind& kind() const { return *kind_; }
  [[nodiscard]] const std::vector<Argument>& arguments() const { return arguments_; }
  [[nodiscard]] std::string usual_words() const;
  // For one that cannot be left out: a world's words, or the usual ones if those would show nothing.
  [[nodiscard]] std::string unless_blank(std::string words) const;

 private:
  static Argument argument_of(std::string_view text) { return std::string(text); }
  static Argument argument_of(std::size_t count) { return static_cast<std::int64_t>(count); }

  const NoticeKind* kind_;
  std::vector<Argument> arguments_;
};

}  // namespace ilk
