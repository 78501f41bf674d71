// What a change is about, as numbers that can be searched for. The store's summaries are made of them, so
// they are part of its format.
#pragma once

#include <span>
#include <vector>

#include "world/store/change.hpp"

namespace ilk::history {

enum class Topic : std::uint64_t {};

enum class Side : std::uint8_t { any, shape, location, contents };

[[nodiscard]] Topic topic_of_entity(std::uint64_t entity, Side side = Side::any);
// With no entity: the function, a tuple that has the atom, or an entity that has it as a kind or an aspect.
[[nodiscard]] Topic topic_of_symbol(std::uint64_t symbol, std::uint64_t entity = 0);
// In any letter case.
[[nodiscard]] Topic topic_of_author(std::string_view author);
[[nodiscard]] Topic topic_of_declarations();

void add_topics(std::vector<Topic>& topics, const Edit& edit);

// A Bloom filter. Once in a hundred, it seems to have a topic that it lacks. Runs of changes are much
// alike, so each has its own salt, or a topic would seem to be in them all.
[[nodiscard]] std::string summary_of(std::vector<Topic> topics, std::uint64_t salt);
[[nodiscard]] bool may_have_any(std::string_view summary, std::uint64_t salt, std::span<const Topic> topics);

}  // namespace ilk::history
