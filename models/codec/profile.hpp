#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "spillway/models/control/codec_reports.hpp"
#include "spillway/models/core/units.hpp"

namespace spillway::codec {

/// The detector's decision on a decoded frame, against its decision on the original.
enum class Verdict : std::uint8_t {
  not_judged,
  true_positive,
  true_negative,
  false_positive,
  false_negative
};

/// What one codec does to one sample.
struct Encoding {
  Bytes size;
  Seconds compress;
  Seconds decompress;
  Verdict verdict = Verdict::not_judged;
};

/// The length of the chunks that are measured: that of an SSTable's.
inline constexpr Bytes measured_chunk = kibibytes(16);

/// What codecs do to a kind of payload, sample by sample: a cost line fitted on large samples is
/// far out on small ones.
struct Profile {
  /// By codec name. Each list has the same samples in the same order, and "none" is always there.
  std::map<std::string, std::vector<Encoding>, std::less<>> encodings;
  /// The same for chunks of the samples laid end to end. Empty if those were not measured.
  std::map<std::string, std::vector<Encoding>, std::less<>> chunks;

  [[nodiscard]] const std::vector<Encoding>& raw() const { return encodings.at("none"); }
  /// A payload that was not measured with `codec` is sent as it is.
  [[nodiscard]] const std::vector<Encoding>& with(std::string_view codec) const {
    const auto found = encodings.find(codec);
    return found == encodings.end() ? raw() : found->second;
  }
};

/// One sample of `size`, which no codec changes.
[[nodiscard]] Profile fixed_size(Bytes size);

/// The samples of `model`, each scaled to a raw size of `size`: ratios and costs a byte carry over.
[[nodiscard]] Profile scaled_like(const Profile& model, Bytes size);

/// Adds each JPEG quality that lies between two measured ones. Sizes and times are interpolated,
/// and verdicts are those of the nearer.
void fill_jpeg_qualities(Profile& profile);

/// Its codecs: "none", the rest by name, and last the JPEG qualities, rising.
[[nodiscard]] std::vector<std::string> names_in_order(const Profile& profile);

/// The means over one codec's samples.
struct Summary {
  Bytes size;
  Seconds compress;
  Seconds decompress;
  compression::Detections detections;  ///< Counts, not means.
};
[[nodiscard]] Summary summarize(const std::vector<Encoding>& encodings);

}  // namespace spillway::codec
