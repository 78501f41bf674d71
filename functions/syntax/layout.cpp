#include "functions/syntax/layout.hpp"

#include "functions/syntax/names_in_code.hpp"
#include "functions/syntax/outline.hpp"
#include "functions/syntax/parser.hpp"
#include "functions/text/unicode.hpp"

namespace ilk {
namespace {

constexpr std::size_t spaces_a_level = 2;

// Fixed, so that editing one line moves no other line's comment.
constexpr std::size_t comment_column = 46;

class Typesetter {
 public:
  explicit Typesetter(std::string_view code)
      : code_(code), tokens_(tokenize(code, scratch_, scratch_.kept)) {}

  std::string run() && {
    for (std::size_t end = 0; next_ < tokens_.size();) {
      const Token& token = tokens_[next_];
      if (token.kind == Token::Kind::newline || token.kind == Token::Kind::end) {
        end_line(code_.substr(end, token.offset - end));
        outline_.take(tokens_[next_++]);
      } else {
        set(token);
      }
      end = tokens_[next_ - 1].end_offset;
    }
    return std::move(out_);
  }

 private:
  // For each block or bracket that is open, and first for the file.
  struct Indents {
    std::size_t closer = 0;
    std::size_t inside = 0;
    std::size_t opened_on = 0;  // which line
    bool starts_its_line = true;
  };

  [[nodiscard]] std::size_t indent_inside() const {
    return indents_.back().inside + (outline_.is_mid_statement() ? 1 : 0);
  }

  void begin_line(std::size_t indent) {
    if (std::exchange(wants_blank_line_, false) && !out_.empty()) out_ += '\n';
    out_.append(spaces_a_level * (indent_ = indent), ' ');
    has_code_ = true;
  }

  void end_line(std::string_view gap) {
    std::string_view comment = trim(gap.substr(std::min(gap.find("//"), gap.size())));
    if (!has_code_ && comment.empty()) {
      wants_blank_line_ = true;
      return;
    }
    if (!has_code_) {
      begin_line(indent_inside());
    } else if (!comment.empty()) {
      const std::size_t width = display_width(std::string_view(out_).substr(out_.rfind('\n') + 1));
      out_.append(std::max(comment_column, width + 1) - width, ' ');
    }
    out_.append(comment) += '\n';
    has_code_ = false;
    ++line_;
  }

  void set(const Token& token) {
    const std::size_t usual_indent = indent_inside();
    const bool starts_line = !has_code_;
    const Outline::Role role = outline_.take(token);
    Indents& innermost = indents_.back();
    if (starts_line) {
      begin_line(role.closes || role.divides ? innermost.closer : usual_indent);
    } else if (role.follows_space) {
      out_ += ' ';
    }
    // `let x = if a then b` has its `else` below it, as a line that carries on.
    const bool has_branch_on_line = role.divides && tokens_[next_ + 1].kind != Token::Kind::newline;
    if (has_branch_on_line && TokenStream::spells(token, "then") && !innermost.starts_its_line &&
        innermost.opened_on == line_ && innermost.closer == indent_) {
      innermost.closer = innermost.inside++;
    }
    if (role.closes) indents_.pop_back();
    if (role.opens) indents_.push_back({indent_, indent_ + 1, line_, starts_line});
    if (token.kind == Token::Kind::text || token.kind == Token::Kind::text_start) return set_text();
    out_ += spelling(tokens_[next_++]);
  }

  // A text is left as it was written, with its insertions. Only its later lines move, since the blanks that
  // start them are no part of it.
  void set_text() {
    const bool carries_on = !outline_.is_in_brackets() && indent_ > indents_.back().inside;
    const std::string indent(spaces_a_level * (indent_ + (carries_on ? 0 : 1)), ' ');
    std::size_t from = tokens_[next_].offset;
    const auto copy_to = [&](std::size_t end) {
      while (from < end) {
        out_ += code_[from++];
        if (out_.back() != '\n') continue;
        from = code_.find_first_not_of(" \t", from);
        if (code_[from] != '\n') out_ += indent;
      }
    };
    for (const std::size_t first = std::exchange(next_, end_of_text(tokens_, next_));
         const Token& token : std::span(tokens_).subspan(first, next_ - first)) {
      const bool follows_insertion = &token != &tokens_[first] && TokenStream::spells((&token)[-1], "}");
      if (token.kind != Token::Kind::text || follows_insertion || code_[token.offset] != '`') continue;
      copy_to(token.offset);
      out_ += spelling(token);
      from = token.end_offset;
    }
    copy_to(tokens_[next_ - 1].end_offset);
  }

  [[nodiscard]] std::string_view spelling(const Token& token) const {
    return code_.substr(token.offset, token.end_offset - token.offset);
  }

  std::string_view code_;
  Source scratch_;
  std::vector<Token> tokens_;
  std::size_t next_ = 0;
  Outline outline_;
  std::vector<Indents> indents_{{}};
  std::string out_;
  std::size_t line_ = 0;
  std::size_t indent_ = 0;
  bool has_code_ = false;
  bool wants_blank_line_ = false;
};

std::string with_line_ends(std::string_view text, std::string_view line_end) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text.substr(i, 2) == "\r\n") continue;
    text[i] == '\n' ? result += line_end : result += text[i];
  }
  return result;
}

}  // namespace

std::optional<std::string> laid_out(Source& source, const Sources& sources, Diagnostics& diagnostics) {
  Module module;
  const std::size_t earlier_errors = diagnostics.error_count();
  parse_file(source, sources, module, diagnostics);
  if (diagnostics.error_count() > earlier_errors) return std::nullopt;
  const std::string_view text = source.text;
  const std::string code = with_line_ends(text, "\n");
  const std::string result = Typesetter(code).run();
  if (tokens_of(result) != tokens_of(text)) {
    diagnostics.error(source.start, "laying this out would change its meaning, which is a fault in ilk");
    return std::nullopt;
  }
  return with_line_ends(result, text.substr(0, text.find('\n')).ends_with('\r') ? "\r\n" : "\n");
}

}  // namespace ilk
