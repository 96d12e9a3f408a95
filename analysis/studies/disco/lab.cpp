#include "spillway/analysis/studies/disco/lab.hpp"

#include <algorithm>

#include "spillway/analysis/runner/simulations.hpp"
#include "spillway/models/disco/policies.hpp"
#include "spillway/models/disco/utility.hpp"
#include "spillway/sim/run/simulate.hpp"
#include "spillway/sim/scenario/load.hpp"
#include "spillway/sim/scenario/shipped.hpp"

namespace spillway::reproduce {
namespace {

/// What a run's process hands back.
struct Recording {
  RunResult result;
  std::vector<Seconds> report_ends;
  std::vector<Rate> throughputs;
  std::vector<Seconds> codec_times;
};

void declare(Fields& fields, Recording& recording) {
  fields.add("result", recording.result, "The run's result.");
  fields.add("report_ends_s", recording.report_ends, "Under `policy: fixed`, the monitor's.");
  fields.add("throughputs_per_s", recording.throughputs, "Of each report.");
  fields.add("codec_times_s", recording.codec_times, "To compress and decompress a batch.");
}

/// Like `fixed`, but it keeps the reports.
class Recorder : public compression::Controller {
 public:
  explicit Recorder(Recording& kept) : kept_(kept) {}

  compression::Response start() override { return {}; }
  compression::Response on_report(const compression::Report& report) override {
    const auto& total = report.total;
    kept_.report_ends.push_back(report.time);
    kept_.throughputs.push_back(report.throughput());
    kept_.codec_times.push_back((total.compress + total.decompress) / total.batches);
    return {};
  }

 private:
  Recording& kept_;
};

/// For a child process.
Recording simulate_and_record(Scenario scenario) {
  Recording recording;
  if (scenario.disco->policy == "fixed") {
    scenario.disco->policy = "fixed, recorded";
    disco::add_policy(scenario.disco->policy,
                      [&](const auto& /*settings*/, const auto& /*topology*/) {
                        return std::make_unique<Recorder>(recording);
                      });
  }
  recording.result = simulate_in_this_process(scenario);
  return recording;
}

DiscoRun unpack(const Recording& recording) {
  const auto& [summary, timeline, decisions, details] = recording.result;
  const DiscoResults& disco = *summary.disco;
  DiscoRun run{.overall = {summary.throughput, disco.accuracy},
               .bottleneck = summary.bottleneck.name,
               .profilings = disco.profilings};
  for (const Decision& decision : decisions) {
    if (decision.action != "choose") continue;
    ++run.rounds_won[std::get<std::string>(*find_named(decision.inputs, "codec"))];
  }
  const std::vector<double> ends = timeline.column("time_s");
  const std::vector<double> completed = timeline.column("completed_per_s");
  const std::vector<double> judged = timeline.column("disco_judged_per_s");
  const std::vector<double> misjudged = timeline.column("disco_misjudged_per_s");
  double all_judged = 0;
  for (std::size_t row = 0; row < ends.size(); ++row) {
    const double length = ends[row] - (row == 0 ? 0 : ends[row - 1]);
    run.intervals.push_back({seconds(ends[row]), completed[row] * length, judged[row] * length,
                             misjudged[row] * length});
    all_judged += run.intervals.back().judged;
  }
  run.false_positives = static_cast<double>(disco.false_positives) / std::max(all_judged, 1.0);
  run.false_negatives = static_cast<double>(disco.false_negatives) / std::max(all_judged, 1.0);
  for (std::size_t i = 0; i < recording.report_ends.size(); ++i) {
    run.reports.push_back({recording.report_ends[i], recording.throughputs[i].value()});
    run.codec_time += recording.codec_times[i] / static_cast<double>(recording.codec_times.size());
  }
  return run;
}

/// By the slowest of the link, the codec and the operator. It sets only how long a run lasts.
Rate rough_capacity(const Scenario& scenario) {
  const StormSpec& storm = *scenario.storm;
  const codec::Summary mean =
      codec::summarize(storm.spouts.front().output.payload->with(storm.codec));
  const BoltSpec& bolt = storm.bolts.front();
  const HostSpec& host = *scenario.platform.hosts_in(storm.hosts).front();
  const int threads = std::min({storm.codec_threads, storm.batch.size, host.cores});
  return 1 / std::max({mean.size / host.nic, mean.compress / threads + storm.costs.tuple_cpu * 2,
                       (bolt.cost.mean + mean.decompress / threads) / bolt.parallelism});
}

}  // namespace

Performance DiscoRun::between(Seconds from, Seconds until) const {
  constexpr Seconds rounding = microseconds(0.01);
  Interval sum;
  Seconds length;
  Seconds start;
  for (const Interval& each : intervals) {
    if (each.end > from + rounding && each.end <= until + rounding) {
      length += each.end - start;
      sum.completed += each.completed;
      sum.judged += each.judged;
      sum.misjudged += each.misjudged;
    }
    start = each.end;
  }
  return {length > Seconds() ? sum.completed / length : Rate(),
          sum.judged > 0 ? 1 - sum.misjudged / sum.judged : 1};
}

Scenario DiscoLab::load(const std::string& name, const std::vector<std::string>& settings) const {
  Scenario scenario =
      load_scenario(data_folder() / "scenarios/disco" / (name + ".yaml"), settings).scenario;
  scenario.seed = seed;
  return scenario;
}

Scenario DiscoLab::fixed(Scenario scenario, const std::string& codec, double tuples) const {
  scenario = with_fixed_codec(std::move(scenario), codec);
  const Rate capacity = rough_capacity(scenario);
  scenario.warmup =
      std::min(tuples, 1.0 * scenario.storm->max_spout_pending.value_or(0)) / capacity;
  scenario.duration = scenario.warmup + effort * tuples / capacity;
  scenario.storm->message_timeout = scenario.duration * 2;
  return scenario;
}

std::vector<DiscoRun> DiscoLab::run(const std::string& label,
                                    const std::vector<Scenario>& scenarios) const {
  const auto record = [&](std::size_t index) { return simulate_and_record(scenarios[index]); };
  std::vector<DiscoRun> runs;
  for (const Recording& each : run_trials(scenarios.size(), record, {.jobs = jobs, .label = label}))
    runs.push_back(unpack(each));
  return runs;
}

Scenario with_fixed_codec(Scenario scenario, const std::string& codec) {
  scenario.disco->policy = "fixed";
  scenario.storm->codec = codec;
  return scenario;
}

std::vector<double> utilities(const std::vector<Performance>& rivals, double weight) {
  const Rate best = std::ranges::max(rivals, {}, &Performance::throughput).throughput;
  std::vector<double> scores;
  for (const Performance& each : rivals) {
    scores.push_back(disco::utility(each.throughput, each.accuracy, best, weight));
  }
  return scores;
}

}  // namespace spillway::reproduce
