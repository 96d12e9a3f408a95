#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "spillway/models/disco/built_in.hpp"
#include "spillway/models/disco/change_detector.hpp"
#include "spillway/models/disco/search.hpp"

namespace spillway::disco {
namespace {

using namespace compression;

// The codecs in force are measured for the most reports, unless there is much utility to be gained.
constexpr int fewest_reports = 2;
constexpr int most_reports = 6;
constexpr double urgent_gain = 0.1;
// After so many times its usual transit, an edge has fallen silent.
constexpr double transits_to_wait = 5;

/// `adaptive` where a spout sends all that the topology takes. It goes round three stages:
///
///   measure  the codecs in force, which costs nothing;
///   race     against them only the codecs that could win, dropping each as soon as it cannot;
///   watch    for a change, up or down, that stands out from the noise.
class AdaptivePolicy final : public Controller {
 public:
  AdaptivePolicy(Settings settings, const Topology& topology)
      : settings_(std::move(settings)),
        edges_(topology.edges.begin(), topology.edges.end()),
        trial_(Assignment(edges_.size())),
        detector_(edges_.size()) {}

  Response start() override {
    // What "none" would send is known without trying it, and it can be by far the slowest.
    const std::string& first = settings_.codecs[settings_.codecs.size() > 1 ? 1 : 0];
    put_in_force(Assignment(edges_.size(), first));
    note("measure", fmt::format("the topology has started, with {}", first), {{"codec", first}});
    return std::exchange(response_, {});
  }

  Response on_report(const Report& report) override {
    now_ = report.time;
    learn_codecs(report);
    merge(gathered_, report);
    if (stage_ == Stage::race && search_->abandon(trial_.codecs())) {
      start_next_race();
    } else if (is_substantial(gathered_)) {
      const Report whole = std::exchange(gathered_, {});
      if (stage_ == Stage::measure) {
        measure(whole);
      } else if (stage_ == Stage::race) {
        race(whole);
      } else {
        watch(whole);
      }
    }
    return std::exchange(response_, {});
  }

  [[nodiscard]] int profilings() const override { return profilings_; }
  [[nodiscard]] std::optional<std::string> chosen() const override { return chosen_; }

 private:
  using Inputs = decltype(Decision::inputs);
  enum class Stage { measure, race, watch };

  void learn_codecs(const Report& report) {
    for (std::size_t edge = 0; edge < edges_.size(); ++edge) {
      // While watching, sizes and times may be from after a change that the model has yet to hear
      // of.
      const Counts& counts = report.edges[edge];
      edges_[edge].learn_codec(trial_.codecs()[edge], stage_ == Stage::watch
                                                          ? Counts{.detections = counts.detections}
                                                          : counts);
    }
  }

  void add_to_trial(const Report& report) {
    trial_.add(report);
    for (std::size_t edge = 0; edge < edges_.size(); ++edge) {
      edges_[edge].learn_link(trial_.codecs()[edge], trial_.sum().edges[edge],
                              trial_.sum().duration);
    }
  }

  void measure(const Report& report) {
    if (drop_useless_codecs(report) || std::exchange(switched_, false)) return;
    add_to_trial(report);
    if (trial_.count() < fewest_reports) return;
    search_.emplace(settings_, edges_, trial_);
    if (trial_.count() < most_reports && search_->room() < urgent_gain) return;
    start_next_race();
    if (stage_ == Stage::race) ++profilings_;
  }

  void race(const Report& report) {
    if (switched_) {
      switched_ = still_on_its_way(report);
      return;
    }
    add_to_trial(report);
    if (search_->judge(trial_) != Search::Verdict::undecided) start_next_race();
  }

  void watch(const Report& report) {
    for (std::size_t edge = 0; edge < edges_.size(); ++edge) {
      const Detections record = edges_[edge].detections(trial_.codecs()[edge]);
      if (report.edges[edge].raw == Bytes() || !falls_short(record, settings_.min_accuracy))
        continue;
      return measure_again(report,
                           fmt::format("accuracy on {} is {:.1f}%, under the floor",
                                       edges_[edge].name(), 100 * record.accuracy()),
                           {{"edge", edges_[edge].name()}, {"accuracy", record.accuracy()}});
    }
    if (std::exchange(switched_, false)) return;
    if (const auto change = detector_.add(report)) {
      const std::string edge = edges_[change->edge].name();
      measure_again(
          report,
          fmt::format("{} on {} is {:.2f} times what it was", change->signal, edge, change->factor),
          {{"edge", edge}, {"signal", std::string(change->signal)}, {"factor", change->factor}});
    }
  }

  /// Whether the challenger's batches are still queued on an edge, while other edges report.
  [[nodiscard]] bool still_on_its_way(const Report& report) const {
    const Trial& incumbent = search_->incumbent();
    for (std::size_t edge = 0; edge < edges_.size(); ++edge) {
      const Counts& before = incumbent.sum().edges[edge];
      if (trial_.codecs()[edge] == incumbent.codecs()[edge] || before.batches == 0) continue;
      const Seconds longest_wait = before.transit / before.batches * transits_to_wait;
      if (report.edges[edge].batches == 0 && now_ - switched_at_ < longest_wait) return true;
    }
    return false;
  }

  /// Moves the edges whose codec saves next to nothing to "none". Returns whether there were any.
  bool drop_useless_codecs(const Report& report) {
    Assignment codecs = trial_.codecs();
    for (std::size_t edge = 0; edge < edges_.size(); ++edge) {
      const Counts& counts = report.edges[edge];
      if (codecs[edge] == "none" || !saves_nothing(counts)) continue;
      note("measure",
           fmt::format("{} saves next to nothing on {}", codecs[edge], edges_[edge].name()),
           {{"edge", edges_[edge].name()}, {"ratio", counts.raw / counts.sent}});
      codecs[edge] = "none";
    }
    if (codecs == trial_.codecs()) return false;
    put_in_force(codecs);
    return true;
  }

  void start_next_race() {
    const std::optional<Assignment> challenger = search_->next_challenger();
    if (!challenger) return settle();
    const Trial& incumbent = search_->incumbent();
    const double gain = search_->gain_at_most(*challenger);
    note("profile",
         fmt::format("{} could add up to {:.3f} to the utility of {}, at {}", label(*challenger),
                     gain, label(incumbent.codecs()), readable(incumbent.sum().throughput())),
         {{"edge_codecs", *challenger},
          {"gain_at_most", gain},
          {"throughput_per_s", incumbent.sum().throughput().value()}});
    put_in_force(*challenger);
    stage_ = Stage::race;
  }

  /// As in "zstd on crawl → match, none on match → store".
  [[nodiscard]] std::string edge_by_edge(const Assignment& codecs) const {
    std::string words;
    for (std::size_t i = 0; i < codecs.size(); ++i)
      words += fmt::format("{}{} on {}", i > 0 ? ", " : "", codecs[i], edges_[i].name());
    return words;
  }

  void settle() {
    const Trial& winner = search_->incumbent();
    chosen_ = label(winner.codecs());
    note("choose",
         fmt::format("chose {}; no other codec could do better", edge_by_edge(winner.codecs())),
         {{"codec", *chosen_},
          {"edge_codecs", winner.codecs()},
          {"throughput_per_s", winner.sum().throughput().value()},
          {"accuracy", winner.sum().total.detections.accuracy()},
          {"utility", search_->utility_of(winner)}});
    // It learns from the reports that won, so a change during the later races is noticed too.
    detector_ = ChangeDetector(edges_.size());
    for (const Report& report : winner.reports()) std::ignore = detector_.add(report);
    put_in_force(winner.codecs());
    stage_ = Stage::watch;
  }

  /// Starts over, from the report that showed the need.
  void measure_again(const Report& report, std::string reason, Inputs inputs) {
    note("measure", std::move(reason), std::move(inputs));
    trial_ = Trial(trial_.codecs());
    for (std::size_t edge = 0; edge < edges_.size(); ++edge) {
      edges_[edge].rebase(trial_.codecs()[edge], report.edges[edge]);
    }
    stage_ = Stage::measure;
    measure(report);
  }

  void put_in_force(const Assignment& codecs) {
    switched_ = codecs != trial_.codecs();
    switched_at_ = now_;
    trial_ = Trial(codecs);
    gathered_ = {};
    for (std::size_t edge = 0; edge < codecs.size(); ++edge) {
      response_.orders.push_back({.choice = {.codec = codecs[edge]}, .edge = edge});
    }
  }

  void note(std::string action, std::string reason, Inputs inputs) {
    response_.decisions.push_back(
        {now_, "disco", std::move(action), std::move(reason), std::move(inputs)});
  }

  Settings settings_;
  std::vector<EdgeModel> edges_;
  Stage stage_ = Stage::measure;
  Trial trial_;            ///< Of the codecs in force.
  bool switched_ = false;  ///< The next report still shows the queues of the codecs before.
  Seconds switched_at_;
  std::optional<Search> search_;
  ChangeDetector detector_;

  Report gathered_;  ///< Reports that are not yet substantial.
  Response response_;
  Seconds now_;
  int profilings_ = 0;
  std::optional<std::string> chosen_;
};

}  // namespace

std::unique_ptr<Controller> make_adaptive(const Settings& settings, const Topology& topology) {
  if (!topology.spouts.empty() && std::ranges::none_of(topology.spouts, &Spout::closed_loop))
    return make_for_open_load(settings, topology);
  return std::make_unique<AdaptivePolicy>(settings, topology);
}

}  // namespace spillway::disco
