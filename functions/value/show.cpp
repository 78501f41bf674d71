#include "functions/value/show.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "functions/text/style.hpp"
#include "functions/text/unicode.hpp"
#include "functions/value/closure.hpp"

namespace ilk {
namespace {

constexpr std::size_t brief_length = 60;

class SourceWriter {
 public:
  SourceWriter(const std::function<std::string(const Value&)>& name_of, const PieceNamer& name_of_piece,
               std::size_t enough)
      : name_of_(name_of), name_of_piece_(name_of_piece), enough_(enough) {}

  std::string finish(const Value& value) && {
    write(value);
    return std::move(out_);
  }

 private:
  void write(const Value& value) {
    if (name_of_ && value.is_reference()) return void(out_ += name_of_(value));
    switch (value.kind()) {
      case Tag::no: out_ += "false"; break;
      case Tag::yes: out_ += "true"; break;
      case Tag::integer: out_ += std::to_string(value.as_int()); break;
      case Tag::real: write_real(value.as_real()); break;
      case Tag::atom: out_ += value.as_atom()->name; break;
      case Tag::entity: write_entity(*value.as_entity()); break;
      case Tag::text: write_text(value.as_string()); break;
      case Tag::list: write_all(value.as_list(), "", [&](const Value& item) { write(item); }); break;
      case Tag::map:
        write_all(value.as_map(), ":", [&](const Map::Entry& entry) { write_entry(entry); });
        break;
      case Tag::function: write_closure(value.as_closure()); break;
      default: out_ += "nil";
    }
  }

  // Its source is a function of what it copied, so `((step) -> n -> n + step)(10)` makes it again.
  void write_closure(const Closure& closure) {
    constexpr std::string_view copies_nothing = "() -> ";
    const std::string_view source = closure.piece().source;
    if (!name_of_piece_ && source.starts_with(copies_nothing)) {
      out_ += sanitize(source.substr(copies_nothing.size()), true);
      return;
    }
    out_ += name_of_piece_ ? name_of_piece_(closure.piece()) : '(' + sanitize(source, true) + ')';
    out_ += '(';
    std::string_view separator;
    for (const Value& value : closure.values()) {
      if (out_.size() >= enough_) break;
      out_ += std::exchange(separator, ", ");
      write(value);
    }
    out_ += ')';
  }

  void write_real(double real) {
    const std::string digits = fmt::format("{}", real);
    out_ += digits;
    if (digits.find_first_of(".e") == std::string::npos) out_ += ".0";
  }

  void write_entity(const Entity& entity) {
    out_ += entity.name != nullptr ? entity.name->name : fmt::format("#{}", entity.number);
  }

  void write_text(std::string_view text) {
    out_ += '"';
    while (!text.empty() && out_.size() < enough_) {
      if (text.front() == style_lead) {
        if (const auto style = take_style(text)) out_ += fmt::format("<{}>", tag_of_style(*style));
        continue;
      }
      const char byte = text.front();
      text.remove_prefix(1);
      const bool is_special = byte == '"' || byte == '\\' || byte == '{' || byte == '\n';
      if (is_special || (byte == '<' && leading_tag(text))) out_ += '\\';
      out_ += byte == '\n' ? 'n' : byte;
    }
    out_ += '"';
  }

  void write_entry(const Map::Entry& entry) {
    const bool is_bare = entry.key.is_atom() || entry.key.is_text() || entry.key.is_number();
    out_ += is_bare ? "" : "(";
    write(entry.key);
    out_ += is_bare ? ": " : "): ";
    write(entry.value);
  }

  void write_all(const auto& parts, std::string_view when_empty, auto write_part) {
    out_ += '[';
    std::string_view separator;
    for (const auto& part : parts) {
      if (out_.size() >= enough_) break;
      out_ += std::exchange(separator, ", ");
      write_part(part);
    }
    out_.append(separator.empty() ? when_empty : "") += ']';
  }

  const std::function<std::string(const Value&)>& name_of_;
  const PieceNamer& name_of_piece_;
  std::size_t enough_;
  std::string out_;
};

}  // namespace

std::string to_source(const Value& value, const std::function<std::string(const Value&)>& name_of,
                      const PieceNamer& name_of_piece) {
  return SourceWriter(name_of, name_of_piece, std::string::npos).finish(value);
}

std::string brief(const Value& value) {
  constexpr std::size_t most_bytes_a_point = 4;
  return cut_to(brief_length, SourceWriter({}, {}, (brief_length + 2) * most_bytes_a_point).finish(value));
}

std::string_view kind_name(const Value& value) {
  static constexpr std::array<std::string_view, 12> names{
      "nil", "nil", "bool", "bool", "int", "real", "atom", "entity", "text", "list", "map", "function"};
  return names.at(static_cast<std::size_t>(value.kind()));
}

std::string describe(const Value& value) {
  if (value.is_nil() || value.is_reference()) return brief(value);
  return fmt::format("the {} {}", kind_name(value), brief(value));
}

std::string call_text(const Atom& function, Args arguments) {
  std::string text = function.name + "(";
  for (const Value& argument : arguments)
    text.append(text.ends_with('(') ? "" : ", ").append(brief(argument));
  return text + ")";
}

}  // namespace ilk
