#include "spillway/analysis/import/node_report.hpp"

#include <fmt/core.h>

#include "spillway/analysis/import/printed.hpp"
#include "spillway/io/text/text.hpp"

namespace spillway {
namespace {

class NodeOutput {
 public:
  NodeOutput(NodeReport& node, Draft& draft) : node_(node), draft_(draft) {}

  void read_line(std::string_view line, const Location& where) {
    where_ = where;
    const std::vector<std::string_view> words = words_of(line);
    if (words.empty() || starts_a_table(line, words)) return;
    const bool percentile = words[0] == "50%" || words[0] == "95%" || words[0] == "99%";
    if (table_ == Table::collections) {
      read_collections(words);
    } else if (table_ == Table::proxy && percentile) {
      read_proxy_row(words);
    } else if (table_ == Table::partitions && words[0] == "50%") {
      if (words.size() < 6) throw BadValue("is not a whole row of `nodetool tablehistograms`");
      if (const auto size = printed_size(words[4])) node_.median_partition[histograms_of_] = *size;
    } else if (table_ == Table::dropped && words.size() > 1 &&
               (words[0] == "MUTATION" || words[0] == "MUTATION_REQ")) {
      warn_if_any(words[1],
                  "the node has dropped {} writes since it started, so it has been overloaded");
    } else if (trimmed(line).starts_with("pending tasks")) {
      found = true;
      warn_if_any(words.back(), "the node owes {} compactions, and the scenario starts with none");
    } else if (const std::size_t colon = line.find(':'); colon != std::string_view::npos) {
      read_info(trimmed(line.substr(0, colon)), trimmed(line.substr(colon + 1)));
    }
  }

  bool found = false;

 private:
  enum class Table { none, collections, proxy, partitions, dropped };

  bool starts_a_table(std::string_view line, const std::vector<std::string_view>& words) {
    if (words[0] == "Interval" && line.find("GC Elapsed") != std::string_view::npos) {
      table_ = Table::collections;
    } else if (words.size() == 2 && words[1] == "histograms") {
      const std::vector<std::string_view> name = split(words[0], '/');
      table_ = name.size() == 2 ? Table::partitions : Table::proxy;
      histograms_of_ = TableId(name.front(), name.back());
    } else if (words.size() > 2 && words[0] == "Message" && words[2] == "Dropped") {
      table_ = Table::dropped;
    } else {
      return false;
    }
    return found = true;
  }

  void warn_if_any(std::string_view count, fmt::format_string<std::string> cause) {
    const double number = printed_number(count).value_or(0);
    if (number > 0) draft_.warn(where_, fmt::format(cause, readable_count(number)));
  }

  /// The interval, the longest pause and their sum, in milliseconds.
  void read_collections(const std::vector<std::string_view>& words) {
    table_ = Table::none;
    if (words.size() < 6) throw BadValue("is not a whole row of `nodetool gcstats`");
    const double interval = printed_number(words[0]).value_or(0);
    const double paused = printed_number(words[2]).value_or(0);
    if (paused > 0 && paused < interval) node_.gc_time_fraction = paused / interval;
  }

  void read_proxy_row(const std::vector<std::string_view>& words) {
    if (words.size() < 4) throw BadValue("is not a whole row of `nodetool proxyhistograms`");
    for (const auto& [column, latencies] : {std::pair{1, &node_.reads}, {2, &node_.writes}}) {
      const double micros = printed_number(words[column]).value_or(0);
      if (micros > 0) (*latencies)["p" + std::string(words[0].substr(0, 2))] = microseconds(micros);
    }
  }

  void read_info(std::string_view label, std::string_view value) {
    if (label == "ID") {
      if (!node_.id.empty() && node_.id != value)
        throw BadValue("is of another node than an earlier file; take all from one node");
      node_.id = value;
    } else if (label == "Load") {
      node_.load = printed_size(value);
    } else if (label == "Uptime (seconds)") {
      found = true;
      node_.uptimes.push_back(seconds(printed_number(value).value_or(0)));
    } else if (label == "Heap Memory (MB)") {
      node_.heap = printed_size(std::string(split(value, '/').back()) + "M");
    } else if (label == "ReleaseVersion") {
      found = true;
      node_.version = value.substr(0, value.find_first_not_of("0123456789."));
    } else if (label == "Row Cache" && value.find("capacity 0 ") == std::string_view::npos) {
      draft_.warn(where_, "the row cache is not modelled, so reads may come out too slow");
    }
  }

  NodeReport& node_;
  Draft& draft_;
  Location where_;
  Table table_ = Table::none;
  TableId histograms_of_;
};

}  // namespace

bool NodeReport::add(std::string_view text, const std::string& file, Draft& draft) {
  NodeOutput output(*this, draft);
  each_line(text, file,
            [&](std::string_view line, const Location& where) { output.read_line(line, where); });
  return read_gc_log(text, file, *this, draft) || output.found;
}

}  // namespace spillway
