#include <algorithm>

#include <fmt/core.h>

#include "spillway/models/disco/policies.hpp"
#include "spillway/sim/scenario/sections.hpp"

namespace spillway {
namespace {

void declare_threshold(Keys& keys, compression::Choice& choice) {
  keys.optional("codec", choice.codec, "The codec for large tuples.", codec_name);
  keys.optional("above", choice.above, "Tuples of at most this size are sent as they are.");
}

void warn_if_unmeasured(Reading& reading, const Scenario& scenario, const std::string& key,
                        const std::string& codec) {
  const auto has_it = [&](const auto& named) {
    return named.second && named.second->encodings.contains(codec);
  };
  if (codec == "none" || !reading.sound("payloads") ||
      std::ranges::any_of(scenario.payloads, has_it))
    return;
  reading.warn(key, fmt::format("no payload was measured with {}, so it changes nothing", codec));
}

}  // namespace

void declare_disco(Keys& keys, DiscoSpec& disco) {
  keys.optional("policy", disco.policy,
                "How the codec is chosen. `fixed` keeps `storm.codec`. A plugin may add others.",
                one_word_of(disco::policy_names()));
  keys.optional("codecs", disco.codecs, "The candidates. `none` is always one, and is tried first.",
                list_of(codec_name))
      .not_empty();
  keys.optional("weight", disco.weight, "Of throughput against accuracy: w in Eq. 2.", fraction);
  keys.optional("theta", disco.theta,
                "For `paper`: the relative change of slope that counts in Algorithm 1.");
  keys.optional("reports", disco.reports, "For `paper`: the reports in a set of Algorithm 1.")
      .between(1, 1'000'000);
  keys.optional("batches_per_report", disco.batches_per_report,
                "Mini-batches processed across the topology for each monitor report.")
      .at_least(1);
  keys.optional("min_accuracy", disco.min_accuracy,
                "For `adaptive`: no edge keeps a codec that is less accurate than this.", fraction);
  keys.optional("threshold", disco.threshold, "For `threshold`: what is compressed, and how.",
                section(declare_threshold));
}

void check_disco(Reading& reading, Scenario& scenario) {
  const DiscoSpec& disco = *scenario.disco;
  const std::string key = "controllers.disco";
  if (!reading.sound(key)) return;

  const bool baseline = disco.policy == "fixed" || disco.policy == "threshold";
  const bool asked_for = !scenario.control.combined || disco.codecs != DiscoSpec().codecs;
  for (std::size_t i = 0; i < disco.codecs.size(); ++i) {
    const std::string item = fmt::format("{}.codecs[{}]", key, i);
    if (std::find(disco.codecs.data(), &disco.codecs[i], disco.codecs[i]) != &disco.codecs[i]) {
      reading.error(item, fmt::format("{} is listed twice", disco.codecs[i]));
    }
    if (!baseline && asked_for) warn_if_unmeasured(reading, scenario, item, disco.codecs[i]);
  }
  if (disco.policy == "threshold") {
    warn_if_unmeasured(reading, scenario, key + ".threshold.codec", disco.threshold.codec);
  }
  if (disco.min_accuracy > 0 && (baseline || disco.policy == "paper")) {
    reading.warn(key + ".min_accuracy",
                 fmt::format("policy {} ignores it; adaptive honours it", disco.policy));
  }
}

}  // namespace spillway
