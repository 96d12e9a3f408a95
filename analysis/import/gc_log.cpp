#include <algorithm>

#include "spillway/analysis/import/node_report.hpp"
#include "spillway/analysis/import/printed.hpp"
#include "spillway/io/text/text.hpp"

namespace spillway {
namespace {

/// The number that ends just before `suffix`, at its first place in the line.
std::optional<double> number_before(std::string_view line, std::string_view suffix) {
  const std::size_t end = line.find(suffix);
  if (end == std::string_view::npos || end == 0) return std::nullopt;
  const std::size_t start = line.find_last_not_of("0123456789.,", end - 1) + 1;
  return printed_number(line.substr(start, end - start));
}

/// The word that follows `label`, or nothing.
std::string_view word_after(std::string_view line, std::string_view label) {
  const std::size_t at = line.find(label);
  if (at == std::string_view::npos) return {};
  const std::string_view rest = line.substr(at + label.size());
  return rest.substr(0, rest.find_first_of(" )"));
}

struct LoggedPause {
  std::optional<double> at_s;
  std::optional<double> length_s;
};

void read_start(std::string_view line, NodeReport& node) {
  if (const auto heap = printed_size(word_after(line, "Heap Max Capacity: "))) node.heap = heap;
  if (const auto memory = printed_size(word_after(line, "] Memory: "))) node.memory = memory;
  if (const auto threads = printed_number(word_after(line, "] Parallel Workers: ")))
    node.gc_threads = threads;
  if (!word_after(line, "] CPUs: ").empty()) node.cores = number_before(line, " available");
}

/// As in "[2189.700s][info][gc] GC(115) Pause Young (Normal) 722M->215M(1024M) 149.816ms".
LoggedPause read_pause(std::string_view line, NodeReport& node) {
  const std::size_t sizes = line.find("->");
  if (sizes != std::string_view::npos && !node.heap)
    node.heap = printed_size(word_after(line.substr(sizes), "("));
  std::optional<double> time = number_before(line, "s]");
  if (const auto millis = number_before(line, "ms]"); millis && !time) time = *millis / 1000;
  const auto millis = number_before(line.substr(line.rfind(' ')), "ms");
  return millis ? LoggedPause{time, *millis / 1000} : LoggedPause();
}

void note_time_paused(std::vector<LoggedPause> pauses, NodeReport& node) {
  std::erase_if(pauses, [](const LoggedPause& pause) { return !pause.at_s || !pause.length_s; });
  if (pauses.size() < 3) return;
  std::vector<double> gaps;
  for (std::size_t i = 1; i < pauses.size(); ++i)
    gaps.push_back(*pauses[i].at_s - *pauses[i - 1].at_s);
  // A quiet stretch, such as that after the start, says nothing of the load.
  std::vector<double> sorted = gaps;
  std::ranges::sort(sorted);
  double time = 0;
  double paused = 0;
  for (std::size_t i = 0; i < gaps.size(); ++i) {
    if (gaps[i] < 0 || gaps[i] > 100 * sorted[sorted.size() / 2]) continue;
    time += gaps[i];
    paused += *pauses[i + 1].length_s;
  }
  if (paused > 0 && paused < time) node.gc_time_fraction = paused / time;
}

}  // namespace

bool read_gc_log(std::string_view text, const std::string& file, NodeReport& node, Draft& draft) {
  bool found = false;
  std::vector<LoggedPause> pauses;
  each_line(text, file, [&](std::string_view written, const Location& where) {
    const std::string_view line = trimmed(written);
    const auto has = [&](const char* part) { return line.find(part) != std::string_view::npos; };
    if (has("][gc") || has("] GC(")) {
      read_start(line, node);
      if (has("Using Shenandoah") || has("Using The Z"))
        draft.warn(where, "a concurrent collector is modelled as G1, so pauses come out too long");
      if (has(" Pause ") && line.ends_with("ms")) pauses.push_back(read_pause(line, node));
    } else if (has("CommandLine flags:")) {
      if (const auto heap = printed_size(word_after(line, "-XX:MaxHeapSize="))) node.heap = heap;
    } else if (has(" secs]") && (has(": [GC") || has(": [Full GC")) && !has("concurrent")) {
      // Java 8 gives the parts of a pause, then the whole, and then the CPU times.
      const std::string_view own = line.substr(0, line.find("[Times"));
      pauses.push_back({number_before(line, has(": [GC") ? ": [GC" : ": [Full GC"),
                        number_before(own.substr(own.rfind(", ") + 1), " secs]")});
    } else {
      return;
    }
    found = true;
  });
  note_time_paused(std::move(pauses), node);
  return found;
}

}  // namespace spillway
