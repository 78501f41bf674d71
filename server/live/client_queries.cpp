#include "server/live/client_queries.hpp"

#include "functions/text/unicode.hpp"
#include "functions/value/show.hpp"
#include "world/commands/completion.hpp"
#include "world/commands/menu.hpp"
#include "world/json_value.hpp"

namespace ilk {
namespace {

Value field_of_request(std::string_view json, const char* key) {
  const Value body = value_of_json(json);
  const Value* value = body.is_map() ? body.as_map().find(key) : nullptr;
  return value != nullptr ? *value : Value();
}

// It repeats what was asked, since by now the client may have asked something else.
std::string answer_to_request(std::string_view name, const char* asked_key, const Value& asked,
                              const char* key, const Value& answer) {
  Map body;
  body.set(asked_key, asked);
  body.set(key, answer);
  return gmcp_text(name, std::move(body));
}

}  // namespace

std::string gmcp_text(std::string_view name, const Value& value) {
  std::string message(name);
  if (!value.is_nil()) append_as_json(message += ' ', value);
  return message;
}

std::vector<std::string> ClientQueries::state(std::uint64_t character, bool with_things) {
  std::vector<std::string> messages;
  inspect(character, [&](const Value& actor) {
    const Value state = call_if_defined(world_.runtime, "gmcp_state", {&actor, 1});
    if (state.is_nil()) return;
    if (!state.is_map()) refuse("`gmcp_state` must give a map, not {}", describe(state));
    for (const auto& [name, value] : state.as_map()) {
      check_gmcp_name(name);
      messages.push_back(gmcp_text(name.as_string(), value));
    }
  });
  if (!with_things) return messages;
  inspect(character, [&](const Value& actor) {
    messages.push_back(gmcp_text("Ilk.Things", things_on_offer(world_.runtime, actor)));
  });
  return messages;
}

std::string ClientQueries::verbs(std::uint64_t character, std::string_view json) {
  const Value id = field_of_request(json, "id");
  Value menu = std::vector<Value>();
  inspect(character, [&](const Value& actor) {
    Offers offers(world_.commands, actor);
    menu = menu_for(offers, id);
  });
  return answer_to_request("Ilk.Verbs", "id", id, "verbs", menu);
}

std::string ClientQueries::completions(std::uint64_t character, std::string_view json) {
  const Value line = field_of_request(json, "line");
  Value lines = std::vector<Value>();
  inspect(character, [&](const Value& actor) {
    Offers offers(world_.commands, actor);
    if (line.is_text()) lines = list_of(completions_of(offers, sanitize(line.as_string())));
  });
  return answer_to_request("Ilk.Complete", "line", line, "lines", lines);
}

void ClientQueries::inspect(std::uint64_t character, const std::function<void(const Value&)>& work) {
  const Value actor = world_.runtime.entities.find(character);
  if (actor.is_nil()) return;
  const Outcome outcome = world_.runtime.transact(actor, [&] {
    work(actor);
    return false;
  });
  if (outcome.status == Outcome::Status::erred && places_reported_.insert(outcome.place).second)
    world_.host.report({outcome.summary(), outcome.trace});
}

}  // namespace ilk
