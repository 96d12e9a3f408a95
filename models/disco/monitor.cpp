#include "spillway/models/disco/monitor.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "spillway/models/disco/policies.hpp"

namespace spillway::disco {

using namespace compression;

Monitor::Monitor(const Settings& settings, const Topology& topology)
    : Monitor(settings, topology, make_controller(settings, topology)) {}

Monitor::Monitor(const Settings& settings, const Topology& topology,
                 std::unique_ptr<Controller> controller)
    : controller_(std::move(controller)),
      codecs_(settings.codecs),
      batches_per_report_(settings.batches_per_report),
      plan_{.edges = std::vector(topology.edges.size(), Choice{.codec = topology.codec})} {
  for (const std::string& codec : {std::string("none"), topology.codec, settings.threshold.codec}) {
    if (std::ranges::count(codecs_, codec) == 0) codecs_.push_back(codec);
  }
  for (const Edge& edge : topology.edges) {
    bunch_ = std::max<std::size_t>(bunch_, std::min(edge.receivers, batches_per_report_));
  }
}

std::vector<Decision> Monitor::start() {
  Response response = controller_ ? controller_->start() : Response();
  apply(response.orders);
  return std::move(response.decisions);
}

Monitor::Outcome Monitor::receive(Seconds now, const TaskCounts& task) {
  if (task.plan != plan_.number) return {};
  arrivals_.push_back(now);
  if (arrivals_.size() < bunch_) return {};
  const Seconds clock =
      std::accumulate(arrivals_.begin(), arrivals_.end(), Seconds()) / static_cast<double>(bunch_);
  arrivals_.pop_front();
  // The first bunch of a plan only starts the clock: the time before it belongs to the last plan.
  if (!opened_) {
    open_report(clock);
    return {};
  }
  report_.total += task.counts;
  report_.edges.at(task.edge) += task.counts;
  if (report_.total.batches < batches_per_report_ || clock <= *opened_) return {};

  report_.time = now;
  report_.duration = clock - *opened_;
  Response response = controller_ ? controller_->on_report(report_) : Response();
  Outcome outcome{.decisions = std::move(response.decisions), .report = std::move(report_)};
  open_report(clock);
  if (apply(response.orders)) outcome.plan = plan_;
  return outcome;
}

std::string Monitor::chosen() const {
  return (controller_ ? controller_->chosen() : std::nullopt).value_or(describe(plan_.edges));
}

bool Monitor::apply(const std::vector<Order>& orders) {
  if (orders.empty()) return false;
  std::vector<Choice> edges = plan_.edges;
  for (const auto& [choice, edge] : orders) {
    if (std::ranges::find(codecs_, choice.codec) == codecs_.end()) {
      throw std::runtime_error(
          fmt::format("the controller ordered \"{}\", which is not in its codecs", choice.codec));
    }
    if (!edge) {
      std::ranges::fill(edges, choice);
    } else if (*edge < edges.size()) {
      edges[*edge] = choice;
    } else {
      throw std::runtime_error(
          fmt::format("the controller gave an order for edge {} of {}", *edge, edges.size()));
    }
  }
  if (edges == plan_.edges) return false;
  plan_ = {.number = plan_.number + 1, .edges = std::move(edges)};
  arrivals_.clear();
  opened_.reset();
  return true;
}

void Monitor::open_report(Seconds at) {
  opened_ = at;
  report_ = {.codec = describe(plan_.edges), .edges = std::vector<Counts>(plan_.edges.size())};
}

std::string describe(const std::vector<Choice>& edges) {
  std::vector<std::string> names;
  for (const Choice& choice : edges) {
    if (std::ranges::find(names, choice.codec) == names.end()) names.push_back(choice.codec);
  }
  return names.empty() ? "none" : fmt::to_string(fmt::join(names, "+"));
}

}  // namespace spillway::disco
