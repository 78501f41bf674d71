// Every bound on what a client can make the server do or hold. docs/running.md shows them in one table.
#pragma once

#include <chrono>
#include <cstddef>

namespace ilk {

using TimePoint = std::chrono::steady_clock::time_point;
using Duration = std::chrono::steady_clock::duration;

// Those that options change. Zero lifts a limit, except on guests, where it admits none.
struct ServerLimits {
  std::size_t guests = 100;
  std::size_t connections = 16'000;
  std::size_t per_address = 32;  // a household or a class, with a few clients each
  unsigned command_rate = 50;    // a second; a paste of 200 lines takes three seconds
  unsigned login_seconds = 180;

  // For a browser to come back to its session. A guest has no other way back, and a phone puts a tab to
  // sleep.
  std::chrono::seconds player_wait{30};
  std::chrono::seconds guest_wait{300};
};

// A long paragraph typed on one line, in any script.
constexpr std::size_t max_line_bytes = 8 * 1024;
// A telnet sub-negotiation, and so a GMCP message.
constexpr std::size_t max_message_bytes = 8 * 1024;
constexpr int max_message_depth = 32;
// Past this the server stops reading, so the rest waits in the network and is not lost.
constexpr std::size_t max_queued_input = 64 * 1024;

// What the world may send one player at once: some 250 screens.
constexpr std::size_t max_queued_output = 1024 * 1024;
// With this much unread, a client's commands and further output wait.
constexpr std::size_t backed_up_output = 64 * 1024;
// One whose output is being left out is dropped if it reads nothing at all for this long.
constexpr std::chrono::seconds patience_with_reader{20};
// Or if it asks for this much in answers of the protocol's own, such as to pings, and reads none.
constexpr std::size_t max_unread_output = 4 * 1024 * 1024;

// What a browser is sent again after a break: a few screens.
constexpr std::size_t max_replayed_output = 16 * 1024;

// A browser fetches a page's files six at a time. Until they become players, connections to the web port are
// counted apart, with this many more allowed.
constexpr std::size_t spare_page_connections = 16;
// A connection that is silent this long is probed, and one that answers no probe is dropped.
constexpr std::chrono::seconds probe_after{30};
constexpr std::chrono::seconds dead_after{90};

// Browsers send the cookies of every other service on the same host.
constexpr std::size_t max_http_header_bytes = 16 * 1024;
constexpr std::size_t max_websocket_message_bytes = 64 * 1024;
// For a TLS handshake with its HTTP request, and for a closed connection to take its last output.
constexpr std::chrono::seconds handshake_time{10};
constexpr std::chrono::seconds linger_time{5};

constexpr std::size_t min_name_length = 2;
constexpr std::size_t max_name_length = 20;
constexpr std::size_t min_password_length = 6;
constexpr std::size_t max_password_length = 256;
// Each takes a tenth of a second, so the last waits under half a minute.
constexpr std::size_t max_waiting_hashes = 256;
// What an address may do before it is slowed.
constexpr int free_failed_logins = 3;
constexpr int free_new_accounts = 100;
constexpr std::chrono::seconds max_login_delay{8};

}  // namespace ilk
