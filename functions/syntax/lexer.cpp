#include "functions/syntax/lexer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "functions/text/style.hpp"
#include "functions/text/unicode.hpp"

namespace ilk {
namespace {

constexpr std::array<std::string_view, 10> long_symbols{
    "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "..", "->"};
constexpr std::string_view short_symbols = "+-*/%<>=()[]{},.:;&";
constexpr std::string_view unclosed_insertion =
    "this text has a `{` that is never closed; write \\{ for the character";

// With the blanks after it. Prose has more, and room that is never used costs nothing.
constexpr std::size_t usual_bytes_a_token = 5;

bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
bool is_blank(char byte) { return byte == ' ' || byte == '\t' || byte == '\r'; }

bool is_plain_in_text(char byte) {
  return byte >= ' ' && byte < '\x7F' && byte != '"' && byte != '{' && byte != '\\' && byte != '<';
}

bool is_plain_in_word(char byte) { return (byte >= 'a' && byte <= 'z') || byte == '_' || is_digit(byte); }

bool starts_word(std::string_view text) {
  if (text.empty()) return false;
  return is_plain_in_word(text.front()) || (text.front() >= 'A' && text.front() <= 'Z') ||
         ((text.front() & 0x80) != 0 && is_letter_or_digit(take_code_point(text)));
}

// Most words differ from every keyword in length or in their first letter.
bool is_keyword(std::string_view word) {
  return std::ranges::any_of(keywords, [word](std::string_view keyword) {
    return keyword.size() == word.size() && keyword.front() == word.front() && keyword == word;
  });
}

// The bytes at the front of `text` that are letters, digits and `_`.
std::size_t word_length(std::string_view text) {
  std::string_view rest = text;
  while (!rest.empty() && is_plain_in_word(rest.front())) rest.remove_prefix(1);
  while (starts_word(rest)) take_code_point(rest);
  return text.size() - rest.size();
}

// Zero if `text` starts with no symbol.
std::size_t symbol_length(std::string_view text) {
  const auto starts_text = [text](std::string_view symbol) {
    return symbol[0] == text[0] && symbol[1] == text[1];
  };
  if (text.size() > 1 && std::ranges::any_of(long_symbols, starts_text)) return 2;
  return short_symbols.find(text.front()) != std::string_view::npos ? 1 : 0;
}

class Lexer {
 public:
  Lexer(std::string_view code, Source& source, std::deque<std::string>& texts)
      : code_(code), source_(source), texts_(texts) {}

  std::vector<Token> run() && {
    tokens_.reserve(code_.size() / usual_bytes_a_token);
    for (skip_blanks(); at_ < code_.size(); skip_blanks()) read_token();
    if (!open_texts_.empty()) {
      start_ = open_texts_.front().quote;
      emit(Token::Kind::unclosed_text, unclosed_insertion);
    }
    start_ = at_;
    emit(Token::Kind::end, {});
    return std::move(tokens_);
  }

 private:
  // A text whose insertion is being read.
  struct OpenText {
    std::size_t quote;
    int brackets = 0;  // within which a colon is a map's, and starts no format
  };

  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return at_ + ahead < code_.size() ? code_[at_ + ahead] : '\0';
  }
  [[nodiscard]] std::string_view spelling() const { return code_.substr(start_, at_ - start_); }

  void emit(Token::Kind kind, std::string_view text) {
    tokens_.push_back(
        {kind, follows_space_, static_cast<std::uint32_t>(start_), static_cast<std::uint32_t>(at_), text});
  }
  void emit_error(std::size_t offset, std::string message) {
    const std::size_t token_start = std::exchange(start_, offset);
    emit(Token::Kind::error, source_.keep(std::move(message)));
    start_ = token_start;
  }

  void skip_blanks() {
    const std::size_t before = at_;
    // Code that is copied from a web page has no-break spaces.
    while (is_blank(peek()) || (peek() == '\xC2' && peek(1) == '\xA0')) at_ += is_blank(peek()) ? 1 : 2;
    if (peek() == '/' && peek(1) == '/') at_ = std::min(code_.find('\n', at_), code_.size());
    follows_space_ = at_ != before;
  }

  void read_token() {
    start_ = at_;
    const std::string_view rest = code_.substr(at_);
    if (peek() == '\n') {
      ++at_;
      emit(Token::Kind::newline, {});
    } else if (peek() == '"') {
      ++at_;
      read_text(start_);
    } else if (peek() == '`') {
      read_raw_text();
    } else if (peek() == ':' && !open_texts_.empty() && open_texts_.back().brackets == 0) {
      read_format();
    } else if (peek() == '}' && !open_texts_.empty()) {
      ++at_;
      emit(Token::Kind::symbol, "}");
      const std::size_t quote = open_texts_.back().quote;
      open_texts_.pop_back();
      start_ = at_;
      read_text(quote);
    } else if (is_digit(peek())) {
      read_number();
    } else if (starts_word(rest) || (peek() == '#' && is_digit(peek(1)))) {
      read_word();
    } else if (const std::size_t length = symbol_length(rest); length > 0) {
      if (!open_texts_.empty())
        open_texts_.back().brackets += (peek() == '[' ? 1 : 0) - (peek() == ']' ? 1 : 0);
      at_ += length;
      emit(Token::Kind::symbol, spelling());
    } else {
      read_stray_character();
    }
  }

  void read_word() {
    if (peek() == '#') ++at_;
    at_ += word_length(code_.substr(at_));
    std::string_view word = spelling();
    const bool may_have_capitals =
        std::ranges::any_of(word, [](char c) { return (c >= 'A' && c <= 'Z') || (c & 0x80) != 0; });
    if (may_have_capitals) word = source_.keep(to_lower(word));
    emit(is_keyword(word) ? Token::Kind::keyword : Token::Kind::name, word);
  }

  void skip_digits() {
    while (is_digit(peek())) ++at_;
  }

  void read_number() {
    skip_digits();
    const std::size_t whole_end = at_;
    if (peek() == '.' && is_digit(peek(1))) {
      ++at_;
      skip_digits();
    }
    const std::size_t sign = peek(1) == '+' || peek(1) == '-' ? 1 : 0;
    if ((peek() == 'e' || peek() == 'E') && is_digit(peek(1 + sign))) {
      at_ += 1 + sign;
      skip_digits();
    }
    if (starts_word(code_.substr(at_))) {
      at_ = start_;
      return read_word();
    }
    emit(at_ == whole_end ? Token::Kind::integer : Token::Kind::real, spelling());
  }

  void read_stray_character() {
    std::string_view rest = code_.substr(at_);
    const char32_t point = take_code_point(rest);
    at_ = code_.size() - rest.size();
    const std::string shown =
        is_control(point) ? fmt::format("U+{:04X}", std::uint32_t{point}) : fmt::format("`{}`", spelling());
    emit_error(start_, fmt::format("unexpected character {}", shown));
  }

  // Up to the closing quote or the next insertion.
  void read_text(std::size_t quote) {
    const std::size_t first = at_;
    std::string text;
    while (at_ < code_.size() && peek() != '"' && peek() != '{') {
      const std::size_t run = at_;
      while (is_plain_in_text(peek())) ++at_;
      text += code_.substr(run, at_ - run);
      if (at_ == run) read_text_character(text);
    }
    if (at_ == code_.size()) {
      start_ = open_texts_.empty() ? quote : open_texts_.front().quote;
      const bool is_nested = !std::exchange(open_texts_, {}).empty();
      return emit(Token::Kind::unclosed_text,
                  is_nested ? unclosed_insertion : "this text has no closing quote");
    }
    const std::string_view written = code_.substr(first, at_ - first);
    const bool continues = code_[at_++] == '{';
    if (continues) open_texts_.push_back({quote});
    emit(continues ? Token::Kind::text_start : Token::Kind::text,
         text == written ? written : texts_.emplace_back(std::move(text)));
  }

  void read_text_character(std::string& text) {
    if (peek() == '\\') return read_escape(text);
    if (peek() == '\n' || (peek() == '\r' && peek(1) == '\n')) {
      for (at_ = code_.find('\n', at_) + 1; peek() == ' ' || peek() == '\t';) ++at_;
      text += ' ';
      return;
    }
    if (const auto tag = peek() == '<' ? leading_tag(code_.substr(at_ + 1)) : std::nullopt) {
      append_style(text, *tag);
      at_ = code_.find('>', at_) + 1;
      return;
    }
    read_plain_character(text);
  }

  void read_plain_character(std::string& text) {
    std::string_view rest = code_.substr(at_);
    const char32_t point = take_code_point(rest);
    if (is_control(point) && point != '\t' && point != '\n') {
      emit_error(at_, fmt::format("a text cannot hold the control character U+{:04X}", std::uint32_t{point}));
    }
    append_code_point(text, point);
    at_ = code_.size() - rest.size();
  }

  void read_raw_text() {
    std::string text;
    for (++at_; at_ < code_.size() && peek() != '`';) {
      if (peek() == '\r' && peek(1) == '\n') ++at_;
      read_plain_character(text);
    }
    if (at_ == code_.size()) return emit(Token::Kind::unclosed_text, "this raw text has no closing `");
    ++at_;
    emit(Token::Kind::text, texts_.emplace_back(std::move(text)));
  }

  void read_format() {
    at_ = std::min(code_.find_first_of("}\"\n", at_), code_.size());
    emit(Token::Kind::format, spelling().substr(1));
  }

  void read_escape(std::string& text) {
    const char escaped = peek(1);
    if (std::string_view("{}<\"\\n").find(escaped) == std::string_view::npos) {
      if (at_ + 1 < code_.size()) emit_error(at_, R"(unknown escape; a text has \{ \< \" \\ and \n)");
      ++at_;
      return;
    }
    text += escaped == 'n' ? '\n' : escaped;
    at_ += 2;
  }

  std::string_view code_;
  Source& source_;
  std::deque<std::string>& texts_;
  std::size_t at_ = 0;
  std::size_t start_ = 0;
  bool follows_space_ = false;
  std::vector<OpenText> open_texts_;
  std::vector<Token> tokens_;
};

}  // namespace

std::vector<Token> tokenize(std::string_view code, Source& source, std::deque<std::string>& texts) {
  return Lexer(code, source, texts).run();
}

bool is_name(std::string_view text) {
  if (text.empty() || word_length(text) != text.size()) return false;
  if (!is_digit(text.front())) return !is_keyword(text);
  Source scratch;
  return tokenize(text, scratch, scratch.kept).front().kind == Token::Kind::name;
}

}  // namespace ilk
