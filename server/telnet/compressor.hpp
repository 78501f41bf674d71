// The zlib stream of MCCP2.
#pragma once

#include <memory>
#include <string>
#include <string_view>

struct z_stream_s;

namespace ilk {

class Compressor {
 public:
  Compressor();
  ~Compressor();

  // All of `plain` can be read from the result. The last piece ends the stream.
  [[nodiscard]] std::string compress(std::string_view plain, bool last);

 private:
  std::unique_ptr<z_stream_s> stream_;
};

}  // namespace ilk
