#include "world/files/json_tree.hpp"

#include <nlohmann/json.hpp>

#include "functions/text/unicode.hpp"
#include "functions/value/budget.hpp"
#include "functions/value/containers.hpp"

namespace ilk {
namespace {

// The deepest value, below the few levels that lead to it in a world file.
constexpr std::size_t max_json_depth = max_value_depth + 8;

constexpr std::string_view token_quotation = "; last read";

// The library's message starts with its own code and place, and may end by quoting a whole token.
std::string_view gist_of(std::string_view message) {
  constexpr std::size_t longest = 200;
  const std::string_view before = message.find(" - ") != std::string_view::npos ? " - " : "] ";
  message.remove_prefix(std::min(message.find(before) + before.size(), message.size()));
  return message.substr(0, std::min(message.find(token_quotation), longest));
}

// Lets the builder see how far the library has read.
struct TellingIterator {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char* at;
  const char** told;

  reference operator*() const { return *at; }
  TellingIterator& operator++() {
    *told = ++at;
    return *this;
  }
  bool operator==(const TellingIterator& other) const { return at == other.at; }
};

class TreeBuilder {
 public:
  TreeBuilder(const Source& source, Diagnostics& diagnostics) : source_(source), diagnostics_(diagnostics) {}

  std::optional<Json> build() {
    const char* first = source_.text.data();
    open_.emplace_back();
    const bool is_valid = nlohmann::json::sax_parse(TellingIterator{first, &read_},
                                                    TellingIterator{first + source_.text.size(), &read_},
                                                    this, nlohmann::json::input_format_t::json, true, true);
    return is_valid ? std::optional(std::move(open_.front().items.front())) : std::nullopt;
  }

  // The library's SAX interface.
  bool null() { return add({}); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(std::int64_t value) { return add_number(value); }
  bool number_unsigned(std::uint64_t value) {
    return add_number(value, value <= std::numeric_limits<std::int64_t>::max());
  }
  bool number_float(double value, const std::string& spelling) {
    return add_number(value, spelling.find_first_of(".eE") != std::string::npos);
  }
  bool string(std::string& text) {
    std::erase(text, '\r');
    for (std::string_view rest = text; !rest.empty();) {
      if (const char32_t point = take_code_point(rest); is_control(point) && point != '\n' && point != '\t') {
        diagnostics_.error(token_start(), "a text cannot hold the control character U+{:04X}",
                           std::uint32_t{point});
        break;
      }
    }
    return add(std::string_view(text));
  }
  bool key(std::string& text) { return string(text); }
  static bool binary(nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(Json::Kind::object); }
  bool start_array(std::size_t /*size*/) { return open(Json::Kind::array); }
  bool end_object() {
    drop_repeated_keys(open_.back().items);
    return end_array();
  }
  bool end_array() {
    previous_end_ = read_ - source_.text.data();
    Json closed = std::move(open_.back());
    open_.pop_back();
    open_.back().items.push_back(std::move(closed));
    return true;
  }
  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& error) {
    const std::string_view message = error.what();
    const bool is_bad_token = message.find(token_quotation) != std::string_view::npos;
    const Location at =
        is_bad_token ? source_.start + std::min(position - 1, source_.text.size()) : token_start();
    diagnostics_.error(at, "this is not valid JSON: {}",
                       common_slip(at - source_.start).value_or(gist_of(message)));
    return false;
  }

 private:
  // What people do by hand, in their words and not the grammar's.
  [[nodiscard]] std::optional<std::string_view> common_slip(std::size_t at) const {
    const std::string_view text = source_.text;
    if (trim(text).empty()) return "the file is empty; write {} or remove it";
    const std::string_view rest = text.substr(at);
    const auto starts_with_any = [&](std::initializer_list<std::string_view> openings) {
      return std::ranges::any_of(openings,
                                 [&](std::string_view opening) { return rest.starts_with(opening); });
    };
    if (starts_with_any({"}", "]"}) && trim(text.substr(0, at)).ends_with(','))
      return "remove the comma before this bracket";
    if (starts_with_any({"'", "‘", "’", "“", "”"})) return "a text goes between straight double quotes";
    if (starts_with_any({"\u00A0"})) return "this is a no-break space; type a plain one";
    return std::nullopt;
  }

  // Between two tokens stand only blanks, comments, commas and colons.
  [[nodiscard]] Location token_start() const {
    const std::string_view text = source_.text;
    std::size_t at = previous_end_;
    while ((at = text.find_first_not_of(" \t\r\n,:", at)) < text.size() && text[at] == '/') {
      const std::string_view close = text.substr(at, 2) == "/*" ? "*/" : "\n";
      at = std::min(text.find(close, at + 2), text.size()) + close.size();
    }
    return source_.start + std::min(at, text.size());
  }

  bool add(Value value) {
    open_.back().items.push_back({Json::Kind::scalar, token_start(), std::move(value)});
    previous_end_ = read_ - source_.text.data();
    return true;
  }

  bool add_number(Value value, bool fits = true) {
    if (!fits) diagnostics_.error(token_start(), "this number would overflow a 64-bit int");
    add(std::move(value));
    --previous_end_;  // the library read one byte more, to find the end
    return true;
  }

  bool open(Json::Kind kind) {
    if (open_.size() > max_json_depth) {
      diagnostics_.error(token_start(), "this is nested past the limit of {} deep", max_json_depth);
      return false;
    }
    open_.push_back({kind, token_start()});
    previous_end_ = read_ - source_.text.data();
    return true;
  }

  void drop_repeated_keys(std::vector<Json>& items) {
    Map seen;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < items.size(); i += 2) {
      if (const Value* first = seen.find(items[i].scalar)) {
        diagnostics_.repeated(items[i].at, static_cast<Location>(first->as_int()),
                              fmt::format("duplicate key \"{}\"", items[i].scalar.as_string()));
        continue;
      }
      seen.set(items[i].scalar, items[i].at);
      if (kept != i) std::move(&items[i], &items[i] + 2, &items[kept]);
      kept += 2;
    }
    items.resize(kept);
  }

  const Source& source_;
  Diagnostics& diagnostics_;
  const char* read_ = source_.text.data();
  std::size_t previous_end_ = 0;
  std::vector<Json> open_;
};

}  // namespace

std::optional<Json> parse_json(const Source& source, Diagnostics& diagnostics) {
  return TreeBuilder(source, diagnostics).build();
}

std::vector<Location> origins_of(const Json& string, const Source& source) {
  std::vector<Location> origins;
  const std::string_view file = source.text;
  std::size_t at = string.at - source.start + 1;
  for (std::string_view rest = string.scalar.as_string(); !rest.empty();) {
    while (file.substr(at, 2) == "\\r") at += 2;
    const std::size_t size_before = rest.size();
    const char32_t point = take_code_point(rest);
    origins.insert(origins.end(), size_before - rest.size(), source.start + at);
    if (file[at] != '\\') {
      at += size_before - rest.size();
    } else {
      at += file[at + 1] != 'u' ? 2 : point > 0xFFFF ? 12 : 6;
    }
  }
  origins.push_back(source.start + at);
  return origins;
}

}  // namespace ilk
