#include "spillway/sim/scenario/upgrade.hpp"

#include <algorithm>
#include <cstdlib>

#include <fmt/core.h>

#include "spillway/io/text/values.hpp"
#include "spillway/models/core/units.hpp"
#include "spillway/sim/scenario/cost_origin.hpp"
#include "spillway/sim/scenario/sections.hpp"
#include "spillway/sim/scenario/settings.hpp"

namespace spillway {
namespace {

std::string text_under(const Node& section, std::string_view key) {
  const Node* node = find_key(section, key);
  return node == nullptr ? "" : node->text;
}

/// Releases up to 0.2 wrote out every cost, and had no `tcp_timeout`, which later ones always
/// write. The file's `version` cannot tell, since it is 1 in all.
bool resolved_by_an_old_release(const Node& storm) {
  return text_under(storm, "costs.extends") == "none" &&
         find_key(storm, "costs.tuple_cpu.origin") != nullptr &&
         storm.find("codec_threads") != nullptr && storm.find("tcp_timeout") == nullptr;
}

}  // namespace

std::vector<Problem> upgrade_scenario(Node& scenario) {
  Node* storm = scenario.find("storm");
  if (storm == nullptr || !resolved_by_an_old_release(*storm)) return {};
  const Node* bolts = storm->find("bolts");
  Node* timeout = storm->find("message_timeout");
  if (bolts == nullptr || timeout == nullptr || text_under(*storm, "ackers") == "0") return {};

  // Those releases ran a window that Storm refuses.
  std::vector<Problem> warnings;
  for (const Node& bolt : bolts->items) {
    const Node* window = bolt.find("window");
    if (window == nullptr) continue;
    try {
      const Seconds least = 2 * parse<Seconds>(window->text);
      const auto written = parse<Seconds>(timeout->text);
      if (least <= written) continue;
      timeout->text = exact_text(least);
      warnings.push_back({window->where("storm.bolts." + bolt.key + ".window"),
                          fmt::format("Storm refuses a window of over half of `message_timeout`, "
                                      "which is {}; this stored scenario runs with a timeout of {}",
                                      readable(written), readable(least))});
    } catch (const BadValue&) {
      continue;  // Reading the scenario reports it.
    }
  }
  return warnings;
}

/// Releases up to 0.2 took a codec that does nothing.
void upgrade_codecs(const Keys& keys, StormSpec& storm) {
  if (!keys.field().given() || !resolved_by_an_old_release(keys.field().node())) return;
  for (const IdleCodec& idle : idle_codecs(keys, storm)) {
    keys.warn(idle.key, idle.cause());
    *idle.codec = "none";
    idle.resolved->set("codec", Node::scalar("none"));
  }
}

/// Release 0.1 kept this key among the costs, as the profile `arion-testbed` still does. There it
/// counts only if `cassandra.coordinators` is not given.
void upgrade_coordinators(Keys& costs, CassandraSpec& ring) {
  if (costs.field().shape() != nullptr) return;
  costs.optional("coordinators", ring.coordinators, "");
  costs.field().resolved.erase("coordinators");
}

/// Earlier releases fitted costs without these mechanisms, so their costs already pay for them.
std::vector<std::string> absorbed_by(const Node& profile) {
  if (profile.find("extends") != nullptr || profile.find("fitted_over") == nullptr) return {};
  return {"gc_cpu",           "gc_cpu_per_byte",     "gc_old_cpu_per_byte", "cpu_cv",
          "handover_cpu",     "client_handover_cpu", "spin_cores",          "poll_cpu",
          "bolt_park_period", "bolt_sleep",          "transfer_sleep",      "wait_cpu",
          "client_wait_cpu",  "wake_delay"};
}

/// Releases up to 0.2 wrote no `model_error`, and that of the default costs does not hold for
/// theirs.
std::optional<ModelError> error_of_an_old_fit(const Node& profile) {
  // Their fits were within 1.6 of four rows in five, and the model has changed since.
  constexpr double factor = 2;
  if (profile.find("fitted_over") == nullptr) return std::nullopt;
  const bool light = std::ranges::any_of(profile.items, [](const Node& cost) {
    return text_under(cost, "source").find("not determined at capacity") != std::string::npos;
  });
  return ModelError{1 / factor, light ? factor_below_capacity : factor,
                    "assumed, for a fitted profile that states no `model_error`"};
}

/// Releases up to 0.2 gave a fit's range only in words.
void upgrade_cost(Node& cost) {
  if (text_under(cost, "origin") != "fitted" || cost.find("within_factor") != nullptr) return;
  constexpr std::string_view words = "within a factor of ";
  const std::string source = text_under(cost, "source");
  double factor = factor_below_capacity;
  if (const std::size_t at = source.find(words); at != std::string::npos) {
    factor = std::strtod(source.c_str() + at + words.size(), nullptr);
  } else if (source.find("not determined at capacity") == std::string::npos) {
    return;
  }
  factor = factor >= 1 ? std::min(factor, widest_factor) : 1;
  cost.set("within_factor", Node::scalar(exact_text(factor)));
  if (source.ends_with("scaled together")) cost.set("scaled_together", Node::scalar("true"));
}

}  // namespace spillway
