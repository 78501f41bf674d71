#include "world/load/saved_values.hpp"

#include "functions/value/show.hpp"

namespace ilk {

void SavedValues::restore_all() {
  const Image& saved = load_.saved;
  saved.entities.each([this](const Row& row) { restore_entity(row); });
  saved.tuples.each([this](const Row& row) { restore_tuple(row); });
  saved.timers.each([this](const Row& row) { restore_timer(row); });
}

void SavedValues::restore_entity(const Row& row) {
  if (row.value->empty()) return;
  ByteReader in(*row.value);
  static_cast<void>(EntityStart::read(in));
  const Value owner = load_.decoder.entity(row.number);
  if (owner.is_nil()) {
    if (!in.has_more())
      entities_.lack_if_absent(row.number, [] { return "play has moved it, or changed what it is"; });
    while (in.has_more()) {
      const Decoder::Stored& stored = load_.decoder.stored(in, &owner);
      entities_.lack_if_absent(row.number, [&] {
        return fmt::format("its `{}` is {}", stored.function->name, brief(stored.value));
      });
    }
    return;
  }
  bool holds = true;
  while (in.has_more()) holds = restore(load_.decoder.stored(in, &owner)) && holds;
  if (!holds) altered_.push_back(owner);
}

void SavedValues::restore_tuple(const Row& row) {
  ByteReader in(*row.value);
  Decoder::Stored& stored = load_.decoder.stored(in, nullptr);
  // After a `rename`, its key may be written with another symbol.
  if (restore(stored) && row.name == load_.saver.encoder.tuple_key(*stored.function, stored.arguments))
    return;
  load_.saver.unsaved.tuples.erase(row.name);
  altered_tuples_.push_back({stored.function, stored.arguments});
}

// It is not saved, so it is never at stake, and just goes if it does not fit.
void SavedValues::restore_transient(const Row& row) {
  ByteReader in(*row.value);
  Decoder::Stored& stored = load_.decoder.stored(in, nullptr);
  const Field* field = runtime_.table.field(*stored.function);
  const auto is_gone = [](const Decoder::Mention& one) {
    return one.was_declared && !one.atom->is_declared();
  };
  if (field == nullptr || std::ranges::any_of(load_.decoder.mentions.atoms, is_gone)) return;
  try {
    runtime_.state.put_back(runtime_.table.dispatcher(*stored.function, stored.arguments.size()),
                            stored.arguments, std::move(stored.value));
  } catch (const Error&) {
    return;
  }
  if (!field->is_transient) altered_tuples_.push_back({stored.function, stored.arguments});
}

bool SavedValues::is_retired(Args arguments) const {
  return std::ranges::any_of(arguments, [this](const Value& one) {
    return one.is_entity() && entities_.is_retired(*one.as_entity());
  });
}

bool SavedValues::require_mentions(const Needs::Subject& subject) {
  const Decoder::Mentions& mentions = load_.decoder.mentions;
  bool is_whole = true;
  for (const auto& [atom, was_declared] : mentions.atoms) {
    is_whole &= was_declared ? load_.needs.require_declared(*atom, subject)
                             : load_.needs.require(*atom, Atom::Role::key, subject);
  }
  for (const std::uint64_t number : mentions.unknown_entities)
    is_whole &= !entities_.lack_if_absent(number, subject);
  return is_whole;
}

bool SavedValues::restore(Decoder::Stored& stored) {
  Atom& name = *stored.function;
  const Args arguments = stored.arguments;
  const Needs::Subject tuple = [&] { return entities_.text_of_call(name, arguments); };
  // What is saved of a retired entity may go, so it needs nothing; but a migration may read what still fits.
  const bool is_entity_retired = is_retired(arguments);
  if (!is_entity_retired) {
    const bool is_whole = require_mentions(tuple);
    if (!load_.needs.require(name, Atom::Role::function, tuple) || !is_whole) return false;
  }
  if (std::ranges::any_of(arguments, &Value::is_nil)) return false;

  Dispatcher& dispatcher = runtime_.table.dispatcher(name, arguments.size());
  const auto& field = dispatcher.function.field;
  const auto misfit = [&](const std::string& cause) {
    if (!is_entity_retired && load_.evolver.retired(name) == nullptr) put_misfit_at_stake(stored, cause);
  };
  if (field && field->is_transient) misfit("it is now transient");
  if (load_.evolver.has_renamed() && runtime_.state.find(dispatcher, arguments) != nullptr) {
    load_.plan.put_at_stake(fmt::format("a `rename` makes two saved values of `{}` one", name.name), tuple(),
                            "Rename it to a name of its own, and join them in a `migrate`");
  }
  if (load_.saved.origin == Image::Origin::earlier_format) note_what_it_covered(stored);
  try {
    runtime_.state.put_back(dispatcher, arguments, std::move(stored.value));
  } catch (const Error& error) {
    misfit(field ? fmt::format("it is now {}: {}", field->declaration->pattern_text(), field->type.text())
                 : error.what());
    return false;
  }
  return !field || !field->is_transient;
}

void SavedValues::put_misfit_at_stake(const Decoder::Stored& stored, const std::string& cause) {
  const std::string tuple = call_text(*stored.function, stored.arguments);
  for (const Value& argument : stored.arguments) {
    if (!argument.is_entity() || !entities_.has_new_kinds(*argument.as_entity())) continue;
    return load_.plan.put_at_stake(
        fmt::format("what the files now make of `{}` cannot keep its saved values", brief(argument)), tuple,
        fmt::format("To let them go, and begin it afresh, add `retire {}`", brief(argument)));
  }
  load_.plan.put_at_stake(fmt::format("`{}` no longer fits saved values ({})", stored.function->name, cause),
                          tuple,
                          fmt::format("To convert them, add `rename {0} to old_{0}`, a `migrate` and `retire "
                                      "old_{0}`; to let them go, `retire {0}`",
                                      stored.function->name));
}

void SavedValues::note_what_it_covered(const Decoder::Stored& stored) {
  if (!std::ranges::all_of(stored.arguments, &Value::is_reference)) return;
  std::vector<Term> pattern{{stored.function}};
  for (const Value& argument : stored.arguments) pattern.push_back(Term::of(argument, pattern.size()));
  const std::vector<const Definition*> found = runtime_.table.written_as(pattern);
  if (found.empty()) {
    if (stored.covers != 0) history_.remember_absent(pattern, stored.covers);
  } else if (!found.back()->is_dropped &&
             !has_fingerprint(*found.back(), stored.covers, load_.evolver.former_names())) {
    history_.count_as_changed(*found.back());
  }
}

void SavedValues::restore_timer(const Row& row) {
  const auto& [due, function, arguments] = load_.decoder.timer(*row.value);
  const bool waits = !arguments.empty() && WaitingFrame::is_one(arguments[0]);
  const Needs::Subject timer = [&, &function = function, &arguments = arguments] {
    if (waits) return text_of_waiting(arguments[0]);
    return "the timer " + entities_.text_of_call(*function, arguments);
  };
  if (is_retired(arguments)) return load_.saver.unsaved.timers.erase(row.number);
  const bool is_whole = require_mentions(timer);
  if (!load_.needs.require(*function, Atom::Role::function, timer) || !is_whole) return;

  // It would run with nothing to call, and be spent.
  const auto is_defined = [&, &function = function, &arguments = arguments] {
    return waits
               ? !runtime_.table.reachable(*function).empty()
               : runtime_.resolver.applies(runtime_.table.dispatcher(*function, arguments.size()), arguments);
  };
  if (history_.has_lost_one(*function) && load_.evolver.retired(*function) == nullptr &&
      !runtime_.table.is_hook(*function) && !is_defined()) {
    load_.plan.put_at_stake(fmt::format("the files no longer define `{}` for these", function->name), timer(),
                            fmt::format("To cancel its timers, add `retire {}`", function->name));
  }
  if (waits && load_.evolver.retired(*function) == nullptr && has_been_edited(arguments[0]))
    load_.plan.note("lets these finish on the code that they began with", timer());
  load_.world.clock.timers.add(due, *function, arguments, row.number);
}

std::string SavedValues::text_of_waiting(const Value& call) const {
  const WaitingFrame outermost = WaitingFrame::outermost(call);
  const Value& actor = WaitingFrame::actor_of(call);
  return fmt::format("the waiting call {}{}",
                     entities_.text_of_call(outermost.function(), outermost.arguments()),
                     actor.is_entity() ? " by " + label_of(runtime_.shapes, *actor.as_entity()) : "");
}

bool SavedValues::has_been_edited(const Value& call) {
  // An export may have put a body between `do` and `end`.
  const auto gist = [](const Routine& routine) {
    const std::string_view body = std::string_view(routine.source).substr(routine.heading().size() + 1);
    std::string tokens = tokens_of(body);
    using namespace std::string_view_literals;
    if (!tokens.starts_with("do\0"sv) || !tokens.ends_with("end\0"sv))
      tokens = tokens_of(fmt::format("do {}\nend", body));
    return tokens;
  };
  bool is_edited = false;
  WaitingFrame::each(call, [&](const WaitingFrame& frame) {
    const Routine& saved = frame.routine();
    if (!saved.source.starts_with('<') || saved.heading().size() + 1 >= saved.source.size()) return;
    const auto [known, is_new] = edited_.try_emplace(&saved);
    if (is_new) {
      known->second =
          std::ranges::none_of(runtime_.table.reachable(frame.function()), [&](const Definition* now) {
            const Routine* its = now->body.code() != nullptr ? now->body.code()->routine : nullptr;
            return its != nullptr && (its == &saved || gist(*its) == gist(saved));
          });
    }
    is_edited = is_edited || known->second;
  });
  return is_edited;
}

void SavedValues::note_altered() {
  for (const Value& one : altered_) {
    if (one.is_entity()) runtime_.changes.note(*one.as_entity());
  }
  for (const auto& [function, arguments] : altered_tuples_) {
    if (std::ranges::any_of(arguments, &Value::is_nil)) continue;
    const StoredTuple* tuple = runtime_.state.tuples.find(runtime_.table.function(*function), arguments);
    const Value* anchor = tuple != nullptr                                    ? tuple->anchor()
                          : arguments.size() == 1 && arguments[0].is_entity() ? arguments.data()
                                                                              : nullptr;
    anchor != nullptr ? runtime_.changes.note(*anchor->as_entity())
                      : runtime_.changes.note_tuple(*function, arguments);
  }
}

void SavedValues::let_files_win() {
  for (const Definition* definition : history_.changed()) {
    const std::optional<std::vector<Value>> arguments = tuple_of(definition->terms);
    if (!history_.has_changed(*definition) || !arguments || std::ranges::any_of(*arguments, &Value::is_nil))
      continue;
    Atom& function = definition->function();
    Dispatcher& dispatcher = runtime_.table.dispatcher(function, arguments->size());
    const auto says = [&](const Value* value) {
      return value != nullptr && definition->body.code() == nullptr &&
             *value == definition->body.constant_or_nil();
    };
    const Value* assigned = runtime_.state.find(dispatcher, *arguments);
    // A file that only takes over what a builder wrote has no quarrel with what play has assigned since.
    if (says(load_.world.built.value(function, *arguments))) {
      if (!says(assigned)) continue;
    } else {
      load_.world.built.unmark(function, *arguments);
    }
    if (assigned == nullptr) continue;
    if (!says(assigned)) {
      load_.plan.note(fmt::format("the file has changed, and wins over the saved value of {}, which was {}",
                                  call_text(function, *arguments), to_source(*assigned)));
    }
    runtime_.state.unset(dispatcher, *arguments);
  }
}

}  // namespace ilk
