#include "spillway/analysis/import/stress.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "spillway/analysis/import/printed.hpp"
#include "spillway/io/csv/decimals.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/io/text/values.hpp"
#include "spillway/models/core/formatting.hpp"

namespace spillway {
namespace {

/// A whole number in any locale: "14,997 op/s" or "14.997 op/s".
double count_in(std::string_view text) {
  std::string digits(text.substr(0, text.find_first_of("abcdefghijklmnopqrstuvwxyz[")));
  std::erase_if(digits, [](char letter) { return letter < '0' || letter > '9'; });
  if (digits.empty()) throw BadValue(in_quotes(text) + " is not a number");
  return parse<double>(digits);
}

double decimal_in(std::string_view text) {
  return split_unit(Decimals().plain(trimmed(text))).number;
}

/// The digits after `label`, if it is there.
std::optional<int> number_after(std::string_view text, std::string_view label) {
  const std::size_t found = text.find(label);
  if (found == std::string_view::npos) return std::nullopt;
  const std::string_view rest = text.substr(found + label.size());
  return parse<int>(rest.substr(0, rest.find_first_not_of("0123456789")));
}

/// A comma that a digit follows is a decimal comma.
std::vector<std::string> interval_cells(std::string_view line) {
  std::vector<std::string> cells;
  for (const std::string_view part : split(line, ',')) {
    if (cells.empty() || part.find_first_of("0123456789") != 0) {
      cells.emplace_back(trimmed(part));
    } else {
      cells.back() += "," + std::string(part);
    }
  }
  return cells;
}

/// What follows a total, as in "8,000 op/s  [read: 4,000 op/s, write: 4,000 op/s]".
std::map<std::string, std::string> figures_by_operation(std::string_view value) {
  std::map<std::string, std::string> figures;
  const std::size_t open = value.find('[');
  if (open == std::string_view::npos) return figures;
  const std::vector<std::string_view> pieces =
      split(value.substr(open + 1, value.rfind(']') - open - 1), ':');
  for (std::size_t i = 1; i < pieces.size(); ++i) {
    const std::string_view name =
        i == 1 ? pieces[0] : pieces[i - 1].substr(pieces[i - 1].rfind(',') + 1);
    figures[std::string(trimmed(name))] =
        pieces[i].substr(0, i + 1 < pieces.size() ? pieces[i].rfind(',') : std::string_view::npos);
  }
  return figures;
}

/// The mean of a distribution such as "fixed:  key=34" or "uniform:  min=1,max=100".
std::optional<double> mean_of_distribution(std::string_view value) {
  if (const auto fixed = number_after(value, "key=")) return *fixed;
  if (!value.starts_with("uniform") && !value.starts_with("gaussian")) return std::nullopt;
  const auto least = number_after(value, "min=");
  const auto most = number_after(value, "max=");
  return least && most ? std::optional((1. * *least + *most) / 2) : std::nullopt;
}

/// One factor, if each datacenter has it, as in "{dc1=3, dc2=3}".
std::optional<int> common_factor(std::string_view options) {
  std::set<std::optional<int>> factors;
  for (const std::string_view option : split(options, ','))
    factors.insert(number_after(option, "="));
  return factors.size() == 1 ? *factors.begin() : std::nullopt;
}

/// Whether a setting in this section of the log's head changes the load, and is not read.
bool is_left_out(std::string_view section, std::string_view name, std::string_view value) {
  const bool read = starts_with_any(
      name, {"type", "consistency level", "thread count", "opsper sec", "sequence", "key size",
             "size distribution", "max columns", "count distribution", "replication strategy"});
  const bool irrelevant = starts_with_any(name, {"count",
                                                 "duration",
                                                 "no warmup",
                                                 "serial consistency",
                                                 "target uncertainty",
                                                 "minimum uncertainty",
                                                 "maximum uncertainty",
                                                 "truncate",
                                                 "command ratios",
                                                 "auto",
                                                 "min threads",
                                                 "max threads",
                                                 "order",
                                                 "wrap",
                                                 "revisits",
                                                 "column names",
                                                 "comparator",
                                                 "timestamp",
                                                 "variable column",
                                                 "api",
                                                 "connection",
                                                 "cql version",
                                                 "protocol version",
                                                 "username",
                                                 "password",
                                                 "auth",
                                                 "max pending",
                                                 "request timeout",
                                                 "keyspace"});
  const bool plain =
      is_one_of(value, {"null", "false", "none", "{}", "*not set*", "not batching"}) ||
      value.ends_with(" key=1");
  return is_one_of(section,
                   {"command", "rate", "population", "insert", "columns", "mode", "schema"}) &&
         !read && !irrelevant && !plain;
}

class StressLog {
 public:
  void read_line(const std::string& line, const Location& where) {
    where_ = where;
    const std::size_t colon = line.find(':');
    if (line.find("stress settings") != std::string::npos) {
      close_run();
      settings_ = {};
    } else if (line.starts_with("running ") && line.find(" threads") != std::string::npos) {
      start_run(line);
    } else if (line.starts_with("count ") && line.find("(p99)") != std::string::npos) {
      in_tlp_table_ = true;
    } else if (in_tlp_table_ && line.find_first_of("0123456789") == 0) {
      read_tlp_row(split(line, '|'));
    } else if (line.find("total ops") != std::string::npos) {
      read_headings(line);
    } else if (line.starts_with("total,")) {
      read_interval(interval_cells(line));
    } else if (!read_easy_setting(line) && colon != std::string::npos) {
      const std::string_view name = trimmed(std::string_view(line).substr(0, colon));
      const std::string_view value = trimmed(std::string_view(line).substr(colon + 1));
      if (value.empty()) section_ = name;
      if (!value.empty() && is_left_out(section_, name, value))
        settings_.run.doubts.push_back("its setting " + in_quotes(name) + " is left out");
      read_setting(name, value);
      read_result(name, value);
    }
  }

  std::vector<StressRun> finish() {
    close_run();
    return std::move(runs_);
  }

 private:
  struct Settings {
    StressRun run;
    std::optional<int> key_size;
    std::optional<double> column_size;
    std::optional<double> columns;
  };

  void open_run() {
    close_run();
    section_.clear();
    run_ = settings_.run;
    run_->where = where_;
    const auto& [unused, key_size, column_size, columns] = settings_;
    if (key_size && column_size && columns)
      run_->row_size = Bytes(*key_size + *columns * *column_size);
    if (key_size && !run_->row_size)
      run_->doubts.emplace_back("its columns give no row size, so the stream's stands for it");
    operations_ = 0;
    latency_sum_ = {};
  }

  void close_run() {
    // Not every change of easy-cass-stress's limit reaches its console.
    if (run_ && run_->sends_when_due && run_->throughput > *run_->throttle * 1.05) {
      run_->doubts.emplace_back("it ran faster than its first limit, so its last rate is replayed");
      run_->throttle = run_->throughput;
    }
    if (run_ && (run_->finished || run_->throughput > Rate())) runs_.push_back(*run_);
    run_.reset();
  }

  /// As in "running write with 4 threads 5 minutes".
  void start_run(const std::string& line) {
    open_run();
    run_->threads = number_after(line, " with ");
    const std::string_view operation = words_of(line).at(1);
    if (run_->operation.empty()) run_->operation = operation.starts_with('[') ? "mixed" : operation;
  }

  void read_setting(std::string_view name, std::string_view value) {
    StressRun& run = settings_.run;
    if (name == "type") run.operation = value;
    if (name == "consistency level") run.consistency = value;
    if (name == "thread count") run.threads = parse<int>(value);
    if (name == "opsper sec" && count_in(value) > 0) {
      run.throttle = Rate(count_in(value));
      run.doubts.emplace_back(
          "latencies are taken to count from when a request fell due, as with `-rate fixed=`; "
          "with `throttle=` the log's leave out any wait for a thread");
    }
    // Release 3.11 misspells it.
    if (name == "replication strategy options" || name == "replication strategy pptions")
      take_factor(value);
    if (name == "sequence" && value.find("..") != std::string_view::npos) {
      const std::size_t dots = value.find("..");
      run.partitions =
          std::max(1., count_in(value.substr(dots)) - count_in(value.substr(0, dots)) + 1);
    }
    if (name == "key size (bytes)") settings_.key_size = parse<int>(value);
    if (name == "size distribution") settings_.column_size = mean_of_distribution(value);
    if (name == "max columns per key") settings_.columns = parse<int>(value);
    if (name == "count distribution" && value != "null")
      settings_.columns = mean_of_distribution(value);
  }

  void take_factor(std::string_view options) {
    StressRun& run = settings_.run;
    run.replication_factor = common_factor(options);
    if (!run.replication_factor)
      run.doubts.emplace_back("it has no one replication factor, so the scenario's stands for it");
  }

  /// easy-cass-stress tells its settings in sentences, and the keyspace in CQL.
  bool read_easy_setting(const std::string& line) {
    StressRun& run = settings_.run;
    if (line.starts_with("executing ") && contains(line, " with consistency level ")) {
      close_run();
      run.consistency = word_after(line, " with consistency level ");
    } else if (contains(line, "with replication = {")) {
      std::string options;
      for (const std::string_view option :
           split(std::string_view(line).substr(line.find('{')), ',')) {
        if (!contains(option, "class"))
          options += (options.empty() ? "" : ",") + std::string(option);
      }
      std::erase_if(options, [](char letter) { return letter == '\'' || letter == ' '; });
      std::ranges::replace(options, ':', '=');
      take_factor(options);
    } else if (contains_any(line, {"rate limiter by ", "rate limiter from "}) &&
               contains(line, " to ")) {
      take_rate_limit(word_after(line.substr(line.rfind(" to ")), " to "));
    } else if (contains(line, "running at a fixed rate of ")) {
      take_rate_limit(word_after(line, "fixed rate of "));
    } else {
      return false;
    }
    return true;
  }

  /// With a target for latency, the tool moves its limit as it runs.
  void take_rate_limit(std::string_view number) {
    if (number.ends_with('.')) number.remove_suffix(1);
    settings_.run.throttle = Rate(parse<double>(number));
    settings_.run.sends_when_due = true;
    if (run_) run_->throttle = settings_.run.throttle;
  }

  /// Count, p99 and rate for writes, reads and perhaps deletes, and then errors. The rates are
  /// moving means, so a run's last row stands for it.
  void read_tlp_row(const std::vector<std::string_view>& groups) {
    // The last row of a run that was killed may be cut short.
    if (groups.size() < 3 || groups.size() > 4 || words_of(groups.back()).size() != 2) return;
    std::map<std::string, StressFigures> figures;
    double operations = 0;
    for (std::size_t i = 0; i + 1 < groups.size(); ++i) {
      const std::vector<std::string_view> cells = words_of(groups[i]);
      if (cells.size() != 3) throw BadValue("is not a row of tlp-stress's table");
      operations += count_in(cells[0]);
      if (decimal_in(cells[2]) <= 0) continue;
      figures[std::array{"write", "read", "delete"}[i]] = {
          .throughput = Rate(decimal_in(cells[2])), .p99 = milliseconds(decimal_in(cells[1]))};
    }
    if (!run_ || operations < operations_) open_run();
    operations_ = operations;
    if (figures.empty()) return;
    run_->finished = true;
    run_->errors = count_in(words_of(groups.back())[0]);
    run_->throughput = {};
    for (const auto& [operation, own] : figures) run_->throughput += own.throughput;
    run_->p99 = figures.size() == 1 ? figures.begin()->second.p99 : std::nullopt;
    run_->operation = figures.size() == 1 ? figures.begin()->first : "mixed";
    run_->by_operation = std::move(figures);
  }

  void read_headings(const std::string& line) {
    columns_.clear();
    const std::vector<std::string_view> headings = split(line, ',');
    // The first two are "type" and "total ops", with or without a comma between them.
    const std::size_t joined = headings[0].find("total ops") == std::string_view::npos ? 0 : 1;
    for (std::size_t i = 0; i < headings.size(); ++i)
      columns_[std::string(trimmed(headings[i]))] = i + joined;
  }

  void read_interval(const std::vector<std::string>& cells) {
    if (!columns_.contains("time") || !columns_.contains("mean")) return;
    // The last row of a run that was killed may be cut short.
    if (cells.size() <= std::max(columns_["time"], columns_["mean"]) + 1) return;
    const double operations = count_in(cells[1]);
    const Seconds elapsed(decimal_in(cells[columns_["time"]]));
    if (!run_ || run_->finished || operations < operations_) open_run();
    if (operations == operations_ || elapsed <= Seconds()) return;

    latency_sum_ += milliseconds(decimal_in(cells[columns_["mean"]])) * (operations - operations_);
    operations_ = operations;
    run_->throughput = operations / elapsed;
    run_->mean = latency_sum_ / operations;
    if (columns_.contains("errors") && columns_["errors"] < cells.size())
      run_->errors = count_in(cells[columns_["errors"]]);
  }

  void read_result(std::string_view name, std::string_view value) {
    if (name == "op rate") read_op_rate(value);
    if (!run_ || !run_->finished) return;
    for (const auto& [label, latency] : {std::pair{"latency mean", &StressFigures::mean},
                                         {"latency median", &StressFigures::p50},
                                         {"latency 95th percentile", &StressFigures::p95},
                                         {"latency 99th percentile", &StressFigures::p99}}) {
      if (name != label) continue;
      (*run_).*latency = milliseconds(decimal_in(value));
      for (const auto& [operation, figure] : figures_by_operation(value)) {
        if (run_->by_operation.contains(operation))
          run_->by_operation[operation].*latency = milliseconds(decimal_in(figure));
      }
    }
    if (name == "total errors") run_->errors = count_in(value);
  }

  /// As in "14,997 op/s  [write: 14,997 op/s]".
  void read_op_rate(std::string_view value) {
    if (!run_ || run_->finished) open_run();
    run_->finished = true;
    run_->throughput = Rate(count_in(value));
    for (const auto& [operation, figure] : figures_by_operation(value)) {
      if (count_in(figure) == 0) continue;
      run_->by_operation[operation].throughput = Rate(count_in(figure));
      run_->operation = run_->by_operation.size() > 1 ? "mixed" : operation;
    }
  }

  Location where_;
  Settings settings_;
  std::string section_;
  std::map<std::string, std::size_t> columns_;
  std::optional<StressRun> run_;
  bool in_tlp_table_ = false;
  double operations_ = 0;
  Seconds latency_sum_;
  std::vector<StressRun> runs_;
};

}  // namespace

std::vector<std::pair<std::string, std::string>> StressRun::settings(
    const std::string& stream) const {
  const std::string key = "streams." + stream + ".";
  std::vector<std::pair<std::string, std::string>> all;
  if (is_one_of(operation, {"write", "read", "delete"}))
    all.emplace_back(key + "operation", operation);
  if (mixes_in_deletes()) {
    std::vector<std::string> shares;
    for (const auto& [name, own] : by_operation)
      shares.push_back(name + ": " + exact_text(rounded_to_digits(own.throughput / throughput, 4)));
    all.emplace_back(key + "operation", "{" + joined(shares, ", ") + "}");
  }
  if (threads) all.emplace_back(key + "in_flight", exact_text(*threads));
  // The limit of one of its connections.
  if (sends_when_due) all.emplace_back(key + "in_flight", "32768");
  if (throttle) {
    all.emplace_back(key + "rate", exact_text(*throttle));
    all.emplace_back(key + "arrivals", "periodic");
  }
  if (row_size) all.emplace_back(key + "size", exact_text(*row_size));
  if (!consistency.empty()) all.emplace_back("cassandra.consistency", consistency);
  if (!read_consistency.empty()) all.emplace_back("cassandra.read_consistency", read_consistency);
  if (replication_factor)
    all.emplace_back("cassandra.replication_factor", exact_text(*replication_factor));
  return all;
}

bool StressRun::mixes_in_deletes() const {
  return by_operation.size() > 1 && by_operation.contains("delete") &&
         std::ranges::all_of(by_operation, [](const auto& entry) {
           return is_one_of(entry.first, {"write", "read", "delete"});
         });
}

bool looks_like_stress(std::string_view text) {
  if (looks_like_ycsb(text)) return true;
  const std::string lower = lower_case(as_printed(text));
  if (!contains_any(lower, {"op rate", "stress settings", "total ops,", "(p99)"})) return false;
  return std::ranges::any_of(split(lower, '\n'), [](std::string_view line) {
    const bool result = contains(line, "op rate") &&
                        trimmed(line.substr(line.find("op rate") + 7)).starts_with(':');
    return result || contains_any(line, {"stress settings", "total ops,"}) ||
           (contains(line, "(p99)") && contains(line, "(req/s)"));
  });
}

std::vector<StressRun> parse_stress(std::string_view text, const std::string& file) {
  if (looks_like_ycsb(text)) return parse_ycsb(as_printed(text), file);
  StressLog log;
  each_line(as_printed(text), file, [&](std::string_view line, const Location& where) {
    // Pasted into Markdown, a line may have become a heading or a quotation.
    line.remove_prefix(std::min(line.find_first_not_of(" \t#>*`"), line.size()));
    log.read_line(lower_case(trimmed(line)), where);
  });
  std::vector<StressRun> runs = log.finish();
  if (runs.empty())
    throw BadInput({.file = file},
                   "has neither the results nor the interval rows of a cassandra-stress run");
  return runs;
}

}  // namespace spillway
