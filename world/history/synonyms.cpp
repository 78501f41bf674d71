#include "world/history/synonyms.hpp"

#include <unordered_map>

namespace ilk::history {

const std::map<std::uint64_t, std::uint64_t>& Synonyms::firsts() {
  if (firsts_) return *firsts_;
  std::map<std::uint64_t, std::uint64_t> firsts;
  std::unordered_map<std::string_view, std::uint64_t> by_row(symbols_.size());
  symbols_.each([&](const Row& row) {
    if (const auto [first, is_new] = by_row.emplace(*row.value, row.number); !is_new)
      firsts[row.number] = first->second;
  });
  return firsts_.emplace(std::move(firsts));
}

std::uint64_t Synonyms::first_for(std::uint64_t symbol) {
  const auto found = firsts().find(symbol);
  return found != firsts().end() ? found->second : symbol;
}

std::vector<std::uint64_t> Synonyms::all_for(std::uint64_t symbol) {
  std::vector<std::uint64_t> all{first_for(symbol)};
  for (const auto& [other, first] : firsts()) {
    if (first == all.front()) all.push_back(other);
  }
  return all;
}

std::string Synonyms::key_of(std::uint64_t function, std::string_view arguments) {
  std::string key;
  put_number(key, first_for(function));
  for (ByteReader all(arguments); all.has_more();) {
    const std::string_view argument = take_values(all);
    const bool is_closure = static_cast<Mark>(argument.front()) == Mark::closure;
    for (ByteReader in(argument); in.has_more();) {
      const std::string_view start = in.rest();
      if (const SavedToken token = SavedToken::read(in); token.is_atom()) {
        put_number(key += static_cast<char>(Mark::name), first_for(token.number));
      } else if (!is_closure || !token.is_number()) {
        key += in.since(start);
      }
    }
  }
  return key;
}

std::string Synonyms::key_of(const StoredHead& head) { return key_of(head.function, head.arguments); }

std::string Synonyms::key_of(const TimerRow& timer) { return key_of(timer.function, timer.arguments); }

}  // namespace ilk::history
