#include "world/commands/selection.hpp"

#include <map>
#include <unordered_set>

namespace ilk {
namespace {

// Keeps those that pass, unless none does.
template <class Test>
void prefer(Fits& fits, Test test) {
  if (std::ranges::any_of(fits, test))
    std::erase_if(fits, [&](const Fit& fit) { return !std::invoke(test, fit); });
}

void prefer_by_text(Fits& fits) {
  prefer(fits, &Fit::is_whole);
  prefer(fits, &Fit::ends_alike);
}

std::vector<Value> values_of_fits(std::span<const Fit> fits) {
  std::vector<Value> values;
  for (const Fit& fit : fits) values.push_back(fit.thing->value);
  return values;
}

class Selector {
 public:
  Selector(const Criteria& criteria, Budget& budget) : criteria_(criteria), budget_(budget) {}

  Selection select(const Phrase& phrase) {
    if (!phrase.exceptions.empty()) exclude(phrase);
    for (const Noun& noun : phrase.nouns) {
      if (std::optional<Selection> problem = take(noun)) return std::move(*problem);
    }
    if (chosen_.empty()) return {Selection::Result::nothing, {}, 0, &phrase.nouns.front()};
    return {Selection::Result::chosen, values_of_fits(chosen_)};
  }

 private:
  struct Preferred {
    Fits fits;
    bool are_several = false;
    std::size_t distinct = 0;  // worked out when first needed
  };

  static bool wants_several(const Noun& noun) { return noun.count ? *noun.count > 1 : noun.is_all; }

  bool is_in_all(const Fit& fit) {
    const auto [known, is_new] = in_all_.try_emplace(fit.thing);
    if (is_new) known->second = criteria_.in_all(fit.thing->value);
    return known->second;
  }

  // The world's tests come before the text, so that "drop sword" means the one in hand; but one that the noun
  // really names must pass, so that "take apple" with the apple in hand does not take the apple pie.
  template <class Test>
  static void prefer_if_named(Fits& fits, Test test) {
    const bool has_head = std::ranges::any_of(fits, &Fit::is_head);
    const auto is_likely = [&](const Fit& fit) { return fit.is_head == has_head && test(fit); };
    if (fits.size() > 1 && std::ranges::any_of(fits, is_likely)) std::erase_if(fits, std::not_fn(test));
  }

  Preferred narrow(const Noun& noun, Fits fits) {
    budget_.spend(fits.size() * 4);
    const auto is_at_hand = [&](const Fit& fit) { return criteria_.is_at_hand(fit.thing->value); };
    std::erase_if(fits, [&](const Fit& fit) {
      return !criteria_.applies(fit.thing->value) ||
             (noun.is_everything() && !(is_in_all(fit) && is_at_hand(fit)));
    });
    if (!noun.is_all || noun.count)
      prefer(fits, [&](const Fit& fit) { return fit.is_plural == wants_several(noun); });
    const bool are_several = wants_several(noun) || std::ranges::any_of(fits, &Fit::is_plural);
    const bool is_narrowed =
        noun.is_pronoun ? noun.count || noun.ordinal : criteria_.is_direct_object || noun.is_all;
    if (!noun.ordinal && !noun.is_pronoun && !noun.is_everything()) prefer_if_named(fits, is_at_hand);
    if (is_narrowed) prefer_if_named(fits, [&](const Fit& fit) { return is_in_all(fit); });
    if (are_several) {
      prefer(fits, &Fit::is_head);
    } else {
      prefer_by_text(fits);
    }
    return {std::move(fits), are_several};
  }

  // A long list may repeat one noun, so each is narrowed once.
  Preferred& preferred(const Noun& noun) {
    const auto answer =
        std::ranges::find(criteria_.answers, noun.range.begin - criteria_.verb_word, &Answer::word);
    const Answer* given = answer != criteria_.answers.end() ? &*answer : nullptr;
    const auto [entry, is_new] = preferred_.try_emplace(
        {noun.fits, given, noun.is_all, wants_several(noun), noun.count || noun.ordinal});
    if (!is_new) return entry->second;
    if (given == nullptr) return entry->second = narrow(noun, *noun.fits);

    std::unordered_map<Value, Fit, ValueHash> by_value;
    for (const Fit& fit : *noun.fits) by_value.emplace(fit.thing->value, fit);
    Fits fits;
    for (const Value& thing : given->things) {
      const auto found = by_value.find(thing);
      if (found != by_value.end() && criteria_.applies(thing)) fits.push_back(found->second);
    }
    return entry->second = given->means_all ? Preferred{fits, true} : narrow(noun, fits);
  }

  // What an ordinal or a count picks out, or nothing if there are too few.
  static std::optional<std::span<const Fit>> counted(const Noun& noun, std::span<const Fit> fits) {
    const auto size = static_cast<std::int64_t>(fits.size());
    const std::int64_t count = noun.count.value_or(noun.ordinal ? 1 : size);
    const std::int64_t first = noun.ordinal == Noun::last ? size - count : noun.ordinal.value_or(1) - 1;
    if (first < 0 || count > size - first) return std::nullopt;
    return fits.subspan(first, count);
  }

  // An exception is looked for among what the phrase would mean without it, and never asks which.
  void exclude(const Phrase& phrase) {
    std::unordered_set<const Thing*> included;
    for (const Noun& noun : phrase.nouns) {
      budget_.spend(preferred(noun).fits.size());
      for (const Fit& fit : preferred(noun).fits) included.insert(fit.thing);
    }
    for (const Noun& noun : phrase.exceptions) {
      Fits fits = *noun.fits;
      budget_.spend(fits.size() * 4);
      prefer(fits, &Fit::is_head);
      std::erase_if(fits, [&](const Fit& fit) { return !included.contains(fit.thing); });
      if (!wants_several(noun) && std::ranges::none_of(fits, &Fit::is_plural)) prefer_by_text(fits);
      const auto picked = counted(noun, fits);
      for (const Fit& fit : picked.value_or(std::span(fits).first(noun.ordinal ? 0 : fits.size())))
        passed_over_.insert(fit.thing);
    }
  }

  // Puts first one of each that read differently.
  static std::size_t count_distinct(Fits& fits) {
    if (fits.size() == 1) return 1;
    std::unordered_set<std::string> labels;
    Fits firsts;
    Fits repeats;
    for (const Fit& fit : fits) (labels.insert(fit.thing->label()).second ? firsts : repeats).push_back(fit);
    std::ranges::copy(repeats, std::ranges::copy(firsts, fits.begin()).out);
    return firsts.size();
  }

  Selection without_any(const Noun& noun) {
    Fits fits = *noun.fits;
    if (noun.name.size() == 0) return {Selection::Result::nothing, {}, 0, &noun};
    const auto applies = [&](const Fit& fit) { return criteria_.applies(fit.thing->value); };
    if (std::ranges::any_of(fits, applies)) return {Selection::Result::gone, {}, 0, &noun};
    prefer_by_text(fits);
    return {Selection::Result::unfit, {fits.front().thing->value}, 0, &noun};
  }

  std::optional<Selection> take(const Noun& noun) {
    Preferred& likely = preferred(noun);
    if (likely.fits.empty()) return without_any(noun);
    const bool counts_a_kind =
        noun.count && !noun.ordinal &&
        std::ranges::all_of(likely.fits, [](const Fit& fit) { return fit.thing->value.is_atom(); });
    const bool is_singular =
        counts_a_kind ? *noun.count > 1 : !likely.are_several && !noun.count && !noun.ordinal;
    if (is_singular && likely.distinct == 0) {
      budget_.spend(likely.fits.size() * 20);
      Fits rivals = likely.fits;
      likely.distinct = count_distinct(rivals);
      if (likely.distinct > 1)
        return Selection{Selection::Result::ambiguous, values_of_fits(rivals), likely.distinct, &noun};
    }

    if (counts_a_kind) {
      if (*noun.count > max_count_of_a_kind) return Selection{Selection::Result::too_many, {}, 0, &noun};
      budget_.allocate(*noun.count * sizeof(Fit));
      chosen_.insert(chosen_.end(), *noun.count, likely.fits.front());
      return std::nullopt;
    }

    // "coin and coin" is two of them, but an ordinal counts those already taken too.
    budget_.spend(likely.fits.size());
    Fits left;
    for (const Fit& fit : likely.fits) {
      if (noun.ordinal || !passed_over_.contains(fit.thing)) left.push_back(fit);
      if (is_singular && !left.empty()) break;
    }
    const auto picked = counted(noun, left);
    if (!picked) return Selection{Selection::Result::too_few, values_of_fits(likely.fits), 0, &noun};
    for (const Fit& fit : *picked) {
      if (passed_over_.insert(fit.thing).second) chosen_.push_back(fit);
    }
    return std::nullopt;
  }

  const Criteria& criteria_;
  Budget& budget_;
  std::map<std::tuple<const Fits*, const Answer*, bool, bool, bool>, Preferred> preferred_;
  std::unordered_map<const Thing*, bool> in_all_;
  std::unordered_set<const Thing*> passed_over_;  // excepted, or chosen already
  Fits chosen_;
};

}  // namespace

Selection select_things(const Phrase& phrase, const Criteria& criteria, Budget& budget) {
  return Selector(criteria, budget).select(phrase);
}

}  // namespace ilk
