"""Measured rows as cases to simulate, and the costs that were fitted with each source left out."""

import csv
import hashlib
import json
import math
import os
import random
import tempfile
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from types import ModuleType
from typing import Any

import corpus_cassandra
import corpus_storm
from scores import MEASURED, ROOT, Row, read_rows, settings_of, simulate, spillway

SYSTEMS: dict[str, ModuleType] = {"cassandra": corpus_cassandra, "storm": corpus_storm}
"""Each has scenario_for(row), profile_for(row), COSTS and LAB."""
MEASURES = ("throughput_per_s", "p50_ms", "p99_ms")
LAB = "lab"
NO_SOURCE = "none"
"""What the fit of the shipped costs left out."""
MESSAGES = 150_000
"""About so many are simulated for a row."""
ROUNDS = 100
"""And at least so many for each thread, since a queue takes long to gather at the fullest node."""

Costs = dict[str, str]
Measures = dict[str, float]
Fits = dict[str, dict[str, Costs]]
"""By the source left out, and then by profile."""


@dataclass(frozen=True)
class Case:
    system: str
    source: str
    profile: str
    """The file of default costs that its version takes, within the system's folder."""
    row: Row

    @property
    def measured(self) -> Measures:
        """An open loop's throughput is only its rate."""
        rates = [cell for name, cell in self.row.items() if name.rpartition(".")[2] == "rate"]
        closed = all(rate in ("", "max") for rate in rates)
        return {m: float(self.row[m]) for m in MEASURES[0 if closed else 1 :] if self.row.get(m)}

    def as_observed(self) -> dict[str, float]:
        """Under the headings that `spillway fit` reads."""
        names = {"throughput_per_s": self.row.get("counted") or "throughput_per_s"}
        return {
            f"summary.{names[measure]}" if measure in names else measure: value
            for measure, value in self.measured.items()
        }

    def run(self, costs: Costs) -> Any:
        settings = {f"{self.system}.costs.{key}": value for key, value in costs.items()}
        if self.source == LAB:
            return simulate(self.row["id"], settings | settings_of(self.row))
        with tempfile.NamedTemporaryFile("w", suffix=".yaml") as file:
            json.dump(self.scenario(), file, indent=1)
            file.flush()
            return spillway(["run", file.name], settings)

    def scenario(self) -> dict[str, object]:
        """Only the length of a run is taken from what was measured."""
        messages = max(MESSAGES, ROUNDS * int(self.row.get("threads", 0)))
        seconds = min(messages / float(self.row["throughput_per_s"] or self.row["rate"]), 20)
        length = {"warmup": f"{seconds / 4:.3f}s", "duration": f"{seconds:.3f}s"}
        return dict(length | SYSTEMS[self.system].scenario_for(self.row))


def published(system: str, each: int | None = None) -> list[Case]:
    """A sample has the same rows every time, and a larger one holds a smaller one."""
    cases: list[Case] = []
    rows = read_rows(MEASURED / "corpus" / f"{system}.csv")
    for source, of_source in groupby(rows, lambda row: row["source"]):
        listed = list(of_source)
        for row in random.Random(1).sample(listed, len(listed))[:each]:
            cases.append(Case(system, source, SYSTEMS[system].profile_for(row), row))
    return cases


def from_lab(system: str) -> list[Case]:
    return [
        Case(system, LAB, profile, row | {"id": name})
        for name, profile in SYSTEMS[system].LAB.items()
        for row in read_rows(MEASURED / f"{name}.csv")
        if row["use"] == "fit"
    ]


def predict(case: Case, costs: Costs) -> Measures:
    """Answers are kept for as long as the program, its data and the scenario stay the same."""
    scenario = (MEASURED / f"{case.row['id']}.yaml") if case.source == LAB else None
    inputs = [ROOT / "build/spillway", *sorted((ROOT / "platforms").rglob("*.yaml"))]
    key = [
        [file.stat().st_mtime for file in inputs],
        scenario.read_text() if scenario else case.scenario(),
        case.row,
        costs,
    ]
    kept = ROOT / "build/corpus" / hashlib.sha256(json.dumps(key).encode()).hexdigest()
    if not kept.exists():
        summary = case.run(costs)
        times = {f"{p}_ms": 1000 * (summary["latency_s"][p] or math.inf) for p in ("p50", "p99")}
        kept.parent.mkdir(exist_ok=True)
        counted = summary[case.row.get("counted") or "throughput_per_s"]
        kept.write_text(json.dumps(times | {"throughput_per_s": counted}))
    return dict(json.loads(kept.read_text()))


def predict_all(runs: Iterable[tuple[Case, Costs]]) -> list[Measures]:
    with ThreadPoolExecutor(int(os.environ.get("SPILLWAY_JOBS", 0)) or os.cpu_count()) as pool:
        return list(pool.map(lambda run: predict(*run), runs))


def file_of_fits(system: str) -> Path:
    return MEASURED / "corpus" / f"{system}-fits.csv"


def read_fits(system: str) -> Fits:
    fits: Fits = {}
    for row in read_rows(file_of_fits(system)):
        left_out, profile = row.pop("left_out"), row.pop("profile")
        fits.setdefault(left_out, {})[profile] = row
    return fits


def write_fits(system: str, fits: Fits) -> None:
    rows = [
        {"left_out": left_out, "profile": profile} | costs
        for left_out, profiles in fits.items()
        for profile, costs in profiles.items()
    ]
    with file_of_fits(system).open("w") as stream:
        writer = csv.DictWriter(stream, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
