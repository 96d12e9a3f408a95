#include "spillway/analysis/arena/situation.hpp"

#include <array>
#include <string_view>

#include <fmt/format.h>

#include "spillway/models/core/random.hpp"

// Every range here is assumed. The three stages are sized from how busy each is to be at the peak
// load, so a situation's bottleneck is known by construction, and hidden from the controller.

namespace spillway::arena {
namespace {

enum class Shift { bursts, cycle, payloads, links, hot_keys, faults };
constexpr auto kind_names = std::to_array<std::string_view>(
    {"bursts", "daily cycle", "changing payloads", "flapping links", "hot keys", "faults"});

enum Stage : std::size_t { network, bolt, store };
constexpr auto stage_names = std::to_array<std::string_view>({"network", "bolt", "store"});

constexpr int length_s = 180;
constexpr int executors_deployed = 16;
constexpr int most_executors = 48;
constexpr int writers = 2;
constexpr int substreams_when_split = 4;
/// Rows of 40 kB a second that one client sends, at the 214 ns a byte of `arion-testbed`.
constexpr double rows_of_a_writer = 117;

struct Feed {
  std::string_view spout;
  std::string_view payload;
  /// The messages a second that take 1 Gbps at the profile's mean size, when an eighth of them stay
  /// on the spout's host.
  double fills_a_link;
};
constexpr Feed pages{"crawl", "page", 251};
constexpr Feed frames{"camera", "frame", 107};

constexpr std::string_view scenario_form = R"(# A situation of `spillway arena`: {kind}.
version: 1
name: situation-{seed}
seed: {seed}
duration: {length}s
fidelity: exact
platform: storm8-cassandra6
payloads:
  page: {{profile: web-pages}}
  frame: {{profile: cctv}}
  row: {{size: 40kB}}
storm:
  version: "0.10"
  hosts: storm
  max_spout_pending: 100
  message_timeout: 10s
  codec_threads: 2
  spouts:
{spouts}  bolts:
    work:
      parallelism: {executors}
      tasks: {tasks}
      inputs: [{inputs}]
      cost: {{lognormal: {{mean: {cost:.1f}ms, cv: 0.3}}}}
      selectivity: {rows:.3f}
      payload: row
      keys: distinct
    store: {{parallelism: {writers}, inputs: [{{from: work}}], cost: 5us, writes: cassandra}}
cassandra: {{version: "2.1", hosts: cassandra, costs: arion-testbed, consistency: {consistency}}}
controllers:
  deadline: 2s
  spares: clients
  disco: {{policy: fixed, codecs: [{codecs}]}}
  arion: {{policy: fixed, spares: spare}}
events: [{events}]
)";

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : random_(seed, "arena") {}

  double between(double low, double high) { return low + (high - low) * random_.fraction(); }
  int whole(int low, int high) { return low + static_cast<int>(random_.below(high - low + 1)); }
  bool heads() { return whole(0, 1) == 1; }

 private:
  RandomStream random_;
};

std::string rate_of(Shift shift, double peak, Dice& dice) {
  const double low = peak * dice.between(0.1, 0.4);
  if (shift == Shift::bursts) {
    const int every = dice.whole(20, 45);
    return fmt::format("{{bursts: {{base: {:.1f}/s, peak: {:.1f}/s, every: {}s, for: {}s}}}}", low,
                       peak, every, dice.whole(5, 15));
  }
  if (shift != Shift::cycle) return fmt::format("{:.1f}/s", peak);
  return fmt::format("{{cycle: {{low: {:.1f}/s, high: {:.1f}/s, period: {}s}}}}", low, peak,
                     dice.whole(90, length_s));
}

/// One spout for each of `feeds`. The second takes over from the first.
std::string spouts_of(Shift shift, const std::vector<Feed>& feeds, double peak, Dice& dice) {
  std::vector<std::string> rates{rate_of(shift, peak, dice)};
  if (feeds.size() > 1) {
    const int change = dice.whole(length_s / 3, 2 * length_s / 3);
    const auto step = [&](double before, double after) {
      return fmt::format("[{{at: 0s, rate: {:.1f}/s}}, {{at: {}s, rate: {:.1f}/s}}]", before,
                         change, after);
    };
    rates = {step(peak, 0), step(0, peak)};
  }
  const std::string keys =
      shift == Shift::hot_keys
          ? fmt::format("{{zipf: {{count: 10000, exponent: {:.2f}}}}}", dice.between(0.6, 0.9))
          : "distinct";
  std::string lines;
  for (std::size_t i = 0; i < feeds.size(); ++i) {
    lines += fmt::format("    {}: {{payload: {}, buffer: 5s, keys: {}, rate: {}}}\n",
                         feeds[i].spout, feeds[i].payload, keys, rates[i]);
  }
  return lines;
}

std::vector<std::string> flaps(Dice& dice) {
  std::vector<std::string> events;
  for (int at = dice.whole(10, 30); at < length_s;) {
    const int lasting = dice.whole(10, 30);
    events.push_back(fmt::format("{{at: {}s, for: {}s, hosts: storm, nic: {}Mbps}}", at, lasting,
                                 dice.whole(100, 400)));
    at += lasting + dice.whole(10, 40);
  }
  return events;
}

std::string fault(Dice& dice) {
  const auto strikes = std::to_array<std::string>(
      {fmt::format("hosts: storm-{}, down: true", dice.whole(1, 7)),
       fmt::format("hosts: cassandra-{}, down: true", dice.whole(1, 5)),
       fmt::format("hosts: storm, speed: {:.2f}", dice.between(0.4, 0.7))});
  const int at = dice.whole(30, 70);
  const int lasting = dice.whole(30, 70);
  return fmt::format("{{at: {}s, for: {}s, {}}}", at, lasting, strikes.at(dice.whole(0, 2)));
}

std::vector<std::string> codecs_for(const std::vector<Feed>& feeds) {
  if (feeds.size() > 1) return {"none", "lz4", "zstd", "jpeg-70"};
  if (feeds.front().payload == pages.payload) return {"none", "lz4", "zstd"};
  return {"none", "jpeg-30", "jpeg-70", "jpeg-90"};
}

std::vector<FixedSetting> fixed_settings_with(const std::vector<std::string>& codecs) {
  const Route split{.substreams = substreams_when_split};
  const Route moved{.server = 1, .substreams = substreams_when_split};
  const std::vector<std::pair<std::string, std::vector<control::RouteOrder>>> routings{
      {"unsplit", {}},
      {"split", {{"store[0]", split}, {"store[1]", split}}},
      {"split, one spare server", {{"store[0]", split}, {"store[1]", moved}}}};
  std::vector<FixedSetting> settings;
  for (const auto& [routing, routes] : routings) {
    for (const int executors : {executors_deployed, most_executors}) {
      for (const std::string& codec : codecs) {
        FixedSetting& setting = settings.emplace_back();
        setting.name = fmt::format("{}, {} executors, {}", codec, executors, routing);
        setting.orders.codecs.push_back({.choice = {.codec = codec}});
        setting.orders.routes = routes;
        setting.orders.scale.push_back({"work", executors});
        const bool same_codec = codec == codecs.front();
        const bool same_size = executors == executors_deployed;
        if (same_size && routes.empty()) setting.within_reach_of.emplace_back("disco");
        if (same_size && same_codec) setting.within_reach_of.emplace_back("arion");
        if (same_codec && routes.empty()) setting.within_reach_of.emplace_back("scaler");
      }
    }
  }
  return settings;
}

}  // namespace

Situation::Situation(std::uint64_t its_seed)
    : seed(its_seed),
      kind(kind_names.at(seed / 2 % kind_names.size())),
      saturated(seed % 2 == 0),
      shifts(kind != "hot keys") {
  const std::uint64_t turn = seed / 2;
  const auto shift = static_cast<Shift>(turn % kind_names.size());
  Dice dice(seed);
  std::array<double, stage_names.size()> busy{};
  for (double& share : busy) share = dice.between(0.35, 0.6);
  // The stages take turns, and each round of the kinds starts with another.
  const auto busiest = static_cast<Stage>((turn + turn / kind_names.size()) % stage_names.size());
  busy.at(busiest) = saturated ? dice.between(1.2, 1.8) : dice.between(0.65, 0.85);
  stage = stage_names.at(busiest);

  std::vector<Feed> feeds{pages, frames};
  if (dice.heads()) std::swap(feeds[0], feeds[1]);
  if (shift != Shift::payloads) feeds.pop_back();
  const double peak = busy[network] * (feeds.size() > 1 ? frames : feeds.front()).fills_a_link;
  std::vector<std::string> inputs;
  for (const Feed& feed : feeds) {
    inputs.push_back(fmt::format("{{from: {}, grouping: {}}}", feed.spout,
                                 shift == Shift::hot_keys ? "fields" : "shuffle"));
  }
  const std::string spouts = spouts_of(shift, feeds, peak, dice);
  std::vector<std::string> events;
  if (shift == Shift::links) events = flaps(dice);
  if (shift == Shift::faults) events = {fault(dice)};
  const std::vector<std::string> codecs = codecs_for(feeds);

  using fmt::arg;
  yaml = fmt::format(fmt::runtime(scenario_form), arg("kind", kind), arg("seed", seed),
                     arg("length", length_s), arg("spouts", spouts),
                     arg("executors", executors_deployed), arg("tasks", most_executors),
                     arg("inputs", fmt::to_string(fmt::join(inputs, ", "))),
                     arg("cost", 1000 * busy[bolt] * executors_deployed / peak),
                     arg("rows", busy[store] * writers * rows_of_a_writer / peak),
                     arg("writers", writers), arg("consistency", dice.heads() ? "ONE" : "QUORUM"),
                     arg("codecs", fmt::to_string(fmt::join(codecs, ", "))),
                     arg("events", fmt::to_string(fmt::join(events, ",\n  "))));
  fixed_settings = fixed_settings_with(codecs);
}

}  // namespace spillway::arena
