#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "spillway/analysis/studies/arion/parts.hpp"

namespace spillway::arion {
namespace {

using report::Basis;
using report::Series;

const report::Axis streams_axis{.title = "Streams"};
const report::Axis rate_axis{
    .title = "Highest rate of a stream", .unit = spillway::Unit::per_second, .logarithmic = true};

/// One series for each size among the unsplit runs at one replication factor.
std::vector<Series> by_size(std::span<const Measurement> runs, int replication, Series::Style style,
                            const std::string& suffix = "") {
  std::map<Bytes, std::vector<report::Point>> points;
  for (const Measurement& run : runs) {
    if (run.replication_factor != replication || run.substreams > 1) continue;
    points[run.size].push_back({static_cast<double>(run.streams), run.rate.value()});
  }
  std::vector<Series> series;
  for (const auto& [size, line] : points) series.push_back({readable(size) + suffix, style, line});
  return series;
}

void score_rate(Study& study, const Training& training, int streams, Rate published,
                double tolerance) {
  const Rate rate = std::ranges::find_if(training.runs, [&](const Measurement& run) {
                      return run.streams == streams && run.size == Bytes(100) &&
                             run.replication_factor == 3 && run.substreams == 1;
                    })->rate;
  study.score({.claim = streams == 1 ? "Highest rate of one stream"
                                     : fmt::format("Highest rate of each of {} streams", streams),
               .paper = readable(published) + " (Fig. 2)",
               .simulated = readable(rate),
               .basis = Basis::fitted},
              std::abs(rate / published - 1) <= tolerance,
              "It is more than " + percent(tolerance) + " out.");
}

void score_regression(Study& study, const RegressionFit& fit) {
  const auto score_number = [&](const char* name, const char* where, double published,
                                double simulated, double tolerance, Basis basis = Basis::fitted) {
    study.score({.claim = name,
                 .paper = fmt::format("{:.3f} ({})", published, where),
                 .simulated = fmt::format("{:.3f}", simulated),
                 .basis = basis},
                std::abs(simulated - published) <= tolerance,
                fmt::format("It is more than {} out.", tolerance));
  };
  const Regression paper;
  const Regression& ours = fit.regression;
  score_number("σ, two substreams against two streams", "Eq. 2", paper.sigma, ours.sigma, 0.05);
  score_number("θ1, for streams", "Eq. 1", paper.streams, ours.streams, 0.05);
  score_number("θ2, for size", "Eq. 1", paper.log_size, ours.log_size, 0.05);
  score_number("θ3, for replication", "Eq. 1", paper.replication, ours.replication, 0.05);
  score_number("ε", "Eq. 1", paper.intercept, ours.intercept, 0.2);
  score_number("R²", "Eq. 1", 0.858, fit.r_squared, 0.05, Basis::implied);

  constexpr std::array names{"θ1, for streams", "θ2, for size", "θ3, for replication", "ε"};
  const auto* weakest = std::ranges::max_element(fit.coefficients, {}, &Coefficient::p_value);
  study.score({.claim = "Every variable is significant",
               .paper = "p < 0.0001 (Eq. 1)",
               .simulated = fmt::format("p up to {:.2g}", *weakest->p_value),
               .basis = Basis::implied},
              *weakest->p_value < 1e-4,
              fmt::format("The weakest term is {}: {:.3f}, with a standard error of {:.3f}.",
                          names.at(weakest - fit.coefficients.begin()), weakest->value,
                          *weakest->standard_error));
}

}  // namespace

std::string misfit_by_size(const Regression& regression, std::span<const Measurement> runs) {
  std::map<Bytes, std::vector<double>> ratios;
  for (const Measurement& run : runs) {
    ratios[run.size].push_back(
        regression.predicted_rate(run.streams, run.size, run.replication_factor) / run.rate);
  }
  std::vector<std::string> ranges;
  for (const auto& [size, each] : ratios) {
    const auto [least, most] = std::ranges::minmax(each);
    ranges.push_back(
        fmt::format("{} to {} at {}", whole_percent(least), whole_percent(most), readable(size)));
  }
  return fmt::format("Of the simulated rate, Eq. 1 allows {}.", fmt::join(ranges, ", "));
}

Training rerun_training(Study& study) {
  // The paper states its rates and σ for one size and replication factor, so those always run.
  const auto is_stated = [](const Measurement& cell) {
    return cell.size == Bytes(100) && cell.replication_factor == 3;
  };
  std::vector<Measurement> chosen;
  std::size_t others = 0;
  for (const Measurement& cell : training_cells(study.testbed.hosts())) {
    if (is_stated(cell) || others++ % study.stride == 0) chosen.push_back(cell);
  }
  Training training(measure(study.testbed, chosen, true, study.running("Fig. 2")));
  score_rate(study, training, 1, Rate(45'000), 0.10);
  score_rate(study, training, 2, Rate(38'000), 0.10);
  score_rate(study, training, 10, Rate(7000), 0.15);
  score_regression(study, training.fit);

  for (int replication = 1; replication <= 3; ++replication) {
    study.page.figures.push_back(
        {fmt::format("Fig. 2: highest loss-free rate, RF {}", replication),
         "A flat stretch is the limit of a client or a row; the fall is the ring's, shared.",
         report::Chart{streams_axis, rate_axis,
                       by_size(training.runs, replication, Series::Style::line)}});
  }
  study.page.assumptions.emplace_back(
      "Fig. 2's stated rates are for 100 B and RF 3. Each highest rate comes from a brief run with "
      "clients that send as fast as they can, not from three minutes of ramping up.");
  return training;
}

void rerun_figure_4(Study& study, const Regression& trained) {
  const std::vector<Measurement> actual =
      measure(study.testbed,
              study.thinned(cells({3, 5, 6, 7, 9, 11, 12, 13, 14, 15}, {100, 300, 500, 1000}, 3)),
              true, study.running("Fig. 4"));
  std::vector<Measurement> predicted = actual;
  double safe = 0;
  for (Measurement& run : predicted) {
    const Rate rate = trained.predicted_rate(run.streams, run.size, run.replication_factor);
    safe += (rate <= run.rate ? 1.0 : 0.0) / static_cast<double>(actual.size());
    run.rate = rate;
  }
  study.score({.claim = "Eq. 1 is at or below the true rate of equal streams",
               .paper = "84.9% of cases (Fig. 4)",
               .simulated = percent(safe)},
              std::abs(safe - 0.849) <= 0.1, misfit_by_size(trained, actual));

  for (int replication = 1; replication <= 3; ++replication) {
    report::Chart chart{streams_axis, rate_axis, by_size(actual, replication, Series::Style::dots)};
    std::ranges::copy(by_size(predicted, replication, Series::Style::dashed, ", Eq. 1"),
                      std::back_inserter(chart.series));
    study.page.figures.push_back(
        {fmt::format("Fig. 4: predicted and actual rate, RF {}", replication),
         "Stream counts that the model was not trained on.", chart});
  }
  study.page.assumptions.emplace_back(
      "Fig. 4 and Tables III and VI use Eq. 1 as trained on the simulated ring, and count as "
      "reproduced within 10 points.");
}

}  // namespace spillway::arion
