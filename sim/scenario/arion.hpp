#pragma once

#include <memory>
#include <string>
#include <vector>

#include "spillway/models/arion/model.hpp"

namespace spillway {

struct Scenario;

/// All that decides a model that is trained on the scenario's own hosts. Rates and the seed play no
/// part, so the runs of a study share one model.
struct ArionSurvey {
  /// The platform and `cassandra`, with nothing that runs on them.
  std::shared_ptr<const Scenario> ring;
  std::string fingerprint;  ///< Of those keys of `ring` that bear on its capacity.

  std::string client;  ///< The host of the first client that writes.
  int client_hosts = 1;
  int in_flight = 1;  ///< Of the client that may have most.
  int streams = 0;
  Bytes smallest = Bytes::infinite();  ///< Of the streams' mean rows, as is the next.
  Bytes largest;
  bool one_row = false;  ///< Whether any stream writes to a single row.
};

struct ArionSpec {
  enum class Policy { paper, adaptive, fixed };

  Policy policy = Policy::paper;
  arion::Model model;
  arion::Model spare_model;
  bool own_model = false;  ///< Whether a run starts by training `model`, from `survey`.
  bool own_spare_model = false;
  ArionSurvey survey;
  bool split = true;
  bool redirect = false;
  std::string spares;
  int spare_ring = 1;             ///< The hosts of one additional server.
  bool keeps_every_copy = false;  ///< Whether those must match each datacenter's replicas.
  Seconds startup = seconds(5);
  Seconds release_after = seconds(60);
  bool declared_rates = true;  ///< Whether it is told the rates of `streams`.
};

/// The hosts of each additional server that Arion may start.
[[nodiscard]] std::vector<std::vector<std::string>> spare_servers(const Scenario& scenario);

}  // namespace spillway
