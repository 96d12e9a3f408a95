"""Simulates measured rows, and says how far each simulation is from its row."""

import csv
import json
import math
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
MEASURED = ROOT / "scenarios/validation"
# Each column of latencies, in ms, and where a summary has it, in seconds.
LATENCIES = {
    "p50_ms": ("latency_s", "p50"),
    "p99_ms": ("latency_s", "p99"),
}

Row = dict[str, str]


def read_rows(file: Path) -> list[Row]:
    with file.open() as stream:
        return list(csv.DictReader(stream))


def settings_of(row: Row) -> dict[str, str]:
    return {key: value for key, value in row.items() if "." in key or key in ("warmup", "duration")}


def simulate(scenario: str, settings: dict[str, str]) -> Any:
    return spillway(["run", str(MEASURED / f"{scenario}.yaml")], settings)


def spillway(command: list[str], settings: dict[str, str]) -> Any:
    words = [str(ROOT / "build/spillway"), *command, "--json"]
    words += [f"--set={key}={value}" for key, value in settings.items()]
    run = subprocess.run(words, capture_output=True, text=True, check=False)
    if run.returncode != 0:
        raise SystemExit(f"{' '.join(words)}\n{run.stderr}")
    return json.loads(run.stdout)


def print_table(title: str, headings: list[str], lines: Iterable[list[str]]) -> None:
    print(f"### {title}\n\n| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
    for line in lines:
        print(f"| {' | '.join(line)} |")
    print()


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


@dataclass(frozen=True)
class Score:
    row: Row
    summary: Any

    @property
    def held_out(self) -> bool:
        return self.row["use"] == "predict"

    @property
    def closed_loop(self) -> bool:
        return all(value == "max" for key, value in self.row.items() if key.endswith(".rate"))

    @property
    def throughput_error(self) -> float:
        return float(self.summary["throughput_per_s"]) / float(self.row["throughput_per_s"]) - 1

    @property
    def error_beyond_repeatability(self) -> float:
        return max(0, abs(self.throughput_error) - float(self.row.get("note_throughput_spread", 0)))

    def latency_ms(self, column: str) -> float:
        section, field = LATENCIES[column]
        return float(1000 * (self.summary[section][field] or math.inf))

    def latency_factor(self, column: str) -> float:
        ratio = self.latency_ms(column) / float(self.row[column])
        return max(ratio, 1 / ratio)

    @property
    def collections(self) -> float:
        """As many as the simulated server would make in the time that the row was measured for."""
        ring = self.summary.get("cassandra")
        servers = ring["nodes"] if ring else self.summary["storm"]["workers"]
        pauses = sum(server["gc"]["pauses"] for server in servers)
        return float(pauses / self.summary["duration_s"] * float(self.row["note_seconds"]))
