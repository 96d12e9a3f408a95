"""Scores each published cluster with costs that were fitted without it, and prints Markdown."""

import argparse
import math
import re
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from statistics import mean, median, quantiles

from corpus import MEASURES, SYSTEMS, Case, Measures, predict_all, published, read_fits
from corpus_refit import fitted_to
from scores import ROOT, figure, print_table

THROUGHPUT = MEASURES[0]
ROWS_OF_A_LOAD_TEST = 3


@dataclass(frozen=True)
class Prediction:
    case: Case
    simulated: Measures


def predictions_for(system: str, each: int | None, shipped: bool) -> list[Prediction]:
    cases = published(system, each)
    fits = None if shipped else read_fits(system)
    runs = [(case, fits[case.source][case.profile] if fits else {}) for case in cases]
    return list(map(Prediction, cases, predict_all(runs)))


def predictions_after_a_fit(system: str, each: int | None) -> list[Prediction]:
    """Each cluster's first closed loops, in the sample's order, are fitted. The rest are scored."""
    clusters: dict[tuple[str, str], list[Case]] = {}
    for case in published(system, each):
        clusters.setdefault((case.source, case.row.get("cluster", "")), []).append(case)
    runs = []
    for (source, _), cases in clusters.items():
        tested = [case for case in cases if THROUGHPUT in case.measured][:ROWS_OF_A_LOAD_TEST]
        costs = fitted_to(tested, read_fits(system)[source][tested[0].profile])
        runs += [(case, costs) for case in cases if case not in tested]
    return list(map(Prediction, (case for case, _ in runs), predict_all(runs)))


def ratios(predictions: list[Prediction], measure: str = THROUGHPUT) -> list[float]:
    return [
        max(one.simulated[measure], 1e-9) / one.case.measured[measure]
        for one in predictions
        if measure in one.case.measured
    ]


def median_factor(of: list[float]) -> float:
    return median(max(ratio, 1 / ratio) for ratio in of)


def model_error(predictions: list[Prediction]) -> tuple[float, float]:
    """Real over simulated throughput, in nine rows of ten."""
    cuts = quantiles([1 / ratio for ratio in ratios(predictions)], n=20, method="inclusive")
    return cuts[0], cuts[-1]


def held_by_the_others(source: str, everything: list[Prediction]) -> list[bool]:
    low, high = model_error([one for one in everything if one.case.source != source])
    own = ratios([one for one in everything if one.case.source == source])
    return [low <= 1 / ratio <= high for ratio in own]


def held_by_the_profile(predictions: list[Prediction]) -> list[bool]:
    profile = ROOT / "platforms/costs" / predictions[0].case.system / "default.yaml"
    low, high = map(float, re.findall(r"capacity_\w+: ([\d.]+)", profile.read_text()))
    return [low <= 1 / ratio <= high for ratio in ratios(predictions)]


def summary_line(name: str, predictions: list[Prediction], held: list[bool]) -> list[str]:
    throughput, *latencies = (ratios(predictions, measure) for measure in MEASURES)
    return [
        name,
        str(len(predictions)),
        f"{median_factor(throughput):.2f}",
        f"{mean(ratio > 1 for ratio in throughput):.0%}",
        "{:.2f} to {:.2f}".format(*model_error(predictions)),
        f"{mean(held_by_the_profile(predictions)):.0%}",
        f"{mean(held):.0%}",
        *(f"{median_factor(of):.1f}" if of else "" for of in latencies),
    ]


def row_line(one: Prediction) -> list[str]:
    measured = one.case.measured
    pairs = (
        f"{figure(measured[m])} → {figure(one.simulated[m])}" if m in measured else ""
        for m in MEASURES
    )
    return [one.case.source, one.case.row["id"], *pairs]


def plot(systems: dict[str, list[Prediction]], file: Path) -> None:
    from matplotlib.figure import Figure

    page = Figure(figsize=(4.5 * len(systems), 4.5), layout="tight")
    for place, (system, predictions) in enumerate(systems.items(), 1):
        axes = page.add_subplot(1, len(systems), place, title=system.title())
        closed = [one for one in predictions if THROUGHPUT in one.case.measured]
        for source, of_source in groupby(closed, lambda one: one.case.source):
            dots = [(one.case.measured[THROUGHPUT], one.simulated[THROUGHPUT]) for one in of_source]
            axes.loglog(*zip(*dots, strict=True), "o", markersize=4, alpha=0.7, label=source)
        ends = axes.get_xlim()
        for factor, style, label in ((1, "-", None), (2, ":", "a factor of 2"), (0.5, ":", None)):
            axes.plot(ends, [end * factor for end in ends], "k" + style, linewidth=0.8, label=label)
        axes.set(xlabel="Measured, a second", ylabel="Predicted, a second")
        axes.legend()
    page.savefig(file, dpi=90)


def main() -> None:
    parser = argparse.ArgumentParser("scripts/score-corpus", description=__doc__)
    add = parser.add_argument
    add("--each", type=int, help="rows from each source, in place of all")
    add("--only", choices=list(SYSTEMS), help="one system")
    add("--shipped", action="store_true", help="with the default costs, which saw every source")
    add("--fitted", action="store_true", help="after `spillway fit` on three rows of each source")
    add("--rows", action="store_true", help="print every row too")
    add("--plot", type=Path, help="draw predicted against measured in this file")
    add("--most", type=float, default=math.inf, help="fail if throughput's median factor is higher")
    options = parser.parse_args()

    systems = {
        system: predictions_after_a_fit(system, options.each)
        if options.fitted
        else predictions_for(system, options.each, options.shipped)
        for system in ([options.only] if options.only else SYSTEMS)
    }
    lines = []
    for system, predictions in systems.items():
        all_held = []
        for source, of_source in groupby(predictions, lambda one: one.case.source):
            all_held += (held := held_by_the_others(source, predictions))
            lines.append(summary_line(f"`{source}`", list(of_source), held))
        lines.append(summary_line(f"**{system.title()}**", predictions, all_held))
    print_table(
        "Published clusters",
        ["Source", "Rows", "Throughput: median factor", "Too high", "Real over simulated: 90%"]
        + ["Inside `model_error`", "Inside the other sources' 90%"]
        + ["p50: median factor", "p99: median factor"],
        lines,
    )
    if options.rows:
        rows = (row_line(one) for predictions in systems.values() for one in predictions)
        print_table("Measured → simulated", ["Source", "Row", *MEASURES], rows)
    if options.plot:
        plot(systems, options.plot)
    if any(median_factor(ratios(some)) > options.most for some in systems.values()):
        raise SystemExit(f"the median factor has grown beyond {options.most}")


if __name__ == "__main__":
    main()
