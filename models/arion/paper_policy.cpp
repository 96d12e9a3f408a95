#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "spillway/models/arion/estimator.hpp"
#include "spillway/models/arion/handler.hpp"
#include "spillway/models/arion/journal.hpp"
#include "spillway/models/arion/policies.hpp"
#include "spillway/models/arion/predictor.hpp"

namespace spillway::arion {
namespace {

/// Joins the four modules of Fig. 1.
class PaperPolicy final : public OverloadController {
 public:
  explicit PaperPolicy(const Settings& settings)
      : OverloadController(settings.declared_rates), settings_(settings), limits_(settings_) {}

  /// The data rate management module triggers a prediction.
  RoutingOrders rates_changed(Seconds now, std::span<const StreamReport> streams) override {
    Journal journal(now, streams);
    layout_.update(streams);
    for (int server = layout_.highest_server(); server >= 0; --server) {
      if (layout_.streams_on(server).empty()) continue;
      Prediction prediction = predict(layout_.demands_on(server), settings_.store(server));
      std::string reason = prediction.reason();
      if (prediction.overloaded && settings_.confirm_by_limits &&
          use_on(server).highest() <= act_above) {
        prediction.overloaded = false;
        reason += ", but the streams need just " + use_on(server).readable_highest() + " limit";
      }
      note_if_new(prediction, reason, server, journal);
      if (prediction.overloaded) {
        handle_overload(server, reason, false, journal);
      } else {
        beyond_help_.erase(server);
      }
    }
    return std::move(journal).orders(layout_);
  }

  RoutingOrders check(Seconds now, std::span<const StreamReport> streams) override {
    Journal journal(now, streams);
    layout_.update(streams);
    const std::vector<Progress> progress = monitor_.check(streams);
    std::map<int, std::size_t> dropping;
    for (std::size_t i = 0; i < progress.size(); ++i) {
      if (progress[i].last_id_is_behind()) dropping.try_emplace(layout_.servers[i], i);
    }
    for (const auto& [server, stream] : dropping) {
      if (!dropped_before_.contains(server)) journal.note_drops(stream, progress[stream]);
      handle_overload(server, "the drop monitor saw " + streams[stream].name + " fall behind",
                      dropped_before_.contains(server), journal);
    }
    if (!progress.empty()) dropped_before_ = std::move(dropping);
    return std::move(journal).orders(layout_);
  }

 private:
  /// By `limits_`, over the streams on a server.
  [[nodiscard]] Utilization use_on(int server) const {
    const std::vector<Utilization> all = limits_.of_streams(layout_);
    std::vector<Utilization> own;
    for (const std::size_t i : layout_.streams_on(server)) own.push_back(all[i]);
    return highest_of(own);
  }

  /// Takes back each move that would fill its destination beyond what the stream has left. Returns
  /// whether there was one.
  bool undo_harmful_moves(const std::vector<int>& before) {
    const std::vector<int> wanted = std::exchange(layout_.servers, before);
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      if (wanted[i] == before[i]) continue;
      const double at_origin = limits_.of_streams(layout_)[i].highest();
      layout_.servers[i] = wanted[i];
      const double at_destination = limits_.of_streams(layout_)[i].highest();
      if (at_destination > act_above && at_destination >= at_origin) layout_.servers[i] = before[i];
    }
    return layout_.servers != wanted;
  }

  /// A ramp changes the rate every second, so only a change of verdict is worth a line.
  void note_if_new(const Prediction& prediction, const std::string& reason, int server,
                   Journal& journal) {
    const auto [known, first] = verdicts_.try_emplace(server, prediction.overloaded);
    if (!first && known->second == prediction.overloaded) return;
    known->second = prediction.overloaded;
    journal.note_server("predict", layout_, server,
                        fmt::format("{} is predicted: {}",
                                    prediction.overloaded ? "overload" : "no overload", reason),
                        {{"predicted_rate_per_s", prediction.predicted_rate.value()}});
  }

  void handle_overload(int server, const std::string& why, bool drops_last, Journal& journal) {
    const Layout before = layout_;
    bool overloaded = !settings_.split || stream_split(layout_, server, settings_);
    if (settings_.confirm_by_limits && !drops_last && use_on(server).ring <= act_above)
      overloaded = false;
    if (overloaded) {
      const std::vector<std::size_t> leaving = streams_to_redirect(layout_, server, settings_);
      overloaded = leaving.empty() || !resource_allocation(layout_, leaving, settings_).empty();
      if (settings_.confirm_by_limits && undo_harmful_moves(before.servers)) overloaded = true;
    }

    if (layout_.routes() != before.routes()) {
      journal.note_changes(before, layout_, why);
      monitor_.restart();
      beyond_help_.erase(server);
    }
    if (overloaded && beyond_help_.insert(server).second) {
      journal.note_server("overloaded", layout_, server,
                          "overload is still expected, with nothing left to split or redirect");
    }
  }

  Settings settings_;
  Estimator limits_;
  Layout layout_;
  DropMonitor monitor_;
  // What has been said of each server already, so that it is not said every second.
  std::map<int, bool> verdicts_;
  std::map<int, std::size_t> dropped_before_;
  std::set<int> beyond_help_;
};

}  // namespace

std::unique_ptr<OverloadController> paper_policy(const Settings& settings) {
  return std::make_unique<PaperPolicy>(settings);
}

}  // namespace spillway::arion
