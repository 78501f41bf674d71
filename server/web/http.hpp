// Reads the head of one HTTP request, through http-parser. ilk takes no request bodies.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace ilk {

struct HttpRequest {
  std::string method;
  std::string target;
  std::map<std::string, std::string, std::less<>> headers;  // names in lower case; repeats joined by commas
  bool is_version_1_0 = false;

  // Empty when absent.
  [[nodiscard]] std::string_view header(std::string_view name) const;
  bool operator==(const HttpRequest&) const = default;
};

class HttpReader {
 public:
  enum class State { reading, complete, malformed, too_large };

  // Removes from `bytes` what belongs to the head.
  State read(std::string_view& bytes);

  [[nodiscard]] const HttpRequest& request() const { return request_; }
  [[nodiscard]] const std::string& bytes_so_far() const { return head_; }

 private:
  State parse();

  std::string head_;
  HttpRequest request_;
};

}  // namespace ilk
