#include "server/web/metrics.hpp"

#include <fmt/format.h>

namespace ilk {

std::string Metrics::text() const {
  std::string text;
  for (const auto& [name, help, read] : metrics_) {
    text += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n{0} {3}\n", name, help,
                        name.ends_with("_total") ? "counter" : "gauge", read());
  }
  return text;
}

}  // namespace ilk
