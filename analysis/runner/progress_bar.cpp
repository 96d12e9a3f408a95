#include "spillway/analysis/runner/progress_bar.hpp"

#include <cmath>
#include <cstdio>
#include <utility>

#include <fmt/core.h>
#include <unistd.h>

#include "spillway/models/core/units.hpp"

namespace spillway {
namespace {

constexpr std::size_t bar_width = 24;
constexpr std::chrono::milliseconds redraw_interval(100);
constexpr std::chrono::seconds log_interval(15);
constexpr const char* wipe_line = "\r\033[K";

}  // namespace

ProgressBar::ProgressBar(std::string label, std::size_t total, bool logs)
    : label_(std::move(label)),
      total_(total),
      visible_(total > 0 && isatty(STDERR_FILENO) != 0),
      logs_(logs && !visible_) {}

ProgressBar::~ProgressBar() {
  if (visible_) std::fputs(wipe_line, stderr);
}

void ProgressBar::show(std::size_t done, std::size_t failed) {
  // Shared, since work may be done under one brief bar after another.
  static Clock::time_point logged = started_;
  if (logs_ && Clock::now() - logged > log_interval) {
    logged = Clock::now();
    fmt::print(stderr, "{}: {} of {} done\n", label_, done, total_);
  }
  if (!visible_ || Clock::now() - drawn_ < redraw_interval) return;
  drawn_ = Clock::now();

  std::string line =
      fmt::format("{}{} [{:<{}}] {}/{}", wipe_line, label_,
                  std::string(bar_width * done / total_, '#'), bar_width, done, total_);
  if (failed > 0) line += fmt::format(", {} failed", failed);
  if (done > 0) {
    const double spent = std::chrono::duration<double>(drawn_ - started_).count();
    const double left = spent * static_cast<double>(total_ - done) / static_cast<double>(done);
    line += fmt::format(", about {} left", readable(Seconds(std::ceil(left))));
  }
  std::fputs(line.c_str(), stderr);
}

void wipe_progress_bar() {
  if (isatty(STDERR_FILENO) != 0) std::fputs(wipe_line, stderr);
}

}  // namespace spillway
