#include "server/live/admin.hpp"

#include "functions/text/unicode.hpp"
#include "server/live/live_world.hpp"
#include "server/log.hpp"
#include "server/net/event_loop.hpp"
#include "server/server.hpp"
#include "server/session/moderation.hpp"

namespace ilk {
namespace {

constexpr std::size_t seconds_of_command_rate = 10;
constexpr std::chrono::milliseconds watch_period{200};

// A console's error is one line, so the lines that only show a place go with the whole report, as its trace.
Error refusal_of(const LoadError& refused) {
  Error error("reload refused: " + refused.gist());
  error.trace = refused.what();
  return error;
}

std::string text_of(const Console::Reply& reply) {
  if (reply.error.empty()) return reply.output;
  return fmt::format("{}{}error: {}\n{}", reply.output, reply.output.empty() ? "" : "\n", reply.error,
                     reply.trace);
}

}  // namespace

Admin::Admin(const ServedParts& parts)
    : parts_(parts),
      historian_(parts, errands_, {[this] { return author(); }, [this] { return put_off(); }}),
      in_game_(open_console()) {
  parts_.live.on_admin_entry = [this](std::string_view entry) { return run_in_game(entry); };
  parts_.live.host().on_report = [this](const ErrorReport& error) {
    errors_.add(error);
    ++error_count_;
  };
  add_metrics();
  profiler_.follow(parts_.live.world().runtime);
  parts_.reloader.on_swap = [this](World& world) {
    profiler_.follow(world.runtime);
    for (const auto& console : consoles_) {
      if (!console.expired()) console.lock()->rebind(world);
    }
  };
  const auto each_second = [this] {
    profiler_.collect();
    command_counts_.emplace_back(std::chrono::steady_clock::now(), parts_.server.sessions().commands());
    if (command_counts_.size() > seconds_of_command_rate) command_counts_.pop_front();
  };
  each_second();
  parts_.loop.every(std::chrono::seconds(1), each_second);
}

void Admin::add_metrics() {
  Metrics& metrics = parts_.server.metrics();
  metrics.add("ilk_entities", "Entities in the world.",
              [this] { return parts_.live.world().runtime.entities.count(); });
  metrics.add("ilk_timers", "Timers that are set.",
              [this] { return parts_.live.world().clock.timers.count(); });
  metrics.add("ilk_script_errors_total", "Errors in scripts.", [this] { return error_count_; });
  metrics.add("ilk_save_lag_seconds", "How long the last save took to reach the disk.",
              [this] { return std::chrono::duration<double>(parts_.ledger.last_lag()).count(); });
  metrics.add("process_resident_memory_bytes", "Memory in use.",
              [] { return static_cast<double>(resident_bytes()); });
}

std::shared_ptr<Console> Admin::open_console() {
  const auto console = std::make_shared<Console>(parts_.live.world());
  consoles_.remove_if([](const auto& other) { return other.expired(); });
  consoles_.push_back(console);
  const auto add_plain = [&](const char* name, const char* help, std::function<std::string()> run) {
    console->add_command({name, help, [name, run = std::move(run)](std::string_view rest) {
                            if (!rest.empty()) refuse("`{}` takes nothing after it", name);
                            return run();
                          }});
  };
  add_plain("reload", "Applies the edited files, whole or not at all, with everyone still connected.",
            [this] {
              reload(true, put_off());
              return "";
            });
  add_plain("errors", "Shows the latest script errors, with their traces, and what they have stopped.",
            [this] { return errors_.report() + parts_.live.world().clock.report_stopped(); });
  add_plain("stats", "Shows players, entities, commands a second, save lag and memory.",
            [this] { return stats(); });
  console->add_command({"profile [reset]", "Shows where the time has gone, by definition.",
                        [this](std::string_view rest) { return profile(rest); }});
  console->add_command(
      {"backup FILE", "Copies the store, accounts and all, to a new file.", [this](std::string_view file) {
         back_up(file);
         return "";
       }});
  historian_.add_commands(*console);
  for (const ModerationCommand& command : moderation_commands()) {
    console->add_command(
        {std::string(command.usage), std::string(command.summary),
         [this, run = command.run](std::string_view rest) { return run(parts_.server.sessions(), rest); }});
  }
  for (const Console::Command& command : added_commands_) console->add_command(command);
  return console;
}

void Admin::add_command(const Console::Command& command) {
  added_commands_.push_back(command);
  for (const auto& console : consoles_) {
    if (!console.expired()) console.lock()->add_command(command);
  }
}

Console::Reply Admin::run_now(const std::function<Console::Reply()>& entry) {
  Console::Reply reply;
  std::string printed =
      parts_.live.host().catch_prints([&] { parts_.live.on_time([&] { reply = entry(); }); });
  if (reply.output.empty() && printed.ends_with('\n')) printed.pop_back();
  reply.output.insert(0, printed);
  return reply;
}

void Admin::run(Console& console, std::string_view entry, const std::filesystem::path& folder,
                Answer answer) {
  answer_ = std::move(answer);
  folder_ = folder;
  Console::Reply reply = run_now([&] { return console.run(entry); });
  if (answer_) answer_when_durable(std::move(reply), take_answer());
}

void Admin::answer_when_durable(Console::Reply reply, Answer answer) {
  ++unanswered_;
  const auto finish = [this, reply = std::move(reply), answer = std::move(answer)](const std::string& error) {
    --unanswered_;
    answer(error.empty() ? reply : Console::Reply{.error = error});
  };
  parts_.server.sessions().login().after_reset([this, finish](const std::string& error) {
    error.empty() ? parts_.ledger.when_durable(parts_.server.sessions().settle(), finish) : finish(error);
  });
}

Game::Administered Admin::run_in_game(std::string_view entry) {
  folder_.clear();
  is_put_off_ = false;
  in_game_->entries().actor = parts_.server.sessions().author()->character.value_or(0);
  const Console::Reply reply = run_now([&] { return in_game_->run(entry); });
  return {text_of(reply), reply.was_understood, is_put_off_};
}

// In the game, the admin's next lines wait for the answer.
Finish Admin::put_off() {
  is_put_off_ = true;
  Answer answer = take_answer();
  if (!answer) {
    Sessions& sessions = parts_.server.sessions();
    answer = [&sessions, admin = sessions.roster().find(*sessions.author()->character)->weak_from_this()](
                 const Console::Reply& reply) {
      if (const auto session = admin.lock()) {
        session->say(std::string(trim(text_of(reply))));
        session->resume();
        sessions.settle();
      }
    };
  }
  return [this, answer = std::move(answer)](const std::function<std::string()>& rest) {
    answer_when_durable(run_now([&] { return Console::reply_of(rest); }), answer);
  };
}

std::string Admin::author() const {
  const Session* admin = parts_.server.sessions().author();
  return admin != nullptr ? admin->name : "console";
}

void Admin::back_up(std::string_view file) {
  if (file.size() > 1 && file.starts_with('"') && file.ends_with('"')) file = file.substr(1, file.size() - 2);
  if (file.empty()) refuse("`backup` needs the name of a new file, as in: backup monday.db");
  const std::filesystem::path path = folder_ / file;
  backups_.make(path, [path, finish = put_off()](const std::string& error) {
    finish(
        [&] { return error.empty() ? fmt::format("Backed up to {}.", path.string()) : throw Error(error); });
  });
}

void Admin::reload(bool is_asked_for, Finish finish) {
  parts_.reloader.ask({.load = {is_asked_for ? author() : history::by_server, "reload"},
                       .finish = [this, finish = std::move(finish)](
                                     const auto& swap) { finish([&] { return end_reload(swap); }); },
                       .is_asked_for = is_asked_for});
}

std::string Admin::end_reload(const std::function<std::string()>& swap) {
  std::string remarks;
  try {
    remarks = swap();
  } catch (const LoadError& refused) {
    parts_.log.write(fmt::format("reload refused:\n{}", refused.what()));
    throw refusal_of(refused);
  } catch (const Damage& damage) {
    refuse("reload refused: the store is damaged: {}", damage.what());
  }
  try {
    parts_.server.reload_certificate();
  } catch (const std::runtime_error& error) {
    remarks += fmt::format("warning: the old certificate stays: {}\n", error.what());
  }
  return remarks + "Reloaded.";
}

void Admin::watch_files() {
  parts_.loop.every(watch_period, [this] {
    if (!parts_.reloader.have_files_settled()) return;
    reload(false, [this](const std::function<std::string()>& rest) {
      parts_.live.on_time([&] {
        if (const Console::Reply reply = Console::reply_of(rest); !reply.error.empty())
          errors_.add({reply.error});
      });
      parts_.server.sessions().settle();
    });
  });
}

std::string Admin::stats() {
  using Milliseconds = std::chrono::duration<double, std::milli>;
  const auto [since, commands_then] = command_counts_.front();
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - since;
  const auto [last_lag, worst_lag] = parts_.ledger.take_lag();
  const World& world = parts_.live.world();
  return fmt::format(
      "players: {}\nconnections: {}\nentities: {}\ntimers: {}\ncommands a second: {:.1f}\n"
      "save lag: {:.1f} ms (at worst {:.1f} ms since last asked)\nmemory: {:.1f} MB",
      parts_.server.sessions().roster().size(), parts_.server.sessions().all().size(),
      world.runtime.entities.count(), world.clock.timers.count(),
      static_cast<double>(parts_.server.sessions().commands() - commands_then) / elapsed.count(),
      Milliseconds(last_lag).count(), Milliseconds(worst_lag).count(),
      static_cast<double>(resident_bytes()) / 1e6);
}

std::string Admin::profile(std::string_view arguments) {
  if (arguments.empty()) return profiler_.report();
  if (to_lower(arguments) != "reset") refuse("expected `profile` or `profile reset`");
  profiler_.reset();
  return {};
}

}  // namespace ilk
