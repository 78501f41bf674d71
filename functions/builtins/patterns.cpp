// Regular expressions, by RE2. They see a text without its styles.
#include <re2/re2.h>

#include <ctime>

#include "functions/builtins/builtins.hpp"
#include "functions/runtime.hpp"
#include "functions/text/unicode.hpp"
#include "functions/value/show.hpp"

namespace ilk {
namespace {

// Each is far above a pattern that anyone writes by hand, and together they bound the cache at 64 MB.
constexpr std::size_t max_pattern_bytes = 10'000;
constexpr int max_groups = 50;
constexpr std::int64_t max_bytes_compiled = std::int64_t{1} << 20U;
constexpr std::size_t most_cached = 64;

constexpr std::size_t steps_a_search = 40;
constexpr std::size_t steps_to_compile_an_instruction = 100;

class PatternCache {
 public:
  // Shared, since the function that works out a replacement may use more patterns meanwhile.
  std::shared_ptr<const RE2> compiled(Budget& budget, const Value& pattern) {
    const std::string& source = pattern.as_string();
    if (source.size() > max_pattern_bytes)
      refuse("a pattern passes the limit of {} bytes", max_pattern_bytes);
    budget.scan(source.size());
    if (const auto found = known_.find(source); found != known_.end()) return found->second;

    RE2::Options options;
    options.set_log_errors(false);
    options.set_max_mem(max_bytes_compiled);
    auto made = std::make_shared<const RE2>(source, options);
    if (!made->ok()) refuse("{} is no pattern: {}", brief(pattern), sanitize(made->error()));
    if (made->NumberOfCapturingGroups() > max_groups)
      refuse("a pattern passes the limit of {} groups", max_groups);
    budget.spend((source.size() + made->ProgramSize()) * steps_to_compile_an_instruction);
    if (known_.size() == most_cached) known_.clear();
    return known_[source] = std::move(made);
  }

 private:
  std::unordered_map<std::string, std::shared_ptr<const RE2>> known_;
};

std::int64_t processor_nanoseconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

// Goes from one match to the next.
class Search {
 public:
  Search(Budget& budget, std::shared_ptr<const RE2> pattern, const Value& text)
      : budget_(budget), pattern_(std::move(pattern)), groups_(pattern_->NumberOfCapturingGroups() + 1) {
    // At the worst, each byte visits each instruction.
    budget.allocate(text.as_string().size());
    budget.spend(text.as_string().size() * pattern_->ProgramSize() / 4);
    plain_ = without_styles(text.as_string());
  }

  bool next() {
    if (from_ > plain_.size() || !find()) return false;
    for (const re2::StringPiece& group : groups_) {
      if (!is_between_letters(group.data()) || !is_between_letters(group.data() + group.size()))
        refuse(R"(this pattern's \C has matched half of a letter)");
    }
    from_ = end();
    if (groups_[0].empty()) {
      do ++from_;
      while (from_ < plain_.size() && !starts_code_point(plain_[from_]));
    }
    return true;
  }

  // In the text without its styles.
  [[nodiscard]] std::size_t start() const { return groups_[0].data() - plain_.data(); }
  [[nodiscard]] std::size_t end() const { return start() + groups_[0].size(); }

  [[nodiscard]] Value groups() const {
    std::vector<Value> texts;
    texts.reserve(groups_.size());
    for (const re2::StringPiece& group : groups_) {
      budget_.allocate(sizeof(Text) + sizeof(Value) + group.size());
      texts.emplace_back(std::string_view(group.data(), group.size()));
    }
    return texts;
  }

  // `\1` in the replacement is the first group.
  void append_rewritten(std::string& text, const std::string& replacement) const {
    budget_.allocate(replacement.size() + std::ranges::count(replacement, '\\') * groups_[0].size());
    pattern_->Rewrite(&text, replacement, groups_.data(), static_cast<int>(groups_.size()));
  }

 private:
  // One search is linear, but each of many may read far past the match that it settles on, and RE2 does not
  // say how far. So on a long text the later ones pay for any time that they take beyond the usual.
  bool find() {
    constexpr std::size_t long_text = 1024;
    constexpr std::int64_t usual_nanoseconds = 2'000;
    constexpr std::int64_t nanoseconds_a_step = 10;
    budget_.spend(steps_a_search);
    const bool is_timed = from_ > 0 && plain_.size() - from_ > long_text;
    const std::int64_t began = is_timed ? processor_nanoseconds() : 0;
    const bool is_found = pattern_->Match(plain_, from_, plain_.size(), RE2::UNANCHORED, groups_.data(),
                                          static_cast<int>(groups_.size()));
    if (is_timed)
      budget_.spend(std::max<std::int64_t>(processor_nanoseconds() - began - usual_nanoseconds, 0) /
                    nanoseconds_a_step);
    return is_found;
  }

  static bool is_between_letters(const char* place) { return place == nullptr || starts_code_point(*place); }

  Budget& budget_;
  std::shared_ptr<const RE2> pattern_;
  std::vector<re2::StringPiece> groups_;
  std::string plain_;
  std::size_t from_ = 0;
};

// Keeps every style, those within a match too, so that each that was opened is closed.
std::string with_matches_replaced(Search& search, std::string_view styled,
                                  const std::function<void(std::string&)>& append_replacement) {
  std::string result;
  std::size_t passed = 0;
  const auto pass_to = [&](std::size_t offset, bool keeps_letters) {
    while (!styled.empty() && (passed < offset || (keeps_letters && styled.front() == style_lead))) {
      const bool is_style = styled.front() == style_lead;
      const std::string_view unit = styled.substr(0, is_style ? style_mark_size : 1);
      if (is_style || keeps_letters) result += unit;
      passed += is_style ? 0 : 1;
      styled.remove_prefix(unit.size());
    }
  };
  while (search.next()) {
    pass_to(search.start(), true);
    append_replacement(result);
    pass_to(search.end(), false);
  }
  return result.append(styled);
}

Value replace_matches(Runtime& runtime, const std::shared_ptr<const RE2>& pattern, Args a) {
  Search search(runtime.budget, pattern, a[0]);
  if (std::string why; a[2].is_text() && !pattern->CheckRewriteString(a[2].as_string(), &why)) {
    refuse(R"(the replacement {} does not fit: each \ must stand before another, or the number of a group)",
           brief(a[2]));
  }
  return with_matches_replaced(search, a[0].as_string(), [&](std::string& text) {
    if (a[2].is_text()) return search.append_rewritten(text, a[2].as_string());
    const Value groups = search.groups();
    const Value replacement = runtime.text_of(runtime.vm.call_value(a[2], {&groups, 1}));
    runtime.budget.allocate(replacement.as_string().size());
    text += replacement.as_string();
  });
}

}  // namespace

void add_pattern_builtins(Runtime& runtime) {
  Library& library = runtime.library;
  Budget& budget = runtime.budget;
  const auto compiled = [&budget, cache = std::make_shared<PatternCache>()](const Value& pattern) {
    return cache->compiled(budget, pattern);
  };
  library.topic("Patterns");
  library
      .add_yielding("matches(text, pattern)",
                    "The first match of the regular expression and its groups, as a list of texts; or nil.")
      .on("text text", [=, &budget](Args a) {
        Search search(budget, compiled(a[1]), a[0]);
        return search.next() ? search.groups() : Value();
      });
  library
      .add_yielding("all_matches(text, pattern)", "A list of what `matches` gives, for each match in turn.")
      .on("text text", [=, &budget](Args a) {
        std::vector<Value> found;
        for (Search search(budget, compiled(a[1]), a[0]); search.next();) found.push_back(search.groups());
        return found;
      });
  library
      .add_yielding("replace_matches(text, pattern, new)",
                    R"(With `new` in place of each match: a text, in which \1 is the first group, or a )"
                    "function of the match's list.")
      .on("text text any", [=, &runtime](Args a) { return replace_matches(runtime, compiled(a[1]), a); });
}

}  // namespace ilk
