#include <stdexcept>

#include "spillway/models/codec/registry.hpp"

#define ZLIB_CONST
#include <fmt/core.h>
#include <lz4.h>
#include <snappy.h>
#include <zlib.h>
#include <zstd.h>

namespace spillway::codec {
namespace {

void require(bool succeeded) {
  if (!succeeded) throw std::runtime_error("the library reported an error");
}

class Lz4 : public Kernel {
 public:
  [[nodiscard]] std::string library() const override {
    return fmt::format("lz4 {}", LZ4_versionString());
  }
  [[nodiscard]] std::size_t bound(const Sample& sample) const override {
    return LZ4_COMPRESSBOUND(sample.bytes.size());
  }
  std::size_t compress(const Sample& sample, std::span<char> packed) override {
    return checked(LZ4_compress_fast_extState(&state_, sample.bytes.data(), packed.data(),
                                              static_cast<int>(sample.bytes.size()),
                                              static_cast<int>(packed.size()), 1));
  }
  std::size_t decompress(std::span<const char> packed, std::span<char> restored) override {
    return checked(LZ4_decompress_safe(packed.data(), restored.data(),
                                       static_cast<int>(packed.size()),
                                       static_cast<int>(restored.size())));
  }

 private:
  static std::size_t checked(int written) {
    require(written > 0);
    return static_cast<std::size_t>(written);
  }

  LZ4_stream_t state_{};
};

class Snappy : public Kernel {
 public:
  [[nodiscard]] std::string library() const override {
    return fmt::format("snappy {}.{}.{}", SNAPPY_MAJOR, SNAPPY_MINOR, SNAPPY_PATCHLEVEL);
  }
  [[nodiscard]] std::size_t bound(const Sample& sample) const override {
    return snappy::MaxCompressedLength(sample.bytes.size());
  }
  std::size_t compress(const Sample& sample, std::span<char> packed) override {
    std::size_t written = 0;
    snappy::RawCompress(sample.bytes.data(), sample.bytes.size(), packed.data(), &written);
    return written;
  }
  std::size_t decompress(std::span<const char> packed, std::span<char> restored) override {
    std::size_t size = 0;
    require(snappy::GetUncompressedLength(packed.data(), packed.size(), &size) &&
            size <= restored.size() &&
            snappy::RawUncompress(packed.data(), packed.size(), restored.data()));
    return size;
  }
};

/// Level 6, the default of java.util.zip: the paper's "Zip".
class Zlib : public Kernel {
 public:
  Zlib() { require(deflateInit(&deflater_, 6) == Z_OK && inflateInit(&inflater_) == Z_OK); }
  Zlib(const Zlib&) = delete;
  Zlib& operator=(const Zlib&) = delete;
  ~Zlib() override {
    deflateEnd(&deflater_);
    inflateEnd(&inflater_);
  }

  [[nodiscard]] std::string library() const override {
    return fmt::format("zlib {}", zlibVersion());
  }
  [[nodiscard]] std::size_t bound(const Sample& sample) const override {
    return compressBound(sample.bytes.size());
  }
  std::size_t compress(const Sample& sample, std::span<char> packed) override {
    deflateReset(&deflater_);
    return finish(deflate, deflater_, sample.bytes, packed);
  }
  std::size_t decompress(std::span<const char> packed, std::span<char> restored) override {
    inflateReset(&inflater_);
    return finish(inflate, inflater_, packed, restored);
  }

 private:
  static std::size_t finish(int (*step)(z_stream*, int), z_stream& stream, std::span<const char> in,
                            std::span<char> out) {
    stream.next_in = reinterpret_cast<const Bytef*>(in.data());
    stream.avail_in = static_cast<uInt>(in.size());
    stream.next_out = reinterpret_cast<Bytef*>(out.data());
    stream.avail_out = static_cast<uInt>(out.size());
    require(step(&stream, Z_FINISH) == Z_STREAM_END);
    return stream.total_out;
  }

  z_stream deflater_{};
  z_stream inflater_{};
};

/// Level 3, the library's default.
class Zstd : public Kernel {
 public:
  [[nodiscard]] std::string library() const override {
    return fmt::format("zstd {}", ZSTD_versionString());
  }
  [[nodiscard]] std::size_t bound(const Sample& sample) const override {
    return ZSTD_compressBound(sample.bytes.size());
  }
  std::size_t compress(const Sample& sample, std::span<char> packed) override {
    return checked(ZSTD_compressCCtx(compressor_.get(), packed.data(), packed.size(),
                                     sample.bytes.data(), sample.bytes.size(), 3));
  }
  std::size_t decompress(std::span<const char> packed, std::span<char> restored) override {
    return checked(ZSTD_decompressDCtx(decompressor_.get(), restored.data(), restored.size(),
                                       packed.data(), packed.size()));
  }

 private:
  static std::size_t checked(std::size_t written) {
    require(ZSTD_isError(written) == 0);
    return written;
  }

  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> compressor_{ZSTD_createCCtx(),
                                                                   ZSTD_freeCCtx};
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> decompressor_{ZSTD_createDCtx(),
                                                                     ZSTD_freeDCtx};
};

}  // namespace

NamedFactories lossless_kernels() {
  return {{"lz4", [] { return std::make_unique<Lz4>(); }},
          {"snappy", [] { return std::make_unique<Snappy>(); }},
          {"zlib", [] { return std::make_unique<Zlib>(); }},
          {"zstd", [] { return std::make_unique<Zstd>(); }}};
}

}  // namespace spillway::codec
