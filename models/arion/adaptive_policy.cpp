#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include <fmt/core.h>

#include "spillway/models/arion/estimator.hpp"
#include "spillway/models/arion/journal.hpp"
#include "spillway/models/arion/policies.hpp"
#include "spillway/models/arion/yields.hpp"

namespace spillway::arion {
namespace {

// Shares of a limit. The gaps from `act_above` down keep a load near one from flapping.
constexpr double plan_for = 0.90;
constexpr double give_back_below = 0.85;

/// Streams may wait for this share of the deadline. The rest is for their way to the store.
constexpr double share_for_waiting = 0.75;

constexpr int most_substreams = 16;
/// One bad second is a pause or a crash, and says nothing about capacity.
constexpr int bad_checks_to_believe = 2;
// In reviews, of which there is one for each `release_after`.
constexpr int reviews_to_regret = 4;
constexpr int reviews_to_forget = 10;
constexpr int most_backoff = 16;

/// How badly the servers are overfilled. It is squared, so that sharing an excess counts as better.
double excess(const std::vector<double>& shares) {
  double sum = 0;
  for (const double share : shares) sum += std::pow(std::max(0.0, share - plan_for), 2);
  return sum;
}

/// The fewest clients that stay within `fill`. More than the row can take would be of no use.
int substreams_for(const Demand& demand, const Utilization& used, double fill) {
  const double clients = used.stream * demand.substreams;
  const double needed = std::ceil(clients / std::max(1.0, used.partition) / fill);
  return static_cast<int>(std::clamp<double>(needed, 1, most_substreams));
}

class AdaptivePolicy final : public OverloadController {
 public:
  explicit AdaptivePolicy(const Settings& settings)
      : OverloadController(settings.declared_rates), settings_(settings), estimator_(settings_) {}

  RoutingOrders rates_changed(Seconds now, std::span<const StreamReport> streams) override {
    Journal journal(now, streams);
    take_in(streams);
    grow(now, journal);
    return std::move(journal).orders(layout_);
  }

  RoutingOrders check(Seconds now, std::span<const StreamReport> streams) override {
    Journal journal(now, streams);
    take_in(streams);
    const bool resized = follow_ring(journal);
    if (learn_from_drops(now, streams, journal) || resized || put_off_) grow(now, journal);
    if (now - reviewed_at_ >= review_period()) review(now, journal);
    return std::move(journal).orders(layout_);
  }

  void on_period(const control::Observation& seen) override {
    period_ = seen.measured_at - std::exchange(read_at_, seen.measured_at);
    yields_.add(seen, sources_);
    sources_ = control::SourceLoad(seen.sources);
    nodes_read_ =
        static_cast<int>(std::ranges::count_if(seen.hosts, &control::HostReading::cassandra));
  }

 private:
  [[nodiscard]] Seconds review_period() const { return settings_.release_after * backoff_; }

  /// With a deadline, the time that streams may wait is kept for starting a server. So clients,
  /// which cost nothing, are left room for the load to double.
  [[nodiscard]] double client_share() const { return settings_.deadline ? 0.5 : 1; }

  void take_in(std::span<const StreamReport> streams) {
    layout_.update(streams);
    peaks_.resize(streams.size());
    bad_checks_.resize(streams.size());
    wait_ = sources_.wait(period_);
    for (std::size_t i = 0; i < streams.size(); ++i) {
      const StreamReport& stream = streams[i];
      Rate& rate = layout_.demands[i].rate;
      const double lag =
          static_cast<double>(stream.last_due) - static_cast<double>(stream.last_stored);
      if (const std::optional<Rate> lasting = yields_.lasting_rate(i)) {
        // A stream that is behind holds back its sources, so its own count is too low.
        rate = lag > usual_lag(stream) ? *lasting : std::min(rate, *lasting);
      }
      peaks_[i] = std::max(peaks_[i], rate);
      if (stream.rate > Rate()) wait_ = std::max(wait_, sources_.wait(period_) + lag / stream.rate);
    }
  }

  /// Returns whether nodes have joined or left.
  bool follow_ring(Journal& journal) {
    const int before = std::exchange(nodes_, nodes_read_);
    if (before == 0 || nodes_ == 0 || before == nodes_) return false;
    estimator_.resize_home(before, nodes_);
    journal.note("resize",
                 fmt::format("The home ring has gone from {} nodes to {}.", before, nodes_),
                 {{"nodes", static_cast<double>(nodes_)}});
    return true;
  }

  /// Whether a store that needs this `share` of its limit could do without help for one more
  /// period. A peak that passes meanwhile then costs no server.
  [[nodiscard]] bool can_wait(double share) const {
    return settings_.deadline && sources_.lost == 0 &&
           wait_ + (settings_.startup + period_) * (share - 1) <
               *settings_.deadline * share_for_waiting;
  }

  bool learn_from_drops(Seconds now, std::span<const StreamReport> streams, Journal& journal) {
    std::vector<Progress> progress = monitor_.check(streams);
    if (progress.empty()) std::ranges::fill(bad_checks_, 0);
    bool learnt = false;
    for (std::size_t i = 0; i < progress.size(); ++i) {
      const bool bad = progress[i].has_holes() || progress[i].last_id_is_behind();
      bad_checks_[i] = bad ? bad_checks_[i] + 1 : 0;
      if (bad_checks_[i] < bad_checks_to_believe) continue;
      if (bad_checks_[i] == bad_checks_to_believe) journal.note_drops(i, progress[i]);
      learnt = estimator_.learn(layout_, i, streams[i], progress) || learnt;
      dropped_at_ = now;
    }
    return learnt;
  }

  void grow(Seconds now, Journal& journal) {
    const std::vector<Route> before = layout_.routes();
    const double share = std::ranges::max(estimator_.of_servers(layout_));
    put_off_ = share > act_above && can_wait(share);
    if (share > act_above && !put_off_) repack(journal);
    if (settings_.split) split(journal);
    if (!put_off_) note_verdict(journal);
    if (layout_.routes() == before) return;

    // Needing again what was just given back means that the load comes in bursts.
    const bool regret = gave_back_at_ && now - *gave_back_at_ < review_period() * reviews_to_regret;
    if (gave_back_at_) backoff_ = regret ? std::min(2 * backoff_, most_backoff) : 1;
    gave_back_at_.reset();
  }

  void repack(Journal& journal) {
    Packing packing = estimator_.pack(layout_, plan_for);
    if (!packing.fits) packing = estimator_.pack(layout_, 1);

    Layout packed = layout_;
    packed.servers = packing.servers;
    const std::vector<double> shares = estimator_.of_servers(layout_);
    if (excess(shares) - excess(estimator_.of_servers(packed)) < 1e-3) return;
    note_packing(packing, journal);
    adopt(std::move(packed), journal,
          estimator_.any_stranded(layout_) ? "an additional server has stopped storing"
                                           : fmt::format("a store would be at {:.0f}% of its limit",
                                                         100 * std::ranges::max(shares)));
  }

  void split(Journal& journal) {
    const std::vector<Utilization> uses = estimator_.of_streams(layout_);
    for (std::size_t i = 0; i < uses.size(); ++i) {
      const double used = uses[i].stream;
      const int needed = substreams_for(layout_.demands[i], uses[i], plan_for * client_share());
      if (used <= act_above * client_share() || needed <= layout_.demands[i].substreams) continue;
      Layout next = layout_;
      next.demands[i].substreams = needed;
      adopt(std::move(next), journal,
            fmt::format("a client would be at {:.0f}% of its limit", 100 * used));
    }
  }

  /// Gives back what the highest rates since the last review would not have needed.
  void review(Seconds now, Journal& journal) {
    if (now - dropped_at_ >= review_period() * reviews_to_forget) estimator_.forget_stores();

    Layout lean = layout_;
    for (std::size_t i = 0; i < peaks_.size(); ++i) {
      lean.demands[i].rate = std::exchange(peaks_[i], layout_.demands[i].rate);
    }
    // With a deadline, a store may be so overfull that its queue would take a review to reach it.
    const double fill = settings_.deadline
                            ? 1 + *settings_.deadline * share_for_waiting / review_period()
                            : give_back_below;
    const Packing packing = estimator_.pack(lean, fill);
    if (packing.fits && packing.used < std::ssize(layout_.additional_servers())) {
      lean.servers = packing.servers;
      note_packing(packing, journal);
    }
    const std::vector<Utilization> uses = estimator_.of_streams(lean);
    for (std::size_t i = 0; i < peaks_.size(); ++i) {
      Demand& demand = lean.demands[i];
      demand.substreams = std::min(
          demand.substreams, substreams_for(demand, uses[i], give_back_below * client_share()));
      demand.rate = layout_.demands[i].rate;
    }
    if (lean.routes() != layout_.routes()) {
      adopt(std::move(lean), journal, "load has stayed low for " + readable(now - reviewed_at_));
      gave_back_at_ = now;
    }
    reviewed_at_ = now;
  }

  void adopt(Layout next, Journal& journal, const std::string& why) {
    journal.note_changes(layout_, next, why);
    layout_ = std::move(next);
    monitor_.restart();
  }

  static void note_packing(const Packing& packing, Journal& journal) {
    journal.note("pack",
                 fmt::format("Additional servers needed: {}. No packing needs fewer than {}.",
                             packing.used, packing.lower_bound),
                 {{"servers", static_cast<double>(packing.used)},
                  {"lower_bound", static_cast<double>(packing.lower_bound)}});
  }

  /// Says whether the routes now in force hold the load, whenever the answer changes.
  void note_verdict(Journal& journal) {
    const Utilization used = highest_of(estimator_.of_streams(layout_));
    const bool overloaded = used.highest() > overloaded_above;
    if (std::exchange(overloaded_, overloaded) == overloaded) return;
    journal.note(overloaded ? "overloaded" : "predict",
                 fmt::format("{} The highest use of a limit is {}.",
                             overloaded ? "Overload is expected, and nothing is left to lift it."
                                        : "No overload is predicted.",
                             used.readable_highest()),
                 {{"stream_utilization", used.stream},
                  {"partition_utilization", used.partition},
                  {"ring_utilization", used.ring}});
  }

  Settings settings_;
  Estimator estimator_;
  Layout layout_;
  DropMonitor monitor_;
  std::vector<int> bad_checks_;  ///< In a row, for each stream.
  std::vector<Rate> peaks_;      ///< Since the last review.
  Seconds reviewed_at_;
  Seconds dropped_at_;
  std::optional<Seconds> gave_back_at_;
  int backoff_ = 1;
  std::optional<bool> overloaded_;

  control::SourceLoad sources_;
  Yields yields_;
  Seconds read_at_;
  Seconds period_;
  Seconds wait_;          ///< Of the stream that is furthest behind.
  bool put_off_ = false;  ///< A store is full, but its streams can wait.
  int nodes_ = 0;         ///< Of the home ring. Zero if its hosts are not read.
  int nodes_read_ = 0;
};

}  // namespace

std::unique_ptr<OverloadController> adaptive_policy(const Settings& settings) {
  return std::make_unique<AdaptivePolicy>(settings);
}

}  // namespace spillway::arion
