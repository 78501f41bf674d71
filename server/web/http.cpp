#include "server/web/http.hpp"

#include <http_parser.h>

#include "functions/text/unicode.hpp"
#include "server/limits.hpp"

namespace ilk {
namespace {

struct ParsedHead {
  HttpRequest& request;
  std::string* value = nullptr;
  bool complete = false;
};

ParsedHead& head_of(http_parser* parser) { return *static_cast<ParsedHead*>(parser->data); }

// The head is parsed in one piece, so each name and value comes in one call.
constexpr http_parser_settings head_callbacks{
    .on_url =
        [](http_parser* parser, const char* at, std::size_t size) {
          head_of(parser).request.target.append(at, size);
          return 0;
        },
    .on_header_field =
        [](http_parser* parser, const char* at, std::size_t size) {
          const auto [header, first] = head_of(parser).request.headers.try_emplace(to_lower({at, size}));
          if (!first) header->second += ',';
          head_of(parser).value = &header->second;
          return 0;
        },
    .on_header_value =
        [](http_parser* parser, const char* at, std::size_t size) {
          head_of(parser).value->append(trim({at, size}));
          return 0;
        },
    .on_headers_complete =
        [](http_parser* parser) {
          constexpr int no_body_follows = 2;
          head_of(parser).complete = true;
          return no_body_follows;
        },
};

}  // namespace

std::string_view HttpRequest::header(std::string_view name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? std::string_view() : found->second;
}

HttpReader::State HttpReader::read(std::string_view& bytes) {
  while (!bytes.empty()) {
    if (head_.size() == max_http_header_bytes) return State::too_large;
    head_ += bytes.front();
    bytes.remove_prefix(1);
    // Whoever speaks something else, such as TLS, need not wait to be refused.
    if (head_.front() < 'A' || head_.front() > 'Z') return State::malformed;
    if (head_.ends_with("\n\r\n") || head_.ends_with("\n\n")) return parse();
  }
  return State::reading;
}

HttpReader::State HttpReader::parse() {
  ParsedHead head{request_};
  http_parser parser{};
  http_parser_init(&parser, HTTP_REQUEST);
  parser.data = &head;
  http_parser_execute(&parser, &head_callbacks, head_.data(), head_.size());
  if (!head.complete || parser.http_errno != HPE_OK) return State::malformed;
  request_.method = http_method_str(static_cast<http_method>(parser.method));
  request_.is_version_1_0 = parser.http_major == 1 && parser.http_minor == 0;
  return State::complete;
}

}  // namespace ilk
