#include "spillway/models/disco/edge_model.hpp"

#include <algorithm>

#include "spillway/models/codec/jpeg_name.hpp"

namespace spillway::disco {
namespace {

using compression::Counts;

// Verdicts fade beyond this many, so that a change of scene shows in the accuracy.
constexpr double verdicts_remembered = 2000;
constexpr double tuples_to_know_a_codec = 30;
constexpr double tuples_to_see_no_effect = 5;
// A size or a ratio that moves by more than this factor means another payload.
constexpr double payload_tolerance = 1.5;
constexpr double clearly_faster = 1.25;
constexpr double room_for_doubt = 4;
// One general-purpose codec is not expected to shrink a payload more than this beyond another.
constexpr double lossless_spread = 4;

bool is_general_purpose(const std::string& codec) {
  return codec == "lz4" || codec == "snappy" || codec == "zlib" || codec == "zstd";
}

bool differ(double one, double other) {
  return std::max(one / other, other / one) > payload_tolerance;
}

}  // namespace

bool saves_nothing(const Counts& counts) {
  constexpr double useless_above = 0.97;
  return counts.sent > counts.raw * useless_above;
}

void EdgeModel::learn_codec(const std::string& codec, const Counts& counts) {
  if (counts.raw == Bytes() && !seen_.contains(codec)) return;
  Counts& seen = seen_[codec];
  seen += counts;
  auto& [true_positives, true_negatives, false_positives, false_negatives] = seen.detections;
  const double kept = std::min(1.0, verdicts_remembered / std::max(1.0, seen.detections.judged()));
  seen.detections = {true_positives * kept, true_negatives * kept, false_positives * kept,
                     false_negatives * kept};
}

void EdgeModel::learn_link(const std::string& codec, const Counts& counts, Seconds duration) {
  if (counts.sent > Bytes()) paces_[codec] = pace_of(counts, duration);
}

void EdgeModel::follow(std::span<const control::ComponentReading> components) {
  for (const control::ComponentReading& component : components) {
    if (component.name == edge_.from) edge_.senders = component.executors;
    if (component.name == edge_.to) edge_.receivers = component.executors;
  }
}

void EdgeModel::rebase(const std::string& codec, const Counts& counts) {
  paces_.clear();
  if (counts.raw == Bytes()) return;
  const Counts before = seen_[codec];
  if (before.raw == Bytes() ||
      differ(counts.raw.value() / counts.tuples, before.raw.value() / before.tuples) ||
      differ(counts.sent / counts.raw, before.sent / before.raw)) {
    seen_ = {{codec, counts}};
    return;
  }
  // Without a codec in force, only the operator shows how fast the processors are.
  const auto slowdown = [&](Seconds Counts::*side) {
    if (before.*side == Seconds()) side = &Counts::execute;
    return before.*side > Seconds() ? (counts.*side / counts.raw) / (before.*side / before.raw) : 1;
  };
  for (auto& [name, seen] : seen_) {
    for (const auto side : {&Counts::compress, &Counts::decompress, &Counts::execute}) {
      seen.*side = seen.*side * slowdown(side);
    }
  }
}

double EdgeModel::speedup_at_most(const std::string& codec, const Counts& now,
                                  Seconds duration) const {
  if (now.sent == Bytes()) return 1;
  Counts then = under(codec, now);
  then.execute = now.execute;

  // Fewer bytes are no help if making them takes longer than sending the others did.
  const double shed = std::max(0.0, 1 - then.sent / now.sent);
  const bool repays =
      then.compress + then.decompress < now.compress + now.decompress + now.transit * shed;
  // Amdahl's law: a stage can give back no more than the share of the time that it is busy.
  const double saved =
      std::max(0.0, (now.compress - then.compress) / duration / edge_.senders) +
      std::max(0.0, (now.decompress - then.decompress) / duration / edge_.receivers) +
      (repays ? shed * std::min(1.0, in_transit(now, duration)) : 0);
  // And no stage can be busy more than all the time.
  const double needed = std::max(
      {1 - saved, load(then, duration), link_load(then.sent / duration, pace_of(now, duration))});
  return 1 / std::max(needed, 0.01);
}

bool EdgeModel::knows(const std::string& codec) const {
  const auto found = seen_.find(codec);
  return codec == "none" ||
         (found != seen_.end() && found->second.tuples >= tuples_to_know_a_codec);
}

bool EdgeModel::is_useless(const std::string& codec) const {
  // JPEG acts on frames alone, whatever its quality.
  return codec != "none" && std::ranges::any_of(seen_, [&](const auto& each) {
           const auto& [name, seen] = each;
           const bool alike =
               name == codec || (codec::jpeg_quality(name) && codec::jpeg_quality(codec));
           return alike && seen.tuples >= tuples_to_see_no_effect && saves_nothing(seen);
         });
}

double EdgeModel::load(const Counts& counts, Seconds duration) const {
  return std::max(counts.compress / duration / edge_.senders,
                  (counts.decompress + counts.execute) / duration / edge_.receivers);
}

compression::Detections EdgeModel::detections(const std::string& codec) const {
  const auto found = seen_.find(codec);
  return found == seen_.end() ? compression::Detections() : found->second.detections;
}

EdgeModel::Pace EdgeModel::pace_of(const Counts& counts, Seconds duration) const {
  // A shared link with L batches on it is busy L/(1 + L) of the time if they come at random. They
  // come in bursts, so it may be as little as L/(2 + L).
  return {.tuples = counts.tuples / duration,
          .size = counts.sent / counts.tuples,
          .at_most = counts.sent / duration * (1 + 2 / in_transit(counts, duration))};
}

double EdgeModel::link_load(Bandwidth wanted, const Pace& now) const {
  // Time in transit may go on latency or on serialising, which more bytes would not lengthen. So it
  // shows that they would be no faster, but that they would be slower only if they are far more.
  const double suspected = wanted / now.at_most;
  double load = std::max(std::min(suspected, 1.0), suspected / room_for_doubt);
  // The link is to blame where smaller tuples have gone clearly faster.
  for (const auto& [codec, pace] : paces_) {
    for (const auto& [other_codec, other] : paces_) {
      if (other.size < pace.size && other.tuples > pace.tuples * clearly_faster) {
        load = std::max(load, wanted / pace.at_most);
      }
    }
  }
  return load;
}

Counts EdgeModel::under(const std::string& codec, const Counts& now) const {
  if (codec == "none") return {.sent = now.raw};
  if (knows(codec)) {
    const Counts& seen = seen_.at(codec);
    const double scale = now.raw / seen.raw;
    return {.sent = seen.sent * scale,
            .compress = seen.compress * scale,
            .decompress = seen.decompress * scale};
  }
  if (is_general_purpose(codec)) {
    for (const auto& [name, seen] : seen_) {
      if (!is_general_purpose(name) || seen.tuples < tuples_to_know_a_codec) continue;
      return {.sent = now.raw * (seen.sent / seen.raw) / lossless_spread};
    }
  }
  // An untried codec might be free, but JPEG is no smaller or quicker at a higher quality.
  const int quality = codec::jpeg_quality(codec).value_or(1);
  return quality > 1 ? under(codec::jpeg_name(quality - 1), now) : Counts();
}

double EdgeModel::in_transit(const Counts& counts, Seconds duration) const {
  return counts.transit / duration / links();
}

}  // namespace spillway::disco
