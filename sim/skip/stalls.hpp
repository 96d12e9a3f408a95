#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "spillway/sim/skip/measurement.hpp"

namespace spillway {

/// Carries stalls, such as garbage collections, through `fidelity: auto`.
///
/// Where they are far apart, a window measures the calm between them, and starts again only for
/// those that are long enough to show in it. A skip then stops for the first few, and records each
/// as an *episode*, from its start until the queues are back to normal. Each later stall of about
/// that length puts one of those episodes into the skipped time.
///
/// Where they come too often for that, a window goes on until it holds enough of them.
class Stalls {
 public:
  Stalls(Engine& engine, Ledger& ledger, const SkippableParts& parts, double batch_messages)
      : engine_(engine), ledger_(ledger), parts_(parts), batch_messages_(batch_messages) {}

  /// Simulates one that falls due outside a skip. Returns whether the window, which will last at
  /// least `window_length`, must start again.
  [[nodiscard]] bool simulate(const Stall& stall, Seconds window_length);
  /// Whether one that a window should leave out has yet to wear off.
  [[nodiscard]] bool recovering();
  /// Whether one is under way that `measured` does not allow for.
  [[nodiscard]] bool interrupt(const Measurement& measured) const;
  void open_window();
  /// Notes the window's stalls in its measurement. False if they are too few to stand for the rest.
  [[nodiscard]] bool close_window(Measurement& measured);
  /// Windows have failed for some other reason, so the next may look for calm again.
  void forgive() { spoilt_windows_.clear(); }

  /// Takes one that falls due in a skip.
  void queue(Stall stall) { queued_.push_back(std::move(stall)); }
  /// Passes over as many of those as it can. Returns whether one is left that must be simulated.
  [[nodiscard]] bool pass_over(const Measurement& calm);
  /// Simulates that one. The skip must have ended.
  void begin_episode(const Measurement& calm);
  [[nodiscard]] bool in_episode() const { return recording_.has_value(); }
  /// Ends the episode if it is over. If not, returns how soon to ask again.
  [[nodiscard]] std::optional<Seconds> follow_episode();

  /// How traffic fared in a jump that holds episodes. Empty if this one holds none.
  [[nodiscard]] std::optional<Measurement> blend(const Measurement& calm, Seconds elapsed);
  /// Whether episodes have come faster than the time to put them in.
  [[nodiscard]] bool crowded() const;
  /// From now on, a window must hold stalls.
  void give_up_on_calm() { calm_will_do_ = false; }

  /// Traffic is about to change: forgets all that it has learnt.
  void forget();

 private:
  struct Active {
    StallRange range;
    LifeToken lasts;
  };
  struct Episode {
    StallRange range;
    Measurement traffic;
    int stalls = 1;
    int replays = 0;
    Seconds owed;  ///< Time that it has yet to take up in a jump.
  };
  struct Recording {
    Episode episode;
    const Measurement* calm;
    Seconds since;
    std::vector<double> counters_before;
    bool spoilt = false;
  };

  void start(const Stall& stall);
  [[nodiscard]] Seconds time_in_window(std::string_view kind) const;
  [[nodiscard]] bool replay(const Stall& stall, const Measurement& calm);
  void keep_episode();
  void end_recording();

  Engine& engine_;
  Ledger& ledger_;
  const SkippableParts& parts_;
  double batch_messages_;

  std::vector<Active> active_;
  std::vector<StallRange> in_window_;
  std::map<std::string_view, int> spoilt_windows_;  ///< In a row, by the kind of stall.
  bool calm_will_do_ = true;
  LifeToken spoiler_;
  Seconds recovered_by_;
  double pending_before_ = 0;

  std::deque<Stall> queued_;
  std::optional<Recording> recording_;
  std::deque<Episode> episodes_;  ///< Newest first.
  Seconds longest_jump_;
};

}  // namespace spillway
