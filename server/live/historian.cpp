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
                           if (!parts_.ledger.retention().is_on())
                             refuse("this server was started with `--history off`");
                           run(text);
                           return std::string();
                         }});
  };
  add(history_usage, history_help, [this, &console](std::string_view text) { list(console, text); });
  add("undo N", "Reverses one change, unless later ones have touched the same.",
      [this](std::string_view text) { undo(text); });
  add("restore X to WHEN", "Puts a thing, and all that it then held, back as they were.",
      [this, &console](std::string_view text) { restore(console, text); });
}

history::Legend Historian::legend() const { return {parts_.live.world(), parts_.ledger.saver()}; }

template <class Found, class... Arguments>
void Historian::look_up(std::function<void(std::shared_ptr<Found>, const Finish&)> use,
                        const Arguments&... arguments) {
  const auto found = std::make_shared<std::shared_ptr<Found>>();
  errands_.run([=](Database& store) { *found = std::make_shared<Found>(store, arguments...); },
               [found, use = std::move(use), finish = entry_.put_off()](const std::string& error) {
                 error.empty() ? use(*found, finish) : finish([&]() -> std::string { throw Error(error); });
               });
}

void Historian::list(Console& console, std::string_view text) {
  look_up<history::Listing>(
      [this](const auto& listing, const Finish& finish) { finish([&] { return listing->lines(legend()); }); },
      read_history_query(text, console.entries(), legend()));
}

// No change may come between the search for those that built on it and the undoing, so play waits for both.
void Historian::undo(std::string_view text) {
  const std::uint64_t number = read_undo_request(text);
  rewrite({.author = entry_.author(), .doing = fmt::format("undo {}", number), .undoes = number},
          entry_.put_off(), [this, number](history::Draft& present) {
            std::string told;
            if (!parts_.ledger.save_or_fail()) refuse("the store cannot be written");
            read_served_store(parts_.ledger.file(),
                              [&](Database& store) { told = undo_change(present, store, number, legend()); });
            return told;
          });
}

void Historian::restore(Console& console, std::string_view text) {
  const RestoreRequest request = read_restore_request(text, console.entries(), parts_.live.world());
  const history::Load load{entry_.author(), "restore " + on_one_line(text)};
  const auto restore = [this, request, load](const std::shared_ptr<history::Past>& past,
                                             const Finish& finish) {
    const auto done = std::make_shared<history::Restoral>();
    const auto change = [this, request, past, done](history::Draft& present) {
      return (*done = restore_things(present, *past, request.entities, legend())).told;
    };
    rewrite(load, finish, change, [this, done] { done->settle(parts_.live.world()); });
  };
  look_up<history::Past>(restore, request.when);
}

void Historian::rewrite(history::Load load, Finish finish, std::function<std::string(history::Draft&)> change,
                        std::function<void()> then) {
  const auto told = std::make_shared<std::string>();
  const auto end =
      [this, told, then = std::move(then),
       deed = fmt::format("{}: {}", load.author, load.doing)](const std::function<std::string()>& swap) {
        try {
          const std::string remarks = swap();
          parts_.log.write(deed + '\n' + *told);
          then();
          return remarks + *told;
        } catch (const LoadError& refused) {
          refuse("today's files cannot hold that, so nothing has changed: {}", refused.gist());
        } catch (const Damage& damage) {
          refuse("the history is damaged, so nothing has changed: {}", damage.what());
        }
      };
  parts_.reloader.ask(
      {.load = std::move(load),
       .finish = [end, finish = std::move(finish)](const auto& swap) { finish([&] { return end(swap); }); },
       .change = [told, change = std::move(change)](history::Draft& draft) { *told = change(draft); }});
}

}  // namespace ilk
