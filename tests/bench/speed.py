"""Speed and memory, as ratios of CPU time from one run. Start it with ./speed.

It prints a table, and exits 1 if a figure passes its limit. An aim is what we are working towards.
"""

import math
import re
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import runs
import simpy_ingest
from runs import Run

MESH = str(Path(__file__).with_name("mesh.yaml"))
UNITS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0, "B": 1.0}


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    aim: str = ""
    at_least: float = 0
    at_most: float = math.inf

    def holds(self) -> bool:
        return self.at_least <= self.value <= self.at_most

    def row(self) -> str:
        limit = f"at least {self.at_least:g}" if self.at_least else ""
        limit += f"at most {self.at_most:g}" if self.at_most < math.inf else ""
        limit += "" if self.holds() else ", missed"
        value = float(f"{self.value:.2g}")
        return f"| {self.name} | {value:,.7g} | {limit} | {self.aim} |"


def run(*settings: str) -> Run:
    return runs.run("ingest", *settings)


def day_of_steps() -> str:
    """96 steps from a quarter of the load to all of it, with no level used twice."""
    steps = []
    for step in range(96):
        rate = 5000 * (0.625 - 0.375 * math.cos(2 * math.pi * (step + 0.25) / 96))
        steps.append(f"{{at: {step * 15}min, rate: {rate:.0f}/s}}")
    return f"streams.sensors.rate=[{', '.join(steps)}]"


def costs_of(summary: Any) -> simpy_ingest.Costs:
    values: dict[str, float] = {}
    for cost in summary["costs"]:
        if match := re.fullmatch(r"([\d.e+-]+)(ns|us|ms|s|B)(/B)?", cost["value"]):
            values[cost["key"].split(".")[-1]] = float(match[1]) * UNITS[match[2]]

    def cpu(name: str) -> float:
        per_byte = values.get(f"{name}_cpu_per_byte", 0)
        return values.get(f"{name}_cpu", 0) + per_byte * simpy_ingest.SIZE

    return simpy_ingest.Costs(
        client=cpu("client"),
        coordinator=cpu("coordinator"),
        internode=cpu("internode"),
        mutation=cpu("mutation") + cpu("partition"),
        header=values["header"],
    )


def simpy_writes_a_second(exact: Run) -> float:
    started = time.process_time()
    latencies = simpy_ingest.simulate(costs_of(exact.summary), seconds=1)
    cpu_s = time.process_time() - started
    print(
        f"{cpu_s:8.2f} s for 1 s in SimPy; mean latency {statistics.mean(latencies) * 1e6:.0f} µs"
        f" against {exact.summary['latency_s']['mean'] * 1e6:.0f} µs",
        file=sys.stderr,
    )
    return len(latencies) / cpu_s


def same_costs_as(other: Run) -> list[str]:
    costs = [cost for cost in other.summary["costs"] if ".costs." in cost["key"]]
    sections = {cost["key"].rpartition(".")[0] for cost in costs}
    return [f"{section}=none" for section in sections] + [
        f"{cost['key']}={cost['value']}" for cost in costs
    ]


def cost_of_a_message(run_for: Callable[[str], Run], short_s: float, long_s: float) -> float:
    """What a longer run adds. That leaves out the start, and the look at the aged ring."""
    short, long = (run_for(f"duration={seconds}s") for seconds in (short_s, long_s))
    more = long.summary["messages"]["completed"] - short.summary["messages"]["completed"]
    return float((long.cpu_s - short.cpu_s) / more)


def against_release(release: Path) -> list[Figure]:
    def both(scenario: str, long_s: float, *settings: str) -> tuple[float, float]:
        exact = partial(runs.run, scenario, "fidelity=exact", "warmup=1s", *settings)
        costs = same_costs_as(exact("duration=2s", program=release))
        before = cost_of_a_message(partial(exact, program=release), 2, long_s)
        return cost_of_a_message(partial(exact, *costs), 2, long_s), before

    def speed(name: str, costs: tuple[float, float], aim: str) -> Figure:
        return Figure(f"Times as quick as release 0.2: {name}", costs[1] / costs[0], aim, 1.2)

    brief = ("ingest", "fidelity=exact", "warmup=1s", "duration=10s")
    before = runs.run(*brief, program=release)
    now = runs.run(*brief, *same_costs_as(before))
    day_before = runs.run("traces", program=release)
    day = runs.run("traces", *same_costs_as(day_before))
    ingest = both("ingest", 60)
    return [
        Figure("Replicated writes a second, under `exact`", 1 / ingest[0]),
        Figure("Times as quick as SimPy", 1 / ingest[0] / simpy_writes_a_second(now), "125", 30),
        speed("`ingest`", ingest, "4"),
        speed(
            "`ingest` on full cores", both("ingest", 60, "platform.groups.cassandra.cores=1"), "3"
        ),
        speed("`starter`", both("starter", 400), "3"),
        speed("`traces` at its peak", both("traces", 12, "start=peak", "events=null"), "3"),
        speed("a day of `traces` under `auto`", (day.cpu_s, day_before.cpu_s), "3"),
        Figure("Memory against the release", now.peak_mb / before.peak_mb, "1", 0, 1.2),
    ]


def scaling() -> list[Figure]:
    def ring(hosts: int, nic: str) -> float:
        groups = [f"platform.groups.{group}.nic={nic}" for group in ("clients", "cassandra")]
        exact = partial(run, "fidelity=exact", "warmup=0s", *groups, *runs.scaled(hosts // 8))
        return cost_of_a_message(exact, 64 / hosts, 192 / hosts)

    def mesh(hosts: int, rate: str) -> float:
        parts = ("spouts.source", "bolts.first", "bolts.second")
        settings = [
            f"platform.groups.storm.count={hosts}",
            *(f"storm.{part}.parallelism={2 * hosts}" for part in parts),
            f"storm.spouts.source.rate={rate}",
        ]
        seconds = (16 if rate == "max" else 128) / hosts
        # The small cluster is quick, and needs longer to rise above the noise of timing.
        longer = 9 if hosts == 8 else 3
        return cost_of_a_message(partial(runs.run, MESH, *settings), seconds, longer * seconds)

    pairs = {
        "Cassandra, idle links": (ring(128, "1Gbps"), ring(8, "1Gbps")),
        "Cassandra, full links": (ring(128, "20Mbps"), ring(8, "20Mbps")),
        "Storm, idle links": (mesh(128, "128000/s"), mesh(8, "8000/s")),
        "Storm, full links": (mesh(128, "max"), mesh(8, "max")),
    }
    return [
        Figure(f"A message's cost on 128 hosts against 8: {name}", large / small, "1.5", at_most=8)
        for name, (large, small) in pairs.items()
    ]


def skipping() -> list[Figure]:
    exact = run("fidelity=exact", "duration=30s")
    auto = runs.median_run("ingest")
    hour = run("duration=1h")
    day = run("duration=24h", day_of_steps())
    sixty = run(*runs.scaled(10))
    six_hundred = run(*runs.scaled(100))
    # A full ring is seldom skipped, so it is made small. Its backlog grows all the faster.
    overload = [
        "platform.groups.cassandra.cores=1",
        "streams.sensors.rate=50000/s",
        "streams.sensors.buffer=unlimited",
        # Writes queue during a flush, so the short run must have some too.
        "cassandra.memtable_heap_space=64MiB",
    ]
    short, long = run("duration=30s", *overload), run("duration=300s", *overload)
    plain, traced = (
        min(runs.run("starter", "fidelity=exact", command=command).cpu_s for _ in range(3))
        for command in ("run", "run --trace 10")
    )
    return [
        Figure("`auto` against `exact`, speed", exact.cpu_s * 6 / auto.cpu_s, "100", at_least=50),
        Figure("An hour against 180 s, cost", hour.cpu_s / auto.cpu_s, at_most=5),
        Figure("A day of 96 steps against 180 s, cost", day.cpu_s / auto.cpu_s, at_most=100),
        Figure("60 nodes against 6, cost", sixty.cpu_s / auto.cpu_s, at_most=20),
        Figure("600 nodes, MB", six_hundred.peak_mb, at_most=2000),
        Figure("Ten times as long an overload, memory", long.peak_mb / short.peak_mb, at_most=1.5),
        Figure("A traced run against a plain one, cost", traced / plain, at_most=1.1),
    ]


def main() -> int:
    figures = [*against_release(Path(sys.argv[1])), *scaling(), *skipping()]
    print("| Figure | Value | Limit | Aim |\n|---|---|---|---|")
    print("\n".join(figure.row() for figure in figures))
    return 0 if all(figure.holds() for figure in figures) else 1


if __name__ == "__main__":
    sys.exit(main())
