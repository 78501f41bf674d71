// The zlib stream of MCCP2. Each piece ends on a whole byte, and the stream's header and checksum are written
// here and not by zlib. So after an upgrade another Compressor can go on with it, and the client sees no
// seam.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

struct z_stream_s;

namespace ilk {

class Parcel;

class Compressor {
 public:
  Compressor();
  ~Compressor();

  // All of `plain` can be read from the result. The last piece ends the stream.
  [[nodiscard]] std::string compress(std::string_view plain, bool last);
  void carry(Parcel& parcel);

 private:
  std::unique_ptr<z_stream_s> stream_;
  std::uint32_t checksum_ = 1;  // Adler-32, of all so far
  bool has_begun_ = false;
};

}  // namespace ilk
