#include "spillway/analysis/import/file_kinds.hpp"

#include <algorithm>

#include "spillway/analysis/import/printed.hpp"
#include "spillway/io/text/text.hpp"

namespace spillway {
namespace {

/// As many commas, semicolons or tabs in the second line as in the first.
bool is_a_table(std::string_view text) {
  const std::vector<std::string_view> lines = split(text.substr(0, 10'000), '\n');
  return lines.size() > 1 && std::ranges::any_of(std::string_view(",;\t"), [&](char separator) {
           const auto count = std::ranges::count(lines[0], separator);
           return count > 0 && count == std::ranges::count(lines[1], separator);
         });
}

std::string json_looks_like(std::string_view text) {
  if (contains(text, "\"topologies\""))
    return "looks like Storm's list of topologies; save /api/v1/topology/ID for one of them";
  if (contains(text, "\"errorMessage\"")) return "looks like an error page of Storm's UI";
  if (is_json_of_series(text))
    return "looks like a dashboard's series; name it for `spillway twin`, or give it to a `rate` "
           "as its `trace`";
  return "looks like JSON, but not that of Storm's UI, nodetool or a cloud's instances";
}

std::string as_blank_lines(std::string_view text) {
  return std::string(std::ranges::count(text, '\n'), '\n');
}

}  // namespace

bool is_json_of_series(std::string_view text) {
  return contains_any(text, {"\"resultType\"", "\"pointlist\"", "\"MetricDataResults\"",
                             "\"Datapoints\"", "\"timeseries_response\""});
}

std::string unfit_by_name(const std::filesystem::path& file) {
  std::error_code error;
  const std::string name = lower_case(file.filename().string());
  if (std::filesystem::is_directory(file, error)) return "is a folder; give the files in it";
  if (!std::filesystem::exists(file, error)) return "";
  if (name.starts_with("readme")) return "is a README";
  return contains_any(name, {".down.", "_down.", ".undo."}) ? "undoes a migration" : "";
}

std::string looks_like(std::string_view text) {
  text = trimmed(text);
  if (text.empty()) return "is empty";
  if (text.starts_with('<')) {
    return contains(lower_case(text.substr(0, 1000)), "html")
               ? "looks like a web page; Storm's UI has its JSON under /api/v1"
               : "looks like XML";
  }
  if (json_within(text)) return json_looks_like(text);
  if (contains(text, "MAX_HEAP_SIZE"))
    return "looks like cassandra-env.sh; `nodetool info` gives the heap that it sets";
  if (text.starts_with("#!")) return "looks like a script";
  if (contains_any(text, {"Compacted partition", "Space used (", "SSTable count", "Memtable cell"}))
    return "looks like a part of `nodetool tablestats`; save all of its output";
  if (contains_any(text, {"nodetool: ", "Connection refused", "command not found"}))
    return "looks like the error of a command that failed";
  if (contains_any(text, {" o.a.s.", ".java:"}))
    return "looks like the log of Cassandra or Storm; of their logs, only the GC log is read";
  if (has_line(text, {"# TYPE ", "# HELP "})) return "looks like metrics for Prometheus to scrape";
  if (has_line(text, {"platform:"})) return "looks like a scenario";
  if (has_line(text, {"dc="}))
    return "looks like cassandra-rackdc.properties; `nodetool status` gives the racks";
  if (is_a_table(text))
    return "looks like CSV; give it to `spillway fit --observed`, or to a `rate` as its `trace`";
  return "is neither cassandra.yaml nor any output that Spillway reads; see docs/importing.md";
}

std::string binary_looks_like(std::string_view bytes) {
  if (starts_with_any(bytes, {"\x1F\x8B", "PK\x03\x04", "\x28\xB5\x2F\xFD", "\xFD\x37zXZ", "BZh"}))
    return "looks like an archive; unpack it";
  if (starts_with_any(bytes, {"\x89PNG", "\xFF\xD8", "GIF8"})) return "looks like a picture";
  return "is not text in UTF-8, UTF-16 or Windows-1252";
}

std::string without_fences(std::string_view text) {
  if (!contains(text, "```")) return std::string(text);
  std::string bare;
  for (const std::string_view line : split(text, '\n'))
    (bare += trimmed(line).starts_with("```") ? "" : line) += '\n';
  return bare;
}

std::optional<FoundJson> json_within(std::string_view text) {
  for (std::size_t line = 0; line < text.size();
       line = std::min(text.find('\n', line), text.size()) + 1) {
    const std::size_t start = text.find_first_not_of(" \t", line);
    if (start == std::string_view::npos || (text[start] != '{' && text[start] != '[')) continue;
    constexpr std::size_t widest_indent = 100;
    const std::string_view inside = text.substr(start, widest_indent);
    const std::size_t key = inside.find_first_not_of("[{ \t\n");
    if (key == std::string_view::npos || inside[key] != '"') continue;
    // Quotes after the last bracket show that it is cut short.
    const std::size_t last = text.find_last_of(text[start] == '{' ? "}\"" : "]\"");
    const std::size_t end = text[last] == '"' ? text.size() : last + 1;
    const std::string_view json = text.substr(start, end - start);
    return FoundJson{
        as_blank_lines(text.substr(0, start)) + std::string(json),
        std::string(text.substr(0, start)) + as_blank_lines(json) + std::string(text.substr(end))};
  }
  return std::nullopt;
}

}  // namespace spillway
