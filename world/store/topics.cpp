#include "world/store/topics.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "functions/text/unicode.hpp"

namespace ilk::history {
namespace {

constexpr std::uint64_t about_author = 4;
constexpr std::uint64_t about_first_symbol = 5;

constexpr std::size_t bits_a_topic = 10;
constexpr std::uint64_t probes = 5;

std::uint64_t stirred(std::uint64_t bits) {
  bits = (bits ^ bits >> 31U) * 0x9E3779B97F4A7C15U;
  bits = (bits ^ bits >> 29U) * 0xD6E8FEB86659FD93U;
  return bits ^ bits >> 32U;
}

Topic topic(std::uint64_t subject, std::uint64_t about) {
  return Topic{stirred(stirred(subject + 1) + about)};
}

// The byte, and the bit in it.
std::pair<std::size_t, unsigned> probe(std::string_view summary, std::uint64_t salt, Topic topic,
                                       std::uint64_t which) {
  const std::uint64_t bits = stirred(static_cast<std::uint64_t>(topic) + salt);
  const std::uint64_t place = ((bits >> 32U) + which * (bits & UINT32_MAX)) % (summary.size() * 8);
  return {place / 8, 1U << place % 8};
}

// Topics are hashes already, so a bare table is far quicker than sorting them.
void drop_repeats(std::vector<Topic>& topics) {
  std::vector<Topic> seen(std::bit_ceil(2 * topics.size() + 1));
  const std::size_t mask = seen.size() - 1;
  std::erase_if(topics, [&](Topic one) {
    std::size_t place = static_cast<std::uint64_t>(one) & mask;
    while (seen[place] != Topic{} && seen[place] != one) place = (place + 1) & mask;
    return std::exchange(seen[place], one) != Topic{};
  });
}

void add_call(std::vector<Topic>& topics, std::uint64_t function, std::uint64_t owner,
              std::string_view arguments) {
  const auto add_entity = [&](std::uint64_t entity) {
    topics.insert(topics.end(), {topic_of_entity(entity), topic_of_symbol(function, entity)});
  };
  topics.push_back(topic_of_symbol(function));
  if (owner != 0) add_entity(owner);
  each_outer_token(arguments, [&](const SavedToken& argument) {
    if (argument.mark == Mark::entity) add_entity(argument.number);
    if (argument.is_atom()) topics.push_back(topic_of_symbol(argument.number));
  });
}

}  // namespace

Topic topic_of_entity(std::uint64_t entity, Side side) {
  return topic(entity, static_cast<std::uint64_t>(side));
}

Topic topic_of_symbol(std::uint64_t symbol, std::uint64_t entity) {
  return topic(entity, about_first_symbol + symbol);
}

Topic topic_of_author(std::string_view author) {
  std::uint64_t hash = 0;
  for (const char byte : to_lower(author)) hash = stirred(hash + static_cast<unsigned char>(byte));
  return topic(hash, about_author);
}

Topic topic_of_declarations() { return topic_of_entity(0); }

void add_topics(std::vector<Topic>& topics, const Edit& edit) {
  if (edit.kind == Edit::Kind::console) return topics.push_back(topic_of_declarations());
  if (edit.is_of_value()) {
    const StoredHead head = StoredHead::of(edit.key, edit.number != 0);
    return add_call(topics, head.function, edit.number, head.arguments);
  }
  if (edit.is_of_entity()) topics.push_back(topic_of_entity(edit.number));
  for (const std::string_view state : {edit.before, edit.after}) {
    if (state.empty()) continue;
    if (edit.kind == Edit::Kind::timer) {
      const TimerRow timer = TimerRow::read(state);
      add_call(topics, timer.function, 0, timer.arguments);
    } else if (edit.kind == Edit::Kind::place) {
      const std::uint64_t holder = Place::of(state).holder;
      topics.insert(topics.end(), {topic_of_entity(edit.number, Side::location), topic_of_entity(holder),
                                   topic_of_entity(holder, Side::contents)});
    } else if (edit.kind == Edit::Kind::shape) {
      topics.push_back(topic_of_entity(edit.number, Side::shape));
      for (ByteReader lists(state); lists.has_more();) {
        for (ByteReader in(lists.text()); in.has_more();) topics.push_back(topic_of_symbol(in.number()));
      }
    }
  }
}

std::string summary_of(std::vector<Topic> topics, std::uint64_t salt) {
  drop_repeats(topics);
  std::string summary(topics.size() * bits_a_topic / 8 + 1, '\0');
  for (const Topic one : topics) {
    for (std::uint64_t which = 0; which < probes; ++which) {
      const auto [byte, bit] = probe(summary, salt, one, which);
      summary[byte] = static_cast<char>(static_cast<unsigned char>(summary[byte]) | bit);
    }
  }
  return summary;
}

bool may_have_any(std::string_view summary, std::uint64_t salt, std::span<const Topic> topics) {
  const auto may_have = [&](Topic one) {
    for (std::uint64_t which = 0; which < probes; ++which) {
      const auto [byte, bit] = probe(summary, salt, one, which);
      if ((static_cast<unsigned char>(summary[byte]) & bit) == 0) return false;
    }
    return true;
  };
  return summary.empty() || std::ranges::any_of(topics, may_have);
}

}  // namespace ilk::history
