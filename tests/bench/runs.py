"""Timed runs of Spillway, and the table of ratios that a benchmark ends with."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
SPILLWAY = ROOT / "build" / "spillway"


@dataclass(frozen=True)
class Run:
    cpu_s: float
    peak_mb: float
    summary: Any

    @property
    def cpu_s_a_message(self) -> float:
        return self.cpu_s / int(self.summary["messages"]["completed"])


def run(scenario: str, *settings: str, command: str = "run", program: Path = SPILLWAY) -> Run:
    words = [str(program), *command.split(), scenario, "--json"]
    words += [f"--set={setting}" for setting in settings]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout is not None
        summary = json.load(process.stdout)
        usage = os.wait4(process.pid, 0)[2]
    result = Run(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6, summary)
    exact = summary.get("fidelity", {}).get("exact_fraction", 1)
    print(
        f"{result.cpu_s:8.2f} s {result.peak_mb:5.0f} MB {exact:8.3%} exact"
        f"  {Path(scenario).stem} {' '.join(settings)[:60]}",
        file=sys.stderr,
    )
    return result


def median_run(scenario: str, *settings: str) -> Run:
    """For a run so short that one timing of it is noisy."""
    return sorted((run(scenario, *settings) for _ in range(5)), key=lambda one: one.cpu_s)[2]


def scaled(times: int) -> list[str]:
    """Settings that multiply the hosts and the load of scenarios/ingest.yaml."""
    return [
        f"platform.groups.cassandra.count={6 * times}",
        f"platform.groups.clients.count={2 * times}",
        f"streams.sensors.count={10 * times}",
    ]


Ratio = tuple[str, float, float]
"""Its name, its value and its bound."""


def report(at_least: list[Ratio], at_most: list[Ratio]) -> int:
    """Prints the ratios, and returns the exit status: 1 if any passes its bound."""
    rows = [(name, value, f"at least {bound}", value >= bound) for name, value, bound in at_least]
    rows += [(name, value, f"at most {bound}", value <= bound) for name, value, bound in at_most]
    print()
    for name, value, target, met in rows:
        print(f"{name:56}{value:8.2f}  {target:14}{'met' if met else 'MISSED'}")
    return 0 if all(met for *_, met in rows) else 1
