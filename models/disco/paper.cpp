#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "spillway/models/disco/built_in.hpp"
#include "spillway/models/disco/trigger.hpp"
#include "spillway/models/disco/utility.hpp"

namespace spillway::disco {
namespace {

using namespace compression;

/// DIsCO as published (§3.1): it tries each codec for one report, keeps the one of highest utility,
/// and starts over when Algorithm 1 fires.
class PaperPolicy final : public Controller {
 public:
  explicit PaperPolicy(Settings settings) : settings_(std::move(settings)) {}

  Response start() override { return begin_round({.reason = "the topology has started"}); }

  Response on_report(const Report& report) override {
    if (trigger_) return watch(report);
    round_.push_back(report);
    return round_.size() < settings_.codecs.size() ? try_next_codec() : choose(report.time);
  }

  [[nodiscard]] int profilings() const override { return profilings_; }
  [[nodiscard]] std::optional<std::string> chosen() const override { return winner_; }

 private:
  [[nodiscard]] Response begin_round(Decision why) {
    ++profilings_;
    trigger_.reset();
    round_.clear();
    why.controller = "disco";
    why.action = "profile";
    why.inputs.emplace_back("codecs", settings_.codecs);
    Response response = try_next_codec();
    response.decisions.push_back(std::move(why));
    return response;
  }

  [[nodiscard]] Response try_next_codec() const {
    return {.orders = {{.choice = {.codec = settings_.codecs[round_.size()]}}}};
  }

  [[nodiscard]] Response choose(Seconds now) {
    best_ = std::ranges::max(round_, {}, &Report::throughput).throughput();
    std::vector<double> throughputs;
    std::vector<double> accuracies;
    std::vector<double> utilities;
    for (const Report& report : round_) {
      throughputs.push_back(report.throughput().value());
      accuracies.push_back(report.total.detections.accuracy());
      utilities.push_back(score(report).utility);
    }
    // The first listed wins a tie, though rounding may part utilities that are equal.
    const double highest = std::ranges::max(utilities) - 1e-9;
    const auto place = static_cast<std::size_t>(
        std::ranges::find_if(utilities, [&](double each) { return each >= highest; }) -
        utilities.begin());
    winner_ = settings_.codecs[place];
    trigger_.emplace(settings_.theta, settings_.reports, score(round_[place]));
    return {.orders = {{.choice = {.codec = *winner_}}},
            .decisions = {
                {.time = now,
                 .controller = "disco",
                 .action = "choose",
                 .reason = fmt::format("{} has the highest utility, {:.3f}, at {}", *winner_,
                                       utilities[place], readable(round_[place].throughput())),
                 .inputs = {{"codec", *winner_},
                            {"codecs", settings_.codecs},
                            {"throughput_per_s", throughputs},
                            {"accuracy", accuracies},
                            {"utility", utilities}}}}};
  }

  [[nodiscard]] Response watch(const Report& report) {
    if (!trigger_->add(score(report))) return {};
    std::vector<double> times;
    std::vector<double> utilities;
    for (const Score& each : trigger_->last_set()) {
      times.push_back(each.time.value());
      utilities.push_back(each.utility);
    }
    return begin_round(
        {.time = report.time,
         .reason = fmt::format("utility under {} fell in every report of a set, to {:.3f}",
                               *winner_, utilities.back()),
         .inputs = {{"times_s", times}, {"utility", utilities}, {"theta", settings_.theta}}});
  }

  [[nodiscard]] Score score(const Report& report) const {
    return {.time = report.time,
            .utility = utility(report.throughput(), report.total.detections.accuracy(), best_,
                               settings_.weight)};
  }

  Settings settings_;
  std::vector<Report> round_;       ///< One for each codec tried so far.
  Rate best_;                       ///< Of the last finished round.
  std::optional<Trigger> trigger_;  ///< Absent during a round.
  std::optional<std::string> winner_;
  int profilings_ = 0;
};

}  // namespace

std::unique_ptr<Controller> make_paper(const Settings& settings, const Topology& /*topology*/) {
  return std::make_unique<PaperPolicy>(settings);
}

}  // namespace spillway::disco
