// One libFuzzer target for each of our own parsers; scripts/fuzz builds and runs them. A parser may
// throw BadInput. Any other exception, a sanitizer's report or a hang is a fault.

#include <cstdint>
#include <cstdlib>
#include <functional>
#include <map>
#include <stdexcept>

#include "spillway/analysis/fit/panel_file.hpp"
#include "spillway/analysis/import/import.hpp"
#include "spillway/analysis/import/stress.hpp"
#include "spillway/io/csv/trace.hpp"
#include "spillway/io/files/files.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/models/codec/frame.hpp"
#include "spillway/sim/scenario/load.hpp"
#include "spillway/sim/scenario/profile_file.hpp"

namespace spillway {
namespace {

/// A line of "====" parts an input into several files, or a scenario from its settings.
std::vector<std::string> parts_of(std::string_view input) {
  constexpr std::string_view divider = "\n====\n";
  std::vector<std::string> parts;
  for (std::size_t end = 0; end != std::string_view::npos && parts.size() < 4;) {
    end = input.find(divider);
    parts.emplace_back(input.substr(0, end));
    if (end != std::string_view::npos) input.remove_prefix(end + divider.size());
  }
  return parts;
}

/// In the current folder, which scripts/fuzz makes for the purpose.
std::vector<std::filesystem::path> as_files(std::string_view input) {
  std::vector<std::filesystem::path> files;
  for (const std::string& part : parts_of(input))
    write_atomically(files.emplace_back("part" + std::to_string(files.size())), part);
  return files;
}

void scenario(std::string_view input) {
  // These would send the loader off through whatever files the input happens to name.
  if (input.find("files") != std::string_view::npos || input.find("xml") != std::string_view::npos)
    return;
  const std::vector<std::string> parts = parts_of(input);
  const LoadedScenario loaded =
      load_scenario_text(decode_text(parts[0], "input"), {parts.begin() + 1, parts.end()});
  try {
    if (load_scenario_text(to_yaml(loaded.resolved)).fingerprint == loaded.fingerprint) return;
  } catch (const BadInput& fault) {
    throw std::logic_error(std::string("the resolved scenario is refused: ") + fault.what());
  }
  throw std::logic_error("the resolved scenario is another scenario");
}

void flux(std::string_view input) {
  const auto files = as_files(input);
  static_cast<void>(import_flux(files[0], files.size() > 1 ? files[1] : ""));
}

void trace(std::string_view input) {
  const std::vector<std::string> parts = parts_of(input);
  TraceOptions options;
  if (parts.size() > 1) options.column = parts[1];
  if (parts.size() > 2) options.unit = TraceOptions::Unit::per_row;
  static_cast<void>(parse_trace(decode_text(parts[0], "input"), "input", options));
}

void panel(std::string_view input) {
  const std::vector<std::string> parts = parts_of(input);
  for (const fit::PanelFile& read :
       fit::parse_panel(decode_text(parts[0], "input"), parts.size() > 1 ? parts[1] : "cpu.csv"))
    static_cast<void>(read.values_at(read.start() + read.span() / 2));
}

void frame(std::string_view input) {
  // JPEG and PNG go to their libraries; only PNM is ours.
  try {
    static_cast<void>(codec::decode_frame("P" + std::string(input)));
  } catch (const std::runtime_error& refusal) {
    throw BadInput({}, refusal.what());
  }
}

const std::map<std::string, std::function<void(std::string_view)>> targets{
    {"scenario", scenario},
    {"flux", flux},
    {"frame", frame},
    {"panel", panel},
    {"cassandra", [](auto input) { return import_cassandra(as_files(input)); }},
    {"pipeline",
     [](auto input) { return import_pipeline(as_files(input), {.interval = seconds(9)}); }},
    {"profile", [](auto input) { return read_profile(as_files(input)[0]); }},
    {"stress", [](auto input) { return parse_stress(decode_text(input, "input"), "input"); }},
    {"trace", trace}};

}  // namespace
}  // namespace spillway

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  static const auto& target = spillway::targets.at(std::getenv("SPILLWAY_FUZZ"));
  try {
    target({reinterpret_cast<const char*>(bytes), size});
  } catch (const spillway::BadInput&) {
    // A refusal is a right answer.
  }
  return 0;
}
