// How many connections each address has, against a limit.
#pragma once

#include <string>
#include <unordered_map>

namespace ilk {

class Tally {
 public:
  // Zero is no limit.
  explicit Tally(std::size_t limit) : limit_(limit) {}

  [[nodiscard]] bool is_full_for(const std::string& address) const {
    const auto found = counts_.find(address);
    return limit_ != 0 && found != counts_.end() && found->second >= limit_;
  }
  void add(const std::string& address) { ++counts_[address]; }
  void remove(const std::string& address) {
    if (--counts_[address] == 0) counts_.erase(address);
  }

  [[nodiscard]] std::string refusal() const {
    return "Too many connections from your address: the limit is " + std::to_string(limit_) + '.';
  }

 private:
  std::size_t limit_;
  std::unordered_map<std::string, std::size_t> counts_;
};

}  // namespace ilk
