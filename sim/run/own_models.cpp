#include "spillway/sim/run/own_models.hpp"

#include <fmt/format.h>

#include "spillway/io/files/file_cache.hpp"
#include "spillway/io/files/files.hpp"
#include "spillway/io/process/child_process.hpp"
#include "spillway/models/control/registry.hpp"
#include "spillway/models/core/version.hpp"
#include "spillway/sim/control/survey.hpp"
#include "spillway/sim/run/simulate.hpp"
#include "spillway/sim/scenario/arion_model_file.hpp"
#include "spillway/sim/scenario/user_cache.hpp"

namespace spillway {
namespace {

Rate unsteered_throughput(const Scenario& scenario) {
  const ChildOutcome outcome = in_child_process([&] {
    control::added_controllers().clear();
    return fmt::to_string(simulate_in_this_process(scenario).summary.throughput.value());
  });
  if (!outcome.succeeded) throw RunFailed("training Arion's model failed: " + outcome.text);
  return Rate(std::stod(outcome.text));
}

arion::Model own_model(const ArionSurvey& survey, const std::vector<std::string>& nodes) {
  const std::string hosts = fmt::to_string(fmt::join(nodes, ", "));
  const std::string identity = content_hash(
      fmt::format("{} {} {} {} {} {} {} {} {} {}", build_id(), survey.fingerprint, hosts,
                  survey.client, survey.client_hosts, survey.in_flight, survey.streams,
                  survey.smallest.value(), survey.largest.value(), survey.one_row));
  const CacheEntry entry("arion", identity + ".yaml");
  try {
    if (auto model = read_arion_model(entry.file()); model.limits) return model;
  } catch (const BadInput&) {
    // It is missing or damaged, and is made again.
  }

  tell_user(fmt::format("Training Arion's model of {}. Later runs reuse it.", hosts));
  const std::string text =
      arion_model_text(control::survey_store(survey, nodes, unsteered_throughput), hosts);
  try {
    write_atomically(entry.file(), text);
  } catch (const BadInput& fault) {
    tell_user(
        fmt::format("warning: the model is not cached; set XDG_CACHE_HOME ({})", fault.what()));
  }
  // From the text, so that this run has the same digits as those that find it in the cache.
  return parse_arion_model(text, entry.file());
}

}  // namespace

Scenario with_own_models(Scenario scenario) {
  if (!scenario.arion) return scenario;
  ArionSpec& arion = *scenario.arion;
  if (arion.own_model && !arion.model.limits) {
    arion.model = own_model(arion.survey, scenario.cassandra->hosts);
  }
  if (arion.own_spare_model && !arion.spare_model.limits) {
    const auto servers = spare_servers(scenario);
    arion.spare_model = servers.empty() ? arion.model : own_model(arion.survey, servers.front());
  }
  return scenario;
}

}  // namespace spillway
