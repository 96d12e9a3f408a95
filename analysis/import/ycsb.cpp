// YCSB's text report, as in "[READ], AverageLatency(us), 880.0", and the command line before it.

#include <algorithm>
#include <map>

#include "spillway/analysis/import/account.hpp"
#include "spillway/analysis/import/printed.hpp"
#include "spillway/analysis/import/stress.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/io/text/values.hpp"

namespace spillway {
namespace {

/// Its ZipfianGenerator's constant.
constexpr double ycsb_zipf_exponent = 0.99;
/// CoreWorkload's defaults.
constexpr double ycsb_fields = 10;
constexpr double ycsb_field_bytes = 100;
constexpr std::size_t most_ycsb_figures = 10'000;

/// One run's report.
class YcsbReport {
 public:
  [[nodiscard]] bool has(const std::string& section, const std::string& name) const {
    return sections_.contains(section) && sections_.at(section).contains(name);
  }
  [[nodiscard]] bool has_figures() const { return !sections_.empty(); }

  /// A property may be a password, so only the values that are asked for by name are ever shown.
  void read_command(std::string_view line) {
    const std::vector<std::string_view> words = words_of(line);
    has_command_ = true;
    for (std::size_t i = 0; i + 1 < words.size(); ++i) {
      const std::string value(words[i + 1]);
      if (words[i] == "-threads") properties_["threadcount"] = value;
      if (words[i] == "-target") properties_["target"] = value;
      if (words[i] == "-P") workload_ = value.substr(value.rfind('/') + 1);
      if (words[i] == "-p" && contains(value, "="))
        properties_[value.substr(0, value.find('='))] = value.substr(value.find('=') + 1);
    }
  }

  /// Histograms and time series have a number in the place of a name.
  void read_figure(const std::string& section, const std::string& name, std::string_view value,
                   const Location& where) {
    if (name.find_first_not_of(">0123456789.") == std::string::npos ||
        section.starts_with("total_gc"))
      return;
    if (sections_.empty()) where_ = where;
    if (++figures_ > most_ycsb_figures)
      throw BadValue("has more figures than the limit of " + readable_count(most_ycsb_figures));
    sections_[section][name] = printed_number(value).value_or(0);
  }

  StressRun finish() {
    const Seconds time = milliseconds(figure("overall", "runtime(ms)"));
    if (time <= Seconds()) throw BadInput(where_, "this report of YCSB has no [OVERALL] RunTime");
    run_.where = where_;
    run_.finished = true;
    read_at(where_, [&] { take_settings(); });
    double operations = 0;
    for (const auto& [section, figures] : sections_) operations += take_section(section, time);
    if (operations == 0)
      throw BadInput(where_, "this report of YCSB has no reads or writes, so it is cut short");
    run_.throughput = Rate(account_.checked(
        where_, "the throughput", Unit::per_second,
        {figure("overall", "throughput(ops/sec)"), "[OVERALL]"}, Account::Agreement::within(1.02),
        {(operations / time).value(), "the reads and writes that it counts"}));
    run_.operation = run_.by_operation.size() > 1 ? "mixed" : run_.by_operation.begin()->first;
    if (run_.by_operation.size() == 1) {
      StressFigures& whole = run_;
      whole = run_.by_operation.begin()->second;
    }
    for (const Problem& warning : account_.warnings()) run_.doubts.push_back(warning.cause);
    return run_;
  }

 private:
  [[nodiscard]] double figure(const std::string& section, const std::string& name) const {
    return has(section, name) ? sections_.at(section).at(name) : 0;
  }

  /// Before 0.2 it counted in milliseconds.
  [[nodiscard]] std::optional<Seconds> latency(const std::string& section,
                                               const std::string& name) const {
    if (has(section, name + "(us)")) return microseconds(figure(section, name + "(us)"));
    if (has(section, name + "(ms)")) return milliseconds(figure(section, name + "(ms)"));
    return std::nullopt;
  }

  /// Returns its requests. The two of a read-modify-write are also under READ and UPDATE.
  double take_section(const std::string& section, Seconds time) {
    const double count = figure(section, "operations");
    if (section.ends_with("-failed") && !section.starts_with("intended")) run_.errors += count;
    if (is_one_of(section, {"scan", "delete"}) && count > 0)
      account_.warn(where_, "its " + section + "s are left out, so the costs come out too high");
    if (!is_one_of(section, {"read", "insert", "update"}) || count == 0) return 0;

    // With a target, the intended latency counts from when a request fell due, as a run's does.
    const bool intended = has("intended-" + section, "operations");
    const std::string timed = intended ? "intended-" + section : section;
    if (run_.throttle && !intended) {
      account_.warn(where_,
                    "its latencies leave out any wait for a thread, which a run's include; "
                    "add `-p measurement.interval=both`");
    }
    StressFigures own{count / time,
                      latency(timed, "averagelatency"),
                      latency(timed, "50thpercentilelatency"),
                      latency(timed, "95thpercentilelatency"),
                      latency(timed, "99thpercentilelatency"),
                      size_of(section)};
    StressFigures& known = run_.by_operation[section == "read" ? "read" : "write"];
    // Of inserts and updates, the commoner stands for both.
    const Rate both = known.throughput + own.throughput;
    if (own.throughput > known.throughput) known = own;
    known.throughput = both;
    return count;
  }

  [[nodiscard]] std::string property(const std::string& name) const {
    const auto found = properties_.find(name);
    return found == properties_.end() ? "" : found->second;
  }

  [[nodiscard]] double number(const std::string& name, double otherwise) const {
    return property(name).empty() ? otherwise : parse<double>(property(name));
  }

  /// By default an update writes one field, and a read returns all.
  [[nodiscard]] std::optional<Bytes> size_of(const std::string& section) const {
    if (!has_command_) return std::nullopt;
    const bool one_field = (section == "update" && property("writeallfields") != "true") ||
                           (section == "read" && property("readallfields") == "false");
    return Bytes((one_field ? 1 : number("fieldcount", ycsb_fields)) *
                 number("fieldlength", ycsb_field_bytes));
  }

  void take_settings() {
    // Each thread cleans up once.
    const double threads = number("threadcount", figure("cleanup", "operations"));
    if (threads >= 1) run_.threads = static_cast<int>(std::min(threads, 1e9));
    if (!has_command_) {
      return account_.warn(where_,
                           "the report has no `Command line:`, so the scenario's size, "
                           "keys and consistency stand for the run's");
    }
    if (number("target", 0) > 0) run_.throttle = Rate(number("target", 0));
    run_.consistency = property("cassandra.writeconsistencylevel");
    run_.read_consistency = property("cassandra.readconsistencylevel");
    if (run_.consistency.empty() || run_.read_consistency.empty())
      account_.warn(where_, "where its command gives no consistency, the scenario's stands for it");
    if (property("fieldcount").empty() || property("fieldlength").empty())
      account_.warn(where_,
                    "unless its command says otherwise, a row is taken as 10 fields of 100 B");
    take_keys();
    for (const auto& [name, value] : properties_) {
      // The report's own counts show the operations and their shares.
      const bool read = is_one_of(name, {"threadcount", "target", "recordcount",
                                         "requestdistribution", "fieldcount", "fieldlength"}) ||
                        contains_any(name, {"consistencylevel", "allfields", "proportion"});
      const bool irrelevant =
          contains_any(name, {"hosts", "port", "username", "password", "keyspace", "table",
                              "workload", "operationcount", "maxexecutiontime", "measurement",
                              "histogram", "status", "timeout", "connections", "insertstart"});
      if (!read && !irrelevant)
        account_.warn(where_, "its property " + in_quotes(name) + " is left out");
    }
  }

  /// The shipped workloads draw their keys by Zipf's law.
  void take_keys() {
    const bool only_inserts = !has("read", "operations") && !has("update", "operations");
    if (only_inserts) return;
    if (number("recordcount", 0) < 1)
      return account_.warn(where_, "its command has no `recordcount`, so its keys are not known");
    run_.partitions = number("recordcount", 0);
    const std::string shape = property("requestdistribution");
    const bool shipped = workload_.size() == 9 && workload_.starts_with("workload");
    if (shape.empty() ? shipped : is_one_of(shape, {"zipfian", "latest"}))
      run_.zipf_exponent = ycsb_zipf_exponent;
  }

  Location where_;
  bool has_command_ = false;
  std::string workload_;
  std::map<std::string, std::string> properties_;
  std::map<std::string, std::map<std::string, double>> sections_;
  std::size_t figures_ = 0;
  Account account_;
  StressRun run_;
};

}  // namespace

bool looks_like_ycsb(std::string_view text) {
  return contains(text, "[OVERALL]");
}

std::vector<StressRun> parse_ycsb(std::string_view text, const std::string& file) {
  std::vector<StressRun> runs;
  YcsbReport report;
  const auto end_run = [&] {
    if (report.has_figures()) runs.push_back(std::exchange(report, {}).finish());
  };
  each_line(text, file, [&](std::string_view line, const Location& where) {
    if (contains_any(line, {"Command line:", "ycsb run ", "ycsb load ", "ycsb.sh "})) {
      end_run();
      return report.read_command(line);
    }
    line = trimmed(line.substr(std::min(line.find_first_not_of(" \t#>*`"), line.size())));
    const std::vector<std::string_view> cells = split(line, ',');
    if (cells.size() < 3 || !line.starts_with('[') || !cells[0].ends_with(']')) return;
    const std::string section = lower_case(cells[0].substr(1, cells[0].size() - 2));
    const std::string name = lower_case(trimmed(cells[1]));
    if (section == "overall" && report.has(section, name)) end_run();
    report.read_figure(section, name, line.substr(cells[0].size() + cells[1].size() + 2), where);
  });
  end_run();
  if (runs.empty()) throw BadInput({.file = file}, "has none of the figures of a report of YCSB");
  return runs;
}

}  // namespace spillway
