"""The speed and memory of scenarios/ingest.yaml, as ratios from one run. Start it with ./speed.

Times are CPU times, so other work on the machine matters little. It exits 1 if a target is missed.
"""

import argparse
import math
import re
import statistics
import sys
import time
from typing import Any

import runs
import simpy_ingest
from runs import Ratio, Run

UNITS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0, "B": 1.0}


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
        f" against {exact.summary['latency_s']['mean'] * 1e6:.0f} µs"
    )
    return len(latencies) / cpu_s


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--exact-seconds", type=int, default=180, help="run `exact` this long, and scale to 180 s"
    )
    exact_seconds = parser.parse_args().exact_seconds

    exact = run("fidelity=exact", f"duration={exact_seconds}s")
    exact_rate = exact.summary["messages"]["completed"] / exact.cpu_s
    simpy_rate = simpy_writes_a_second(exact)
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
    ]
    short, long = run(*overload), run("duration=1800s", *overload)

    plain, traced = (
        min(runs.run("starter", "fidelity=exact", command=command).cpu_s for _ in range(3))
        for command in ("run", "run --trace 10")
    )

    at_least: list[Ratio] = [
        ("exact against SimPy, writes a second", exact_rate / simpy_rate, 2),
        ("auto against exact, speed", exact.cpu_s * 180 / exact_seconds / auto.cpu_s, 100),
    ]
    at_most: list[Ratio] = [
        ("an hour against 180 s, cost", hour.cpu_s / auto.cpu_s, 5),
        ("a day of 96 steps against 180 s, cost", day.cpu_s / auto.cpu_s, 100),
        ("60 nodes against 6, cost", sixty.cpu_s / auto.cpu_s, 20),
        ("a traced run against a plain one, cost", traced / plain, 1.1),
        ("600 nodes, MB", six_hundred.peak_mb, 2000),
        ("the reference run, MB", max(auto.peak_mb, exact.peak_mb), 200),
        ("1,800 s against 180 s of overload, memory", long.peak_mb / short.peak_mb, 1.5),
    ]
    print(f"\nexact: {exact_rate:,.0f} writes a second")
    return runs.report(at_least, at_most)


if __name__ == "__main__":
    sys.exit(main())
