"""Fits a system's default costs to the lab and the published clusters, and again without each one.

A run takes a second, and the fits would need many thousands. So each case is run once with each
group of costs raised, and taken as linear from there: the time for a message is a sum of costs.
"""

import argparse
import math
import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy
from corpus import (
    LAB,
    NO_SOURCE,
    SYSTEMS,
    Case,
    Costs,
    Measures,
    from_lab,
    predict_all,
    published,
    read_fits,
    write_fits,
)
from scipy.optimize import least_squares
from scores import ROOT, print_table

STEP = 1.5
"""Large enough that the noise of a run does not steer a slope."""
ERROR = {"throughput_per_s": 0.2, "p50_ms": 0.4, "p99_ms": 0.9}
"""The logarithms of the factors by which `spillway fit` lets each miss."""
ROWS_THAT_A_SOURCE_IS_WORTH = 6
"""Its rows share their assumptions, so many of them are no surer than a few."""
ROWS_THAT_THE_LAB_IS_WORTH = 24
"""Nothing is assumed of it, so its errors are half as large."""
DOUBT_OF_A_START = 1.0
DOUBT_BETWEEN_GENERATIONS = 0.5
"""Assumed: logarithms of factors. They decide only what the rows leave open."""

Logs = Any
"""An array of the logarithm of a factor on COSTS, for each profile and each group."""


def as_time(measure: str, value: float) -> float:
    return 1 / max(value, 1e-9) if measure == "throughput_per_s" else min(value, 1e9)


@dataclass(frozen=True)
class Line:
    """One measure of one case, as a function of its profile's costs."""

    source: str
    profile: int
    weight: float
    around: Logs
    miss: float
    """The logarithm of simulated over measured time."""
    shares: Any
    """Of that time, for each group."""

    def error(self, logs: Logs) -> float:
        change = self.shares @ (numpy.exp(logs[self.profile] - self.around) - 1)
        return self.miss + math.log(max(1 + change, 0.05))


class Problem:
    def __init__(self, system: str, each: int) -> None:
        self.groups: list[Costs] = SYSTEMS[system].COSTS
        self.cases = published(system, each) + from_lab(system)
        self.profiles = sorted({case.profile for case in self.cases})
        self.start = numpy.zeros((len(self.profiles), len(self.groups)))

    def costs(self, logs: Logs) -> Costs:
        return {
            key: re.sub(r"^[\d.]+", f"{float(f'{number(value) * math.exp(log):.3g}'):g}", value)
            for group, log in zip(self.groups, logs, strict=True)
            for key, value in group.items()
        }

    def logs_of(self, profiles: dict[str, Costs]) -> Logs:
        firsts = [next(iter(group.items())) for group in self.groups]
        return numpy.log(
            [
                [number(profiles[name].get(key, value)) / number(value) for key, value in firsts]
                for name in self.profiles
            ]
        )

    def lines(self, logs: Logs) -> list[Line]:
        rows = Counter(case.source for case in self.cases)
        lines = []
        for case in self.cases:
            profile = self.profiles.index(case.profile)
            is_lab = case.source == LAB
            worth = ROWS_THAT_THE_LAB_IS_WORTH if is_lab else ROWS_THAT_A_SOURCE_IS_WORTH
            base, *raised = self._runs(case, logs[profile])
            for measure, value in case.measured.items():
                time = as_time(measure, base[measure])
                slopes = [
                    (as_time(measure, one[measure]) / time - 1) / (STEP - 1) for one in raised
                ]
                weight = math.sqrt(worth / rows[case.source]) / ERROR[measure]
                miss = math.log(time / as_time(measure, value))
                shares = numpy.clip(slopes, 0, 1)
                lines.append(Line(case.source, profile, weight, logs[profile], miss, shares))
        return lines

    def _runs(self, case: Case, logs: Logs) -> list[Measures]:
        steps = [0, *numpy.eye(len(self.groups)) * math.log(STEP)]
        return predict_all((case, self.costs(logs + step)) for step in steps)

    def solve(self, lines: list[Line]) -> Logs:
        def residuals(flat: Any) -> Any:
            logs = flat.reshape(self.start.shape)
            common = logs.mean(axis=0)
            # A miss of over about 50% has some other cause than a cost, and pulls no harder.
            misses = [line.weight * softened(line.error(logs), 0.4) for line in lines]
            apart = (logs - common).ravel() * math.sqrt(2) / DOUBT_BETWEEN_GENERATIONS
            return numpy.concatenate([misses, common / DOUBT_OF_A_START, apart])

        return least_squares(residuals, self.start.ravel()).x.reshape(self.start.shape)


def number(quantity: str) -> float:
    return float(re.split(r"[^\d.]", quantity)[0])


def softened(error: float, scale: float) -> float:
    """Its square is the pseudo-Huber loss."""
    return math.copysign(scale * math.sqrt(2 * (math.hypot(1, error / scale) - 1)), error)


def ship(system: str, profile: str, costs: Costs) -> None:
    file = ROOT / "platforms/costs" / system / profile
    text = file.read_text()
    for key, value in costs.items():
        text, found = re.subn(rf"^({key}: {{value: )[^,]+", rf"\g<1>{value}", text, flags=re.M)
        if found != 1:
            raise SystemExit(f"{file} has no line for {key}")
    file.write_text(text)


def main() -> None:
    parser = argparse.ArgumentParser("scripts/fit-corpus", description=__doc__)
    parser.add_argument("system", choices=list(SYSTEMS))
    parser.add_argument("--each", type=int, default=12, help="rows from each source (default 12)")
    parser.add_argument("--rounds", type=int, default=1, help="of slopes, from the last fit on")
    parser.add_argument("--ship", action="store_true", help="write the default profiles too")
    options = parser.parse_args()

    problem = Problem(options.system, options.each)
    logs = problem.logs_of(read_fits(options.system)[NO_SOURCE])
    for _ in range(options.rounds):
        lines = problem.lines(logs)
        logs = problem.solve(lines)
    found = {NO_SOURCE: logs} | {
        source: problem.solve([line for line in lines if line.source != source])
        for source in dict.fromkeys(case.source for case in problem.cases if case.source != LAB)
    }
    fits = {
        left_out: dict(zip(problem.profiles, map(problem.costs, logs), strict=True))
        for left_out, logs in found.items()
    }
    write_fits(options.system, fits)
    for profile, costs in fits[NO_SOURCE].items():
        table = ([key, *(fit[profile][key] for fit in fits.values())] for key in costs)
        print_table(f"{profile}, by the source left out", ["Cost", *fits], table)
        if options.ship:
            ship(options.system, profile, costs)


if __name__ == "__main__":
    main()
