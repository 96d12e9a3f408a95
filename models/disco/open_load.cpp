#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "spillway/models/codec/jpeg_name.hpp"
#include "spillway/models/control/source_load.hpp"
#include "spillway/models/core/full.hpp"
#include "spillway/models/disco/built_in.hpp"
#include "spillway/models/disco/edge_forecast.hpp"
#include "spillway/models/disco/search.hpp"
#include "spillway/models/disco/utility.hpp"

namespace spillway::disco {
namespace {

using namespace compression;

/// Reports are gathered for this long, so that their number does not set the policy's own cost.
constexpr Seconds shortest_report = milliseconds(50);
/// A queue may take this share of the deadline. The rest is for the work, and for mistakes.
constexpr double share_for_queueing = 0.5;
/// After a late or lost message that share is halved. It then doubles in about a minute.
constexpr double recovery_a_period = 1.012;
/// Assumed until frames have been judged: JPEG misjudges this share at quality 0, and none at 100.
constexpr double misjudged_at_worst = 0.15;
/// So many frames measure a share of 2% to within a third of it.
constexpr double frames_that_a_guess_is_worth = 400;
/// In utility, for a factor of e in time. It is so small that it decides only between equals.
constexpr double worth_of_quickness = 1e-4;
/// The codec in force stays unless another is this much quicker, which is more than noise.
constexpr double clearly_quicker = 1.25;

double guessed_error(const std::string& codec) {
  return misjudged_at_worst * (1 - codec::jpeg_quality(codec).value_or(100) / 100.0);
}

/// The first codec that is listed, or if that is lossy the most faithful one.
std::string safest_start(const std::vector<std::string>& codecs) {
  if (codecs.size() == 1) return codecs.front();
  const bool lossy = guessed_error(codecs[1]) > 0;
  return std::ranges::min(std::span(codecs).subspan(1), {}, [&](const std::string& codec) {
    return (guessed_error(codec) > 0) == lossy ? guessed_error(codec) : 1;
  });
}

/// `adaptive` where every spout has a rate. Throughput is then the load's, and says nothing of a
/// codec that keeps up, so a race would be won by whichever met a burst. This policy predicts
/// instead: each edge gets the codec of highest utility under its worst recent conditions.
///
/// With a deadline, a codec that cannot carry those may stay while the queue that it builds in one
/// period is still short. A lossy codec is then used only for as long as it takes to drain that.
class OpenLoadPolicy final : public Controller {
 public:
  OpenLoadPolicy(Settings settings, Topology topology)
      : settings_(std::move(settings)), topology_(std::move(topology)) {
    for (const Edge& edge : topology_.edges)
      edges_.emplace_back(edge, safest_start(settings_.codecs));
  }

  Response start() override {
    const std::string first = safest_start(settings_.codecs);
    return {.orders = {{.choice = {.codec = first}}},
            .decisions = {{.controller = "disco",
                           .action = "measure",
                           .reason = fmt::format("the topology has started, with {}", first),
                           .inputs = {{"codec", first}}}}};
  }

  Response on_report(const Report& report) override {
    merge(gathered_, report);
    if (gathered_.duration < shortest_report) return {};
    const Report whole = std::exchange(gathered_, {});
    // Batches that waited behind an earlier codec's say nothing of any link that shares the card.
    if (whole.time - whole.total.transit / whole.total.batches < drained_at_) return {};
    Response response;
    for (std::size_t place = 0; place < edges_.size(); ++place) {
      EdgeForecast& edge = edges_[place];
      edge.add(whole.edges[place], whole.duration);
      if (!edge.has_traffic()) continue;
      const std::string& best = best_for(edge);
      if (best == edge.codec()) continue;
      why_ = fmt::format("{} would be {:.0f}% busy with {}, and {:.0f}% with {}",
                         edge.model().name(), 100 * edge.under(edge.codec()).load(), edge.codec(),
                         100 * edge.under(best).load(), best);
      response.orders.push_back({.choice = {.codec = best}, .edge = place});
      drained_at_ = std::max(drained_at_, whole.time + edge.time_to_drain(best));
      edge.switch_to(best);
    }
    note_decision(report.time, response);
    return response;
  }

  void on_period(const control::Observation& seen) override {
    const Seconds length = seen.measured_at - std::exchange(read_at_, seen.measured_at);
    const control::SourceLoad before = std::exchange(load_, {});
    for (const control::SourceReading& source : seen.sources) {
      if (std::ranges::count(topology_.spouts, source.name, &Spout::name) > 0) load_.add(source);
    }
    period_ = length;
    const bool missed = load_.lost > 0 || (topology_.deadline && load_.p99 > *topology_.deadline);
    boldness_ = std::clamp(boldness_ * (missed ? 0.5 : recovery_a_period), 0.1, 1.0);

    EdgeForecast::Period period{
        .length = length,
        .held_back = load_.offered / std::max(load_.taken(before), 1.0),
        .card_use = seen.hosts.empty() ? 1 : control::busiest_storm_card(seen.hosts),
        .keeps_up = !load_.is_behind()};
    for (std::size_t place = 0; place < seen.edges.size(); ++place) {
      edges_[place].model().follow(seen.components);
      period.tuples = seen.edges[place].tuples / length;
      edges_[place].add(period);
    }
  }

  [[nodiscard]] int profilings() const override { return profilings_; }
  [[nodiscard]] std::optional<std::string> chosen() const override { return chosen_; }

 private:
  /// The highest share of its time that the edge may need, under its worst conditions.
  [[nodiscard]] double limit_of(const EdgeForecast& edge) const {
    const Seconds allowed = topology_.deadline.value_or(Seconds()) * share_for_queueing * boldness_;
    const Seconds room = allowed - edge.queue() - load_.wait(period_);
    return full_utilization + std::max(0.0, room / period_);
  }

  [[nodiscard]] const std::string& best_for(const EdgeForecast& edge) const {
    const double allowed_load = limit_of(edge);
    // A codec of which too little is known would seem the best again as soon as it was dropped.
    const bool stays =
        !edge.model().knows(edge.codec()) || edge.under(edge.codec()).load() <= allowed_load;
    if (!edge.is_settled() && stays) return edge.codec();

    const auto carried = [&](const std::string& codec) {
      return Rate(std::min(1.0, allowed_load / edge.under(codec).load()));
    };
    const Rate most = carried(*std::ranges::max_element(settings_.codecs, {}, carried));
    return *std::ranges::max_element(settings_.codecs, {}, [&](const std::string& codec) {
      const EdgeModel& model = edge.model();
      if (model.is_useless(codec)) return -HUGE_VAL;
      return utility(carried(codec), accuracy_of(codec, model), most, settings_.weight) -
             (falls_short(model.detections(codec), settings_.min_accuracy) ? 1 : 0) -
             worth_of_quickness * std::log(time_of(codec, edge).value());
    });
  }

  [[nodiscard]] static double accuracy_of(const std::string& codec, const EdgeModel& model) {
    const Detections record = model.detections(codec);
    if (record.judged() == 0 && model.knows(codec)) return 1;
    return std::lerp(1 - guessed_error(codec), record.accuracy(),
                     record.judged() / (record.judged() + frames_that_a_guess_is_worth));
  }

  /// Of one batch. Behind a backlog a link with room delays nobody, but the codec's work may.
  [[nodiscard]] Seconds time_of(const std::string& codec, const EdgeForecast& edge) const {
    const EdgeForecast::Outlook outlook = edge.under(codec);
    const bool link_counts = !load_.is_behind() || outlook.link > full_utilization;
    const Seconds sending = outlook.sending / std::max(1 - outlook.link, 0.01);
    const Seconds time = outlook.coding + (link_counts ? sending : Seconds()) + microseconds(1);
    return codec == edge.codec() ? time / clearly_quicker : time;
  }

  /// A round lasts while any edge has a codec of which too little is known.
  void note_decision(Seconds now, Response& response) {
    const bool trying = std::ranges::any_of(edges_, [](const EdgeForecast& edge) {
      return !edge.model().knows(edge.codec()) && edge.model().knows_any();
    });
    const bool settled = std::ranges::any_of(edges_, &EdgeForecast::is_settled);
    const bool undecided = in_a_round_ || !chosen_;
    if (response.orders.empty() && (trying || !undecided || !settled)) return;

    Assignment codecs;
    for (const EdgeForecast& edge : edges_) codecs.push_back(edge.codec());
    if (trying && !in_a_round_) ++profilings_;
    in_a_round_ = trying;
    if (!trying) chosen_ = label(codecs);
    response.decisions.push_back(
        {now,
         "disco",
         trying ? "profile" : "choose",
         fmt::format("{} {}: {}", trying ? "trying" : "chose", label(codecs),
                     response.orders.empty() ? "no other codec would do better" : why_),
         {{"codec", label(codecs)}, {"edge_codecs", codecs}}});
  }

  Settings settings_;
  Topology topology_;
  std::vector<EdgeForecast> edges_;
  Report gathered_;
  control::SourceLoad load_;  ///< Of the spouts, in the last period.
  Seconds drained_at_;
  Seconds read_at_;
  Seconds period_ = seconds(1);
  double boldness_ = 1;  ///< The part of `share_for_queueing` that it dares to use.
  std::string why_;
  bool in_a_round_ = false;
  int profilings_ = 0;
  std::optional<std::string> chosen_;
};

}  // namespace

std::unique_ptr<Controller> make_for_open_load(const Settings& settings, const Topology& topology) {
  return std::make_unique<OpenLoadPolicy>(settings, topology);
}

}  // namespace spillway::disco
