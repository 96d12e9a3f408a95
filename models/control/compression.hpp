#pragma once

// A policy for DIsCO. It is all inline, so a plugin needs the installed headers and no library.

#include "spillway/models/control/controller.hpp"

namespace spillway::compression {

struct Response {
  std::vector<Order> orders;  ///< Later ones override earlier ones.
  std::vector<Decision> decisions;
};

struct Spout {
  std::string name;
  bool closed_loop = false;  ///< It sends all that the topology takes, so it never has a backlog.
};

/// What Nimbus knows from the topology's submission.
struct Topology {
  std::vector<Edge> edges;
  std::string codec = "none";  ///< In force until the first order.
  std::vector<Spout> spouts;
  std::optional<Seconds> deadline;  ///< How long a message may take, if the scenario says.
};

/// The keys under `controllers.disco`. Each policy reads those that it needs.
struct Settings {
  std::string policy = "paper";
  /// The candidates. A controller gets them with "none" first.
  std::vector<std::string> codecs = {"none", "lz4", "snappy", "zlib"};
  double weight = 0.5;  ///< w in Eq. 2.
  double theta = 0.5;   ///< θ in Algorithm 1.
  int reports = 3;      ///< The size of a set in Algorithm 1.
  int batches_per_report = 10;
  double min_accuracy = 0;
  Choice threshold = {.codec = "zstd", .above = Bytes(1460)};
};

/// A controller that orders only codecs. Give it whole observations, or call their parts.
class Controller : public control::Controller {
 public:
  [[nodiscard]] control::Orders step(const control::Observation& seen) final {
    Response response;
    if (seen.setup) response = start();
    if (seen.report) response = on_report(*seen.report);
    if (!seen.sources.empty()) on_period(seen);
    return {.codecs = std::move(response.orders), .decisions = std::move(response.decisions)};
  }

  /// The topology has been submitted, at time zero.
  [[nodiscard]] virtual Response start() = 0;
  [[nodiscard]] virtual Response on_report(const Report& report) = 0;
  /// Called once a period. Those that are not in Topology::spouts feed something else.
  virtual void on_sources(std::span<const control::SourceReading> /*sources*/) {}
  /// The same with all the readings.
  virtual void on_period(const control::Observation& seen) { on_sources(seen.sources); }

  /// The rounds begun in which codecs were tried on live traffic.
  [[nodiscard]] virtual int profilings() const { return 0; }
  /// The winner of the last finished round. When absent, the codec in force stands for it.
  [[nodiscard]] virtual std::optional<std::string> chosen() const { return std::nullopt; }
};

using ControllerFactory =
    std::function<std::unique_ptr<Controller>(const Settings&, const Topology&)>;

}  // namespace spillway::compression
