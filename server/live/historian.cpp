#include "server/live/historian.hpp"

#include "functions/text/unicode.hpp"
#include "server/console/history_requests.hpp"
#include "server/live/live_world.hpp"
#include "server/log.hpp"
#include "world/history/rewriting.hpp"

namespace ilk {

void Historian::add_commands(Console& console) {
  const auto add = [&](const char* usage, const char* help, auto run) {
    console.add_command({usage, help, [this, run](std::string_view text) {
                           if (!ledger_.retention().is_on())
                             refuse("this server was started with `--history off`");
                           return run(text);
                         }});
  };
  add(history_usage, history_help, [this, &console](std::string_view text) {
    list(console, text);
    return std::string();
  });
  add("undo N", "Reverses one change, unless later ones have touched the same.",
      [this](std::string_view text) { return undo(text); });
  add("restore X to WHEN", "Puts a thing, and all that it then held, back as they were.",
      [this, &console](std::string_view text) {
        restore(console, text);
        return std::string();
      });
}

template <class Found, class... Arguments>
void Historian::look_up(std::function<std::string(Found&)> use, const Arguments&... arguments) {
  const auto found = std::make_shared<std::optional<Found>>();
  errands_.run([=](Database& store) { found->emplace(store, arguments...); },
               [found, use = std::move(use), finish = entry_.put_off()](const std::string& error) {
                 finish([&] { return error.empty() ? use(**found) : throw Error(error); });
               });
}

void Historian::list(Console& console, std::string_view text) {
  look_up<history::Listing>(
      [this](const history::Listing& listing) { return listing.lines({live_.world(), ledger_.saver()}); },
      read_history_query(text, console.entries(), {live_.world(), ledger_.saver()}));
}

// No change may come between the search for those that built on it and the undoing, so play waits for both.
std::string Historian::undo(std::string_view text) {
  const std::uint64_t number = read_undo_request(text);
  const history::Load load{
      .author = entry_.author(), .doing = fmt::format("undo {}", number), .undoes = number};
  return rewrite(load, [&](history::Draft& present) {
    std::string told;
    if (!ledger_.save_or_fail()) refuse("the store cannot be written");
    read_served_store(ledger_.file(), [&](Database& store) {
      told = undo_change(present, store, number, {live_.world(), ledger_.saver()});
    });
    return told;
  });
}

void Historian::restore(Console& console, std::string_view text) {
  const RestoreRequest request = read_restore_request(text, console.entries(), live_.world());
  const history::Load load{entry_.author(), "restore " + on_one_line(text)};
  look_up<history::Past>(
      [this, request, load](history::Past& past) {
        history::Restoral done;
        std::string told = rewrite(load, [&](history::Draft& present) {
          done = restore_things(present, past, request.entities, {live_.world(), ledger_.saver()});
          return done.told;
        });
        done.settle(live_.world());
        return told;
      },
      request.when);
}

std::string Historian::rewrite(history::Load load,
                               const std::function<std::string(history::Draft&)>& change) {
  const std::string deed = fmt::format("{}: {}", load.author, load.doing);
  std::string told;
  try {
    const std::string remarks =
        reloader_.rewrite(std::move(load), [&](history::Draft& draft) { told = change(draft); });
    log_.write(deed + '\n' + told);
    return remarks + told;
  } catch (const LoadError& refused) {
    refuse("today's files cannot hold that, so nothing has changed: {}", refused.gist());
  } catch (const Damage& damage) {
    refuse("the history is damaged, so nothing has changed: {}", damage.what());
  }
}

}  // namespace ilk
