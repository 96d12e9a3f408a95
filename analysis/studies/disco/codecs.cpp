// The experiments on codecs alone: Figs. 2, 3, 5 and 6.

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "spillway/analysis/studies/disco/reproduce.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/models/codec/jpeg_name.hpp"

namespace spillway::reproduce {
namespace {

using namespace report;

/// A smaller change of throughput is within the noise of these short runs.
constexpr double noticeable = 1.05;

/// Whether the larger half of the samples took zlib longer than the smaller half did.
bool larger_samples_take_longer(const codec::Profile& profile) {
  const auto& raw = profile.raw();
  const Bytes mean = codec::summarize(raw).size;
  std::array<std::vector<codec::Encoding>, 2> halves;
  for (std::size_t i = 0; i < raw.size(); ++i) {
    halves[raw[i].size > mean ? 1 : 0].push_back(profile.with("zlib")[i]);
  }
  return codec::summarize(halves[1]).compress > codec::summarize(halves[0]).compress;
}

}  // namespace

Reproduction disco_preamble() {
  return {.name = "DIsCO",
          .citation =
              "Zacheilas and Kalogeraki, \"DIsCO: Dynamic Data COmpression in Distributed Stream "
              "Processing Systems\", DAIS 2017",
          .assumptions = {
              "The paper gives no network speed, topology, batch size or operator cost. Those in "
              "scenarios/disco are assumed, and none is fitted to its results.",
              "Codec costs are measured with native libraries on stand-in payloads. The paper used "
              "Java bindings, on Dublin's cameras, news sites and tweets.",
              "Only what the paper says in words is scored, and not the values in its plots."}};
}

void jpeg_quality(const DiscoLab& lab, Reproduction& out) {
  const std::vector qualities = {10, 30, 50, 70, 90};
  const std::array<std::string, 2> networks = {"1Gbps", "100Mbps"};
  std::vector<Scenario> scenarios;
  for (const std::string& nic : networks) {
    const Scenario cctv = lab.load("cctv", {"platform.groups.storm.nic=" + nic});
    for (const int quality : qualities)
      scenarios.push_back(lab.fixed(cctv, codec::jpeg_name(quality), 3000));
  }
  const std::vector<DiscoRun> runs = lab.run("Figs. 2 and 3", scenarios);

  Chart errors{.x = {"JPEG quality"},
               .y = {"Share of frames", Unit::fraction},
               .series = {{"False positives"}, {"False negatives"}}};
  Chart speed{.x = errors.x,
              .y = {"Throughput", Unit::per_second},
              .series = {{networks[0]}, {networks[1]}}};
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const double quality = qualities[i % qualities.size()];
    speed.series[i / qualities.size()].points.push_back(
        {quality, runs[i].overall.throughput.value()});
    if (i >= qualities.size()) continue;
    errors.series[0].points.push_back({quality, runs[i].false_positives});
    errors.series[1].points.push_back({quality, runs[i].false_negatives});
  }
  out.figures.push_back(
      {"Fig. 2: JPEG quality and errors",
       "The detector's decision on each decoded frame, against its decision on the original.",
       errors});
  out.figures.push_back({"Fig. 3: JPEG quality and throughput", "Traffic monitoring.", speed});

  const Performance& low = runs.front().overall;
  const Performance& high = runs[qualities.size() - 1].overall;
  const auto rising = [](const DiscoRun& run) { return run.overall.accuracy; };
  out.scorecard.push_back(
      {.claim = "Lower JPEG quality gives more errors",
       .paper = "False positives and negatives rise as quality falls (Fig. 2)",
       .simulated = fmt::format("{} of frames are misjudged at quality 10, and {} at 90",
                                percent(1 - low.accuracy), percent(1 - high.accuracy)),
       .verdict = verdict_if(
           std::ranges::is_sorted(std::span(runs).first(qualities.size()), {}, rising))});

  const double fast_gain = low.throughput / high.throughput;
  const double slow_gain =
      runs[qualities.size()].overall.throughput / runs.back().overall.throughput;
  Claim claim{.claim = "Lower JPEG quality gives more throughput",
              .paper = "Smaller frames raise throughput (Fig. 3)",
              .simulated = fmt::format("Quality 10 gives {:.2f} times the throughput of 90 at 1 "
                                       "Gbps, and {:.2f} times at 100 Mbps",
                                       fast_gain, slow_gain),
              .verdict = verdict_if(fast_gain > noticeable)};
  if (fast_gain <= noticeable && slow_gain > noticeable) claim.verdict = Verdict::under_conditions;
  claim.reason = fmt::format("At quality 90 the limit is {} at 1 Gbps, and {} at 100 Mbps.",
                             runs[qualities.size() - 1].bottleneck, runs.back().bottleneck);
  out.scorecard.push_back(claim);
}

void codec_threads(const DiscoLab& lab, Reproduction& out) {
  const std::vector threads = {1, 2, 4, 8, 16};
  const std::vector<std::pair<std::string, std::string>> applications = {
      {"cctv", "jpeg-10"}, {"crawl", "zlib"}, {"first-story", "zlib"}};
  std::vector<Scenario> scenarios;
  for (const auto& [name, codec] : applications) {
    // A batch holds a tuple for each of the most threads.
    Scenario scenario = lab.load(name, {"storm.batch.size=16", "storm.max_spout_pending=336"});
    for (const int count : threads) {
      scenario.storm->codec_threads = count;
      scenarios.push_back(lab.fixed(scenario, codec, 6000));
    }
  }
  const std::vector<DiscoRun> runs = lab.run("Fig. 5", scenarios);

  Chart chart{.x = {"Codec threads"}, .y = {"Speed-up over one thread"}, .x_marks = {{"cores", 8}}};
  std::vector<std::string> gains;
  std::vector<std::string> misses;
  std::vector<std::string> overshoots;
  for (std::size_t app = 0; app < applications.size(); ++app) {
    const auto& [name, codec] = applications[app];
    Series& series = chart.series.emplace_back(Series{fmt::format("{}, {}", name, codec)});
    const auto own = std::span(runs).subspan(app * threads.size(), threads.size());
    for (std::size_t i = 0; i < threads.size(); ++i) {
      series.points.push_back({.x = 1.0 * threads[i],
                               .y = own[i].overall.throughput / own[0].overall.throughput,
                               .note = readable(own[i].overall.throughput)});
    }
    const double at_four = series.points[2].y;
    const double at_cores = series.points[3].y;
    const double beyond = series.points[4].y;
    gains.push_back(fmt::format("{} {:.2f}, {:.2f}, {:.2f}", name, at_four, at_cores, beyond));
    if (at_cores <= at_four * noticeable) {
      misses.push_back(fmt::format("{} by {}", name, own[3].bottleneck));
    } else if (beyond > at_cores * noticeable) {
      overshoots.push_back(name);
    }
  }
  out.figures.push_back({"Fig. 5: parallel compression", "Mini-batches of 16 tuples.", chart});

  Claim claim{
      .claim = "Throughput rises with codec threads, up to the cores",
      .paper = "In all three applications, on 8 cores (Fig. 5)",
      .simulated = fmt::format("With 4, 8 and 16 threads against 1: {}", fmt::join(gains, "; ")),
      .verdict = verdict_if(misses.size() < applications.size()),
      .basis = Basis::implied};
  std::vector<std::string> reasons;
  if (!misses.empty())
    reasons.push_back(fmt::format("These meet another limit sooner: {}.", fmt::join(misses, ", ")));
  if (const std::string names = joined(overshoots, ", "); !names.empty())
    reasons.push_back("Unlike the paper's, " + names + " gains beyond the cores too.");
  claim.reason = joined(reasons, " ");
  if (claim.verdict == Verdict::reproduced && !reasons.empty())
    claim.verdict = Verdict::under_conditions;
  out.scorecard.push_back(claim);
}

void data_size(const DiscoLab& lab, Reproduction& out) {
  const std::vector megabytes = {1, 2, 4, 8, 16};
  Scenario crawl = lab.load("crawl");
  const Payload pages = crawl.storm->spouts.front().output.payload;
  std::vector<Scenario> scenarios;
  for (const int size : megabytes) {
    crawl.storm->spouts.front().output.payload =
        std::make_shared<codec::Profile>(codec::scaled_like(*pages, Bytes(size * 1e6)));
    scenarios.push_back(lab.fixed(crawl, "zlib", 300));
  }
  const std::vector<DiscoRun> runs = lab.run("Fig. 6", scenarios);

  Series series{"zlib, 4 threads"};
  for (std::size_t i = 0; i < runs.size(); ++i)
    series.points.push_back({megabytes[i] * 1e6, runs[i].codec_time.value()});
  out.figures.push_back(
      {"Fig. 6: data size and codec time",
       "To compress and decompress a mini-batch of four pages, scaled to each size.",
       Chart{.x = {"Tuple size", Unit::bytes}, .y = {"Time", Unit::seconds}, .series = {series}}});
  const Payload messages = lab.load("first-story").payloads.begin()->second;
  out.scorecard.push_back(
      {.claim = "Codec time grows with size",
       .paper = "It grows, but stays under 6 s beyond 8 MB with Zip on 4 threads (Fig. 6)",
       .simulated = fmt::format("{} at 1 MB, and {} at 16 MB", readable(runs.front().codec_time),
                                readable(runs.back().codec_time)),
       .verdict =
           verdict_if(larger_samples_take_longer(*pages) && larger_samples_take_longer(*messages) &&
                      runs.back().codec_time < seconds(6)),
       .basis = Basis::implied,
       .reason = "These times are extrapolated in proportion to size. Growth itself is judged on "
                 "the measured pages and messages."});
}

}  // namespace spillway::reproduce
