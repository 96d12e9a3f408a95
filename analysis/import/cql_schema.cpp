#include "spillway/analysis/import/cql_schema.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

#include "spillway/io/text/limits.hpp"
#include "spillway/io/text/text.hpp"

namespace spillway {
namespace {

struct CqlWord {
  std::string text;  ///< Without its quotes. In lower case if it had none.
  int line = 0;
  bool quoted = false;

  [[nodiscard]] bool is(std::string_view word) const { return !quoted && text == word; }
};
using Statement = std::vector<CqlWord>;
/// A table's or a keyspace's, as in "gc_grace_seconds" and "compaction.class".
using CqlOptions = std::map<std::string, std::string>;

/// Takes one word, mark or piece of quoted text from the start of `text`.
CqlWord next_word(std::string_view& text, const Location& where) {
  const char first = text.front();
  if (first == '\'' || first == '"') {
    std::size_t end = text.find(first, 1);
    while (end < text.size() - 1 && text[end + 1] == first) end = text.find(first, end + 2);
    if (end == std::string_view::npos) throw BadInput(where, "this quote is never closed");
    CqlWord word{std::string(text.substr(1, end - 1)), where.line, true};
    text.remove_prefix(end + 1);
    return word;
  }
  const std::size_t length =
      std::clamp<std::size_t>(text.find_first_of(" \t\n'\"(){}<>,:;=."), 1, text.size());
  std::size_t end = length;
  if (std::isdigit(static_cast<unsigned char>(first)) != 0)
    end = std::max(end, std::min(text.find_first_not_of("0123456789."), text.size()));
  CqlWord word{lower_case(text.substr(0, end)), where.line};
  text.remove_prefix(end);
  return word;
}

/// Calls `read` with each CREATE statement. What lies between them may be anything.
void each_statement(std::string_view text, const std::string& file,
                    const std::function<void(const Statement&)>& read) {
  constexpr std::size_t most_words = 100'000;
  Location where{file, 1};
  Statement statement;
  while (!text.empty()) {
    const std::string_view before = text;
    const bool comment = text.starts_with("--") || text.starts_with("//");
    if (text.front() == ' ' || text.front() == '\t' || text.front() == '\n') {
      text.remove_prefix(1);
    } else if (comment || (statement.empty() && lower_case(text.substr(0, 7)) != "create ")) {
      text.remove_prefix(std::min(text.find('\n'), text.size()));
    } else if (statement.emplace_back(next_word(text, where)).is(";")) {
      read(std::exchange(statement, {}));
    }
    if (statement.size() > most_words) throw BadInput(where, "this statement has no end");
    where.line +=
        static_cast<int>(std::ranges::count(before.substr(0, before.size() - text.size()), '\n'));
  }
  if (!statement.empty())
    throw BadInput({file, statement[0].line},
                   "this statement has no `;`, so the output is cut short");
}

CqlOptions options_of(const Statement& words) {
  CqlOptions options;
  std::string open_map;
  for (std::size_t i = 1; i + 1 < words.size(); ++i) {
    if (words[i].is("=") && words[i + 1].is("{")) {
      open_map = words[i - 1].text + ".";
    } else if (words[i].is("=") || (words[i].is(":") && !open_map.empty())) {
      options[(words[i].is("=") ? "" : open_map) + words[i - 1].text] = words[i + 1].text;
    }
  }
  return options;
}

/// The keyspace and the name that follow CREATE TABLE or CREATE KEYSPACE.
TableId name_in(const Statement& words) {
  const std::size_t at = words[2].is("if") ? 5 : 2;
  if (at + 2 >= words.size()) throw BadValue("is cut short");
  return words[at + 1].is(".") ? TableId{words[at].text, words[at + 2].text}
                               : TableId{"", words[at].text};
}

cassandra::Replication replication_in(const CqlOptions& options) {
  constexpr std::string_view prefix = "replication.";
  cassandra::Replication replication;
  for (const auto& [name, value] : options) {
    if (!name.starts_with(prefix)) continue;
    const std::string key = name.substr(prefix.size());
    if (key == "class") {
      if (value.ends_with("SimpleStrategy")) replication.strategy = cassandra::Strategy::simple;
      continue;
    }
    // With transient replicas it is written "3/1".
    const int factor = parse<int>(value.substr(0, value.find('/')));
    (key == "replication_factor" ? replication.factor : replication.by_datacenter[key]) = factor;
  }
  return replication;
}

void warn_of_options(const CqlOptions& options, const Location& where, Draft& draft) {
  static const std::map<std::string, std::vector<std::string>> modelled{
      {"durable_writes", {"true"}},
      {"cdc", {"false"}},
      {"memtable", {"default"}},
      {"memtable_flush_period_in_ms", {"0"}},
      {"bloom_filter_fp_chance", {"0.01", "0.1"}},
      {"caching.rows_per_partition", {"NONE"}},
      {"compaction.enabled", {"true"}},
      {"compaction.min_threshold", {"4"}},
      {"compaction.max_threshold", {"32"}},
      {"compaction.sstable_size_in_mb", {"160"}},
      {"compaction.scaling_parameters", {"T4"}},
      {"compression.chunk_length_in_kb", {"16", "64"}}};
  for (const auto& [name, usual] : modelled) {
    if (!options.contains(name) || std::ranges::count(usual, options.at(name)) > 0) continue;
    draft.warn(where, fmt::format("{} is {}, and is modelled as {}", name,
                                  in_quotes(options.at(name)), usual[0]));
  }
}

CqlSchema::Table table_in(CqlOptions options, const Location& where, Draft& draft) {
  CqlSchema::Table table{where};
  const auto time_at = [&](const char* name) { return seconds(parse<int>(options[name])); };
  const std::string strategy = options["compaction.class"];
  if (!compaction_named(strategy).empty()) {
    table.settings["compaction"] = compaction_named(strategy);
  } else if (!strategy.empty()) {
    draft.warn(where, in_quotes(strategy) + " is approximated as size-tiered compaction");
  }
  if (compaction_named(strategy) == "twcs" &&
      options.contains("compaction.compaction_window_size")) {
    const std::string unit = options["compaction.compaction_window_unit"];
    const double length = unit == "MINUTES" ? 60 : unit == "HOURS" ? 3600 : 86400;
    table.settings["compaction_window"] =
        exact_text(time_at("compaction.compaction_window_size") * length);
  }
  if (options.contains("default_time_to_live") && time_at("default_time_to_live") > Seconds())
    table.settings["ttl"] = exact_text(time_at("default_time_to_live"));
  if (options.contains("gc_grace_seconds"))
    table.settings["gc_grace"] = exact_text(time_at("gc_grace_seconds"));

  // Cassandra 2.1 turns compression off with an empty name.
  const bool names_a_codec = options.contains("compression.sstable_compression");
  const std::string codec =
      options["compression.class"] + options["compression.sstable_compression"];
  for (const auto& [word, name] :
       {std::pair{"Snappy", "snappy"}, {"Deflate", "zlib"}, {"Zstd", "zstd"}}) {
    if (codec.find(word) != std::string::npos) table.settings["compression"] = name;
  }
  if (options["compression.enabled"] == "false" || (names_a_codec && codec.empty()))
    table.settings["compression"] = "none";
  return table;
}

void add_statement(CqlSchema& schema, const Statement& words, Location& where, Draft& draft) {
  if (words.size() < 4) throw BadValue("is cut short");
  if (words[1].is("index") || words[1].is("custom") || words[1].is("materialized"))
    return draft.warn(where,
                      "indexes and views are not modelled, and add to the cost of each write");
  if (!words[1].is("table") && !words[1].is("keyspace")) return;
  const TableId id = name_in(words);
  if (is_system_keyspace(words[1].is("table") ? id.first : id.second)) return;
  if (schema.tables.size() > limits::imported_tables)
    throw BadValue(fmt::format("has more tables than the limit of {}", limits::imported_tables));
  where.key = id.first.empty() ? id.second : id.first + "." + id.second;
  const CqlOptions options = options_of(words);
  warn_of_options(options, where, draft);
  if (words[1].is("keyspace")) {
    schema.keyspaces[id.second] = replication_in(options);
    return;
  }
  schema.tables[id] = table_in(options, where, draft);
  if (std::ranges::any_of(words, [](const CqlWord& word) { return word.is("counter"); }))
    draft.warn(where, "a counter reads before it writes, and is modelled as a plain write");
}

}  // namespace

std::string compaction_named(std::string_view class_name) {
  for (const auto& [word, name] : {std::pair{"SizeTiered", "stcs"},
                                   {"Leveled", "lcs"},
                                   {"TimeWindow", "twcs"},
                                   {"Unified", "ucs"}}) {
    if (class_name.ends_with(word + std::string("CompactionStrategy"))) return name;
  }
  return "";
}

bool CqlSchema::add(std::string_view text, const std::string& file, Draft& draft) {
  bool found = false;
  each_statement(text, file, [&](const Statement& words) {
    found = true;
    Location where{file, words[0].line};
    read_at(where, [&] { add_statement(*this, words, where, draft); });
  });
  return found;
}

}  // namespace spillway
