// The command line. CLI11 is slow to compile, so every option is read here and nothing else is done.
#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "atoms/suggest.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/folders.hpp"
#include "server/cli/serve.hpp"
#include "world/load/load_error.hpp"

namespace ilk {
namespace {

constexpr int usage_status = 2;

class CommandLine {
 public:
  CommandLine() {
    app_.require_subcommand(0, 1);
    app_.set_version_flag("--version", "ilk " ILK_VERSION);
    app_.footer("Each command has its own --help. To begin:\n  ilk new myworld\n  ilk serve myworld");
    add_serve_command();
    add_building_commands();
    add_editing_commands();
    add_import_command();
  }

  int run(std::vector<std::string> arguments) {
    if (!arguments.empty() && arguments.front() == "help") {
      arguments.erase(arguments.begin());
      arguments.emplace_back("--help");
    }
    if (!arguments.empty() && !accepts_as_first(arguments.front())) return usage_status;
    try {
      app_.parse(std::vector(arguments.rbegin(), arguments.rend()));  // CLI11 takes them from the back
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? 0 : usage_status;
    }
    if (chosen_) return chosen_();
    fmt::print(stderr, "{}", app_.help());
    return usage_status;
  }

 private:
  // CLI11 would only list the words that it did not expect.
  bool accepts_as_first(const std::string& word) {
    if (word.starts_with('-')) return true;
    NearName near(word);
    for (const CLI::App* known : app_.get_subcommands({})) {
      if (known->get_name() == word) return true;
      near.consider(known->get_name());
    }
    std::error_code unreadable;
    const bool is_a_world = near.best().empty() && std::filesystem::exists(word, unreadable);
    fmt::print(stderr, "error: there is no command `{}`{}\nRun with --help for the commands.\n", word,
               is_a_world ? "; to play that world, type: ilk play " + for_shell(word) : near.hint());
    return false;
  }

  CLI::App& command(CLI::App& parent, const std::string& name, const std::string& purpose,
                    const std::string& example, const std::function<int()>& action) {
    CLI::App& added = *parent.add_subcommand(name, purpose);
    added.footer("Example:\n  " + example)->callback([this, action] { chosen_ = action; });
    return added;
  }

  CLI::Option& world_option(CLI::App& app) {
    return *app.add_option("WORLD", world_, "A .ilk or .json file, or a folder of them")->type_name("");
  }
  CLI::Option& state_option(CLI::App& app, const std::string& purpose) {
    return *app.add_option("--state", state_, purpose)->type_name("DIR");
  }
  CLI::Option& when_option(CLI::App& app, const std::string& name, const std::string& purpose) {
    return *app.add_option(name, when_, purpose + ": a change's number, an age such as 2h, or a time")
                ->type_name("WHEN");
  }
  void seed_option(CLI::App& app) {
    app.add_option("--seed", seed_, "Where the random numbers start")->capture_default_str()->type_name("N");
  }

  void add_serve_command() {
    CLI::App& serve =
        command(app_, "serve", "Serve a world, or the bundled one, to telnet clients and browsers",
                "ilk serve myworld --web-port 4080", [this] {
                  serve_.world = world_;
                  serve_.state = state_;
                  return run_serve(serve_);
                });
    world_option(serve);
    state_option(serve, "Where the game is saved; by default state/NAME, here");
    serve.add_flag("--watch", serve_.watches_files, "Reload whenever the world's files are saved");
    ServerOptions& server = serve_.server;
    serve.add_option("--listen", server.listen, "0.0.0.0 or :: admits other machines")
        ->capture_default_str()
        ->type_name("ADDRESS");
    const auto number = [&](const char* name, auto& value, const char* purpose,
                            std::int64_t most = 1'000'000'000) {
      return serve.add_option(name, value, purpose)
          ->type_name("N")
          ->check(CLI::Range(std::int64_t{0}, most).description(""));
    };
    serve
        .add_option("--history", serve_.history,
                    "How far back it goes, by age and size; `exact` thins nothing; or `off`")
        ->capture_default_str()
        ->type_name("AGE,SIZE");
    number("--backups", serve_.backups, "How many daily backups are kept; 0 makes none")
        ->capture_default_str();
    number("--port", server.port, "For telnet; 0 picks a free port", UINT16_MAX)->capture_default_str();
    number("--web-port", server.web_port, "For browsers; off unless given", UINT16_MAX);
    CLI::Option* tls_port =
        number("--tls-port", server.tls_port, "For telnet over TLS; off unless given", UINT16_MAX);
    CLI::Option* cert =
        serve.add_option("--tls-cert", server.tls_cert, "The certificate chain, in PEM")->type_name("FILE");
    CLI::Option* key =
        serve.add_option("--tls-key", server.tls_key, "Its private key, in PEM")->type_name("FILE");
    tls_port->needs(cert->needs(key->needs(cert)));
    serve.add_option("--hostname", server.hostnames, "A name by which browsers reach this server")
        ->type_name("NAME")
        ->allow_extra_args(false);
    serve.add_flag("--behind-proxy", server.behind_proxy,
                   "Believe X-Forwarded-For and -Proto from this machine, on the web port");
    serve.add_option("--metrics-to", server.metrics_readers, "Another machine that may read /metrics")
        ->type_name("ADDRESS")
        ->allow_extra_args(false);

    const auto limit = [&](const char* name, auto& value, const char* purpose,
                           std::int64_t most = 1'000'000'000) {
      number(name, value, purpose, most)->capture_default_str()->group("Limits (0 lifts any but --guests)");
    };
    limit("--guests", server.limits.guests, "Guests at once");
    limit("--max-connections", server.limits.connections, "Connections in all");
    limit("--max-per-address", server.limits.per_address, "Connections from one address");
    limit("--command-rate", server.limits.command_rate, "A player's commands in a second");
    limit("--login-seconds", server.limits.login_seconds, "Time to log in");
    limit("--steps", serve_.steps, "Steps of one command", Limits::endless);
    limit("--max-timers", serve_.quotas.timers, "Timers of one function, beyond one for each entity");
    limit("--max-entities", serve_.quotas.entities, "Entities in all");
    limit("--max-memory", serve_.quotas.megabytes, "Megabytes in all, past which the world cannot grow");
  }

  void add_building_commands() {
    command(app_, "new", "Start a small world with a test, ready to serve", "ilk new myworld",
            [this] { return run_new(world_); })
        .add_option("DIR", world_, "A folder that is new or empty")
        ->type_name("")
        ->required();

    CLI::App& check = command(
        app_, "check", "Load a world and report every error", "ilk check myworld --state state/myworld",
        [this] { return state_.empty() ? run_check(world_) : run_check_state(world_, state_); });
    world_option(check).required();
    state_option(check, "Also say what a load would do to this saved game, running or not");

    CLI::App& play = command(app_, "play", "Play alone on this terminal; piped input prints a transcript",
                             "echo look | ilk play myworld > myworld/tests/look.transcript",
                             [this] { return run_play(world_, seed_); });
    world_option(play).required();
    seed_option(play);

    CLI::App& test = command(app_, "test", "Replay transcripts, each on a fresh world", "ilk test myworld",
                             [this] { return run_test(world_, test_, seed_); });
    world_option(test).required();
    test.add_option("FILE", test_.transcripts,
                    "Transcripts, or their names in the world's tests/; by default all there")
        ->type_name("");
    test.add_flag("--update", test_.updates,
                  "Rewrite the replies that differ, keeping comments and each ... that fits");
    test.add_flag("--coverage", test_.shows_coverage, "List the world's definitions that never ran");
    seed_option(test);

    CLI::App& console =
        command(app_, "console", "The admin console, on a private copy of a world or on a running one",
                "echo 'all(room)' | ilk console myworld\n  ilk console --state state/myworld", [this] {
                  if (world_.empty()) return run_live_console(state_);
                  return state_.empty() && when_.empty() ? run_console(world_, seed_)
                                                         : run_stored_console(world_, state_, when_, seed_);
                });
    CLI::Option& copied = world_option(console);
    state_option(console,
                 "Join the server that is running on this folder; with WORLD, copy what it has saved");
    when_option(console, "--at", "Copy it as it was").needs(&copied);
    console.parse_complete_callback([this] {
      if (world_.empty() && state_.empty()) throw CLI::RequiredError("WORLD or --state");
    });
    seed_option(console);

    CLI::App& exporter =
        command(app_, "export", "Print a world as it stands, running or not, as JSON that loads again",
                "ilk export myworld --state state/myworld > copy.json",
                [this] { return run_export(world_, state_, when_, exports_built_); });
    world_option(exporter).required();
    state_option(exporter, "Where the game is saved; by default state/NAME, here");
    exporter.add_flag("--built", exports_built_,
                      "Print only what builders and the console made, as a .ilk file for the world");
    when_option(exporter, "--at", "Print it as it was");

    CLI::App& rewind =
        command(app_, "rewind", "Take a stopped world back to an earlier moment, after a backup",
                "ilk rewind myworld --state state/myworld --to 8h",
                [this] { return run_rewind(world_, state_, when_); });
    world_option(rewind).required();
    state_option(rewind, "Where the game is saved; by default state/NAME, here");
    when_option(rewind, "--to", "The moment").required();

    CLI::App& graph = command(app_, "graph", "Draw the hierarchy, or the rooms, for Graphviz",
                              "ilk graph --map myworld | dot -Tsvg > map.svg",
                              [this] { return run_graph(world_, draws_map_); });
    world_option(graph).required();
    graph.add_flag("--map", draws_map_, "Draw the rooms and their exits");

    command(app_, "reference", "Print every built-in with its help, in Markdown", "ilk reference | less",
            run_reference);
  }

  void add_editing_commands() {
    CLI::App& formatter = command(app_, "fmt", "Lay out .ilk files in the one way, changing no token",
                                  "ilk fmt myworld", [this] { return run_fmt(formatted_, only_checks_); });
    formatter.add_option("PATH", formatted_, ".ilk files, or folders of them")->type_name("")->required();
    formatter.add_flag("--check", only_checks_,
                       "Change nothing, but name each file that would change, and fail");

    CLI::App& lsp = command(app_, "lsp", "A language server, on stdin and stdout, for an editor to start",
                            "ilk lsp", [this] { return run_lsp(world_); });
    lsp.add_option("WORLD", world_, "The world that is being edited; by default, found from each file")
        ->type_name("");
    lsp.add_flag("--stdio")->description("Changes nothing; some editors always say it");
  }

  void add_import_command() {
    const std::string example = "ilk import circle tbamud/lib/world myworld";
    CLI::App& import = *app_.add_subcommand("import", "Convert another server's world to ilk files");
    import.require_subcommand(1)->footer("Example:\n  " + example);
    CLI::App& circle = command(import, "circle", "Convert a CircleMUD 3 or tbaMUD world", example,
                               [this] { return run_import_circle(foreign_world_, world_); });
    circle.add_option("DIR", foreign_world_, "The folder that holds wld, mob, obj, zon and shp")
        ->type_name("")
        ->required();
    circle.add_option("OUT", world_, "A folder that is new or empty")->type_name("")->required();
  }

  CLI::App app_{"ilk: a MUD server built on atoms and multiple dispatch", "ilk"};
  std::function<int()> chosen_;
  ServeOptions serve_;
  std::filesystem::path world_;
  std::filesystem::path state_;
  std::string when_;
  std::filesystem::path foreign_world_;
  TestOptions test_;
  std::vector<std::filesystem::path> formatted_;
  bool only_checks_ = false;
  std::uint64_t seed_ = default_seed;
  bool draws_map_ = false;
  bool exports_built_ = false;
};

}  // namespace
}  // namespace ilk

int main(int count, char** arguments) {
  try {
    const int status = ilk::CommandLine().run({arguments + 1, arguments + count});
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return status;
    fmt::print(stderr, "error: cannot write all of the output; is the disk full?\n");
  } catch (const ilk::LoadError& error) {
    fmt::print(stderr, "{}", error.what());
  } catch (const std::filesystem::filesystem_error& error) {
    fmt::print(stderr, "error: {}: {}\n", error.path1().string(), error.code().message());
  } catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
  }
  return 1;
}
