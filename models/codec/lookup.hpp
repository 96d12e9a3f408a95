#pragma once

#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "spillway/models/codec/profile.hpp"

namespace spillway::codec {

/// Each sample's share of what `codec` does to the chunks of a file that is full of such samples.
/// A profile that has no chunks gives what the codec does to each sample alone, and so does a
/// sample that fills a `chunk` which is longer than those measured.
[[nodiscard]] std::vector<Encoding> in_chunks(const Profile& payload, std::string_view codec,
                                              Bytes chunk);

/// For the path of a message: it works out once for each payload what one codec does to it, sample
/// by sample or, given their length, in chunks.
class Lookup {
 public:
  explicit Lookup(std::string codec) : codec_(std::move(codec)) {}
  Lookup(std::string codec, Bytes chunk) : codec_(std::move(codec)), chunk_(chunk) {}

  [[nodiscard]] std::span<const Encoding> in(const Profile& payload) {
    for (const auto& [known, encodings] : found_) {
      if (known == &payload) return encodings;
    }
    return found_.emplace_back(&payload, work_out(payload)).second;
  }

 private:
  [[nodiscard]] const std::vector<Encoding>& work_out(const Profile& payload);

  std::string codec_;
  Bytes chunk_;
  std::vector<std::pair<const Profile*, std::span<const Encoding>>> found_;
  std::vector<std::shared_ptr<const std::vector<Encoding>>> owned_;  ///< Copies share these.
};

}  // namespace spillway::codec
