// Figures for /metrics, each read when it is asked for, in Prometheus's text format.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace ilk {

class Metrics {
 public:
  // A name that ends in _total is a counter, and any other a gauge.
  void add(std::string name, std::string help, std::function<double()> read) {
    metrics_.push_back({std::move(name), std::move(help), std::move(read)});
  }

  [[nodiscard]] std::string text() const;

 private:
  struct Metric {
    std::string name;
    std::string help;
    std::function<double()> read;
  };

  std::vector<Metric> metrics_;
};

}  // namespace ilk
