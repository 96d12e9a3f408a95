#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "spillway/sim/scenario/sections.hpp"

namespace spillway {
namespace {

/// Whether `codec` was measured on any payload that the edge `input` can carry.
bool codec_acts_on(const StormSpec& spec, const InputSpec& input, const std::string& codec) {
  const std::vector<Payload> payloads = payloads_on(spec, input);
  // An edge that carries nothing is refused elsewhere.
  return payloads.empty() || std::ranges::any_of(payloads, [&](const Payload& payload) {
           return payload->encodings.contains(codec);
         });
}

}  // namespace

std::vector<Payload> payloads_on(const StormSpec& spec, const InputSpec& input) {
  std::vector<Payload> payloads;
  std::vector<const InputSpec*> edges{&input};
  std::set<const BoltSpec*> passed;
  while (!edges.empty()) {
    const InputSpec& edge = *edges.back();
    edges.pop_back();
    const auto spout = std::ranges::find(spec.spouts, edge.from, &SpoutSpec::name);
    const auto bolt = std::ranges::find(spec.bolts, edge.from, &BoltSpec::name);
    const bool from_spout = spout != spec.spouts.end();
    if (!from_spout && bolt == spec.bolts.end()) continue;
    const StreamOutput* output =
        from_spout ? spout->find_stream(edge.stream) : bolt->find_stream(edge.stream);
    Payload payload = output == nullptr ? nullptr : output->payload;
    if (!payload && from_spout) payload = spout->output.payload;
    if (payload) payloads.push_back(payload);
    if (payload || from_spout || !passed.insert(&*bolt).second) continue;
    for (const InputSpec& earlier : bolt->inputs) edges.push_back(&earlier);
  }
  return payloads;
}

std::vector<IdleCodec> idle_codecs(const Keys& keys, StormSpec& spec) {
  if (!keys.field().reading().sound(keys.field().path())) return {};
  std::vector<IdleCodec> idle;
  Node& resolved = keys.field().resolved;
  bool default_acts = spec.codec == "none";
  bool default_used = false;
  for (BoltSpec& bolt : spec.bolts) {
    for (std::size_t i = 0; i < bolt.inputs.size(); ++i) {
      InputSpec& input = bolt.inputs[i];
      if (!input.codec) {
        default_used = true;
        default_acts = default_acts || codec_acts_on(spec, input, spec.codec);
      } else if (*input.codec != "none" && !codec_acts_on(spec, input, *input.codec)) {
        idle.push_back({fmt::format("bolts.{}.inputs[{}].codec", bolt.name, i), &*input.codec,
                        &resolved.find("bolts")->find(bolt.name)->find("inputs")->items[i]});
      }
    }
  }
  if (default_used && !default_acts) idle.push_back({"codec", &spec.codec, &resolved});
  return idle;
}

std::string IdleCodec::cause() const {
  return fmt::format(
      "has no effect, as nothing says what {} does to the payload; calibrate the payload with "
      "it, or give a `size` a `like`, such as `like: short-messages`",
      *codec);
}

}  // namespace spillway
