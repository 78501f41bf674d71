#include "server/telnet/compressor.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <new>
#include <utility>

#include "server/parcel.hpp"

namespace ilk {
namespace {

// RFC 1950: deflate, with a window of 12 bits. Streams outlast upgrades, so the window may never grow.
constexpr std::string_view zlib_header = "\x48\x0D";

}  // namespace

Compressor::Compressor() : stream_(std::make_unique<z_stream>()) {
  // 39 KB a connection, where zlib's defaults take 268. The window still holds the last few rooms.
  constexpr int window_bits = 12;
  constexpr int memory_level = 5;
  if (deflateInit2(stream_.get(), Z_BEST_SPEED, Z_DEFLATED, -window_bits, memory_level, Z_DEFAULT_STRATEGY) !=
      Z_OK) {
    throw std::bad_alloc();
  }
}

Compressor::~Compressor() { deflateEnd(stream_.get()); }

std::string Compressor::compress(std::string_view plain, bool last) {
  stream_->next_in = reinterpret_cast<const Bytef*>(plain.data());
  stream_->avail_in = plain.size();
  std::string packed(std::exchange(has_begun_, true) ? "" : zlib_header);
  if (!plain.empty()) checksum_ = adler32_z(checksum_, stream_->next_in, plain.size());
  std::array<char, 4096> chunk;
  int status = Z_OK;
  do {
    stream_->next_out = reinterpret_cast<Bytef*>(chunk.data());
    stream_->avail_out = chunk.size();
    status = deflate(stream_.get(), last ? Z_FINISH : Z_SYNC_FLUSH);
    packed.append(chunk.data(), chunk.size() - stream_->avail_out);
  } while (stream_->avail_out == 0 && status != Z_STREAM_END);
  for (int shift = 24; last && shift >= 0; shift -= 8) packed += static_cast<char>(checksum_ >> shift);
  return packed;
}

void Compressor::carry(Parcel& parcel) {
  parcel.carry("checksum", checksum_);
  parcel.carry("has_begun", has_begun_);
}

}  // namespace ilk
