#pragma once

#include <chrono>
#include <string>

namespace spillway {

/// One line on stderr, drawn only if that is a terminal, and wiped at the end.
class ProgressBar {
 public:
  /// With `logs`, a stderr that is no terminal gets a line now and then.
  ProgressBar(std::string label, std::size_t total, bool logs = false);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(std::size_t done, std::size_t failed = 0);

 private:
  using Clock = std::chrono::steady_clock;

  std::string label_;
  std::size_t total_;
  bool visible_;
  bool logs_;
  Clock::time_point started_ = Clock::now();
  Clock::time_point drawn_;
};

/// Makes room for a line of text on stderr. A bar that is in use is drawn again below it.
void wipe_progress_bar();

}  // namespace spillway
