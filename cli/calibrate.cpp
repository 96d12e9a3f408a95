
#include <fmt/format.h>

#include "command.hpp"
#include "spillway/analysis/runner/progress_bar.hpp"
#include "spillway/io/json/fields.hpp"
#include "spillway/io/text/columns.hpp"
#include "spillway/models/core/problem.hpp"
#include "spillway/sim/scenario/profile_file.hpp"
#include "standard_streams.hpp"

namespace spillway::cli {
namespace {

struct CalibrateArguments {
  std::vector<std::string> paths;
  std::string kind;
  std::string out;
  std::string source;
  bool json = false;
};

struct CodecMeans : codec::Summary {};

void declare(Fields& fields, CodecMeans& mean) {
  fields.add("mean_bytes", mean.size, "The mean size of a sample.");
  fields.add("compress_s", mean.compress, "The mean CPU time to compress a sample.");
  fields.add("decompress_s", mean.decompress, "The mean CPU time to decompress a sample.");
  auto& counts = mean.detections;
  if (counts.judged() == 0) return;
  double accuracy = counts.accuracy();
  fields.add("accuracy", accuracy, "The share of frames judged as the original was.",
             Unit::fraction);
  fields.add("true_positives", counts.true_positives, "Motion, found.");
  fields.add("true_negatives", counts.true_negatives, "No motion, and none found.");
  fields.add("false_positives", counts.false_positives, "No motion, but some found.");
  fields.add("false_negatives", counts.false_negatives, "Motion, missed.");
}

struct CalibrateResult {
  std::string profile;
  std::size_t samples = 0;
  Named<CodecMeans> codecs;
};

void declare(Fields& fields, CalibrateResult& result) {
  fields.format(1);
  fields.add("profile", result.profile, "The file that was written.");
  fields.add("samples", result.samples, "How many samples were measured.");
  fields.add("codecs", result.codecs, "The means of each codec.");
}

std::string table_of(const ProfileFile& file, const CalibrateResult& result) {
  const Bytes raw = codec::summarize(file.profile.raw()).size;
  TextRows rows = {{"Codec", "Mean size", "Ratio", "Compress", "Decompress"}};
  if (file.history != codec::History::none) rows[0].emplace_back("Accuracy");
  for (const auto& [name, mean] : result.codecs) {
    auto& row = rows.emplace_back();
    row = {name, readable(mean.size), fmt::format("{:.2f}", raw / mean.size)};
    if (name != "none") row.insert(row.end(), {readable(mean.compress), readable(mean.decompress)});
    if (mean.detections.judged() > 0) {
      row.push_back(fmt::format("{:.1f}%", 100 * mean.detections.accuracy()));
    }
  }
  return fmt::format("{}\nWrote {}: {}.\n", in_columns(rows), result.profile, file.origin);
}

ProfileFile measure(const CalibrateArguments& options) {
  const auto kind = codec::parse_sample_kind(options.kind);
  if (!kind) {
    throw BadInput({.key = "--kind"},
                   fmt::format("must be images, documents or lines, not \"{}\"", options.kind));
  }
  check_profile_destination(options.out);
  const codec::SampleSet samples = codec::gather_samples(
      codec::find_files({options.paths.begin(), options.paths.end()}, *kind), *kind);
  std::string source = options.source;
  if (source.empty()) source = options.paths[0] + (options.paths.size() > 1 ? " and more" : "");
  ProgressBar bar("Calibrating", samples.entries.size());
  return measure_profile(samples, source, [&](std::size_t done) { bar.show(done); });
}

Exit calibrate(const CalibrateArguments& options) {
  const ProfileFile file = measure(options);
  write_profile(options.out, file);
  if (file.kind == codec::SampleKind::images && file.history == codec::History::none) {
    tell("warning: the detector needs two frames or more, so accuracy is not measured");
  }
  CalibrateResult result{options.out, file.profile.raw().size()};
  for (const std::string& name : codec::names_in_order(file.profile))
    result.codecs.emplace_back(name, CodecMeans{codec::summarize(file.profile.with(name))});
  fmt::print("{}", options.json ? to_json(result) : table_of(file, result));
  return Exit::done;
}

const Registration calibrate_command([](Command& root) {
  static CalibrateArguments options;
  root.subcommand("calibrate", "Measure the codecs on your own payloads",
                  "spillway calibrate pages/ --kind documents --out pages.yaml")
      .option("PATH", options.paths, "Files, or folders of them", required)
      .option("--kind KIND", options.kind, "What a sample is: images, documents or lines", required)
      .option("--out FILE", options.out, "The profile to write", required)
      .option("--source WORDS", options.source,
              "What the samples are, for the profile's provenance")
      .flag("--json", options.json, "Print JSON instead of a table")
      .action([] { return calibrate(options); });
});

}  // namespace
}  // namespace spillway::cli
