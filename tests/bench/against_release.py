"""The engine against a release's, and skipping against the engine. Start it with ./against-release.

All are ratios of CPU time from one run. It exits 1 if a target is missed. `--quick` leaves out
the plan, on which the release spends about twenty minutes.
"""

import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from runs import ROOT, SPILLWAY, Ratio, median_run, report, run, scaled

CASES = ROOT / "tests/sim/skip/scenarios"


def case(name: str) -> str:
    return str(CASES / f"{name}.yaml")


def resolved_by(release: Path, scenario: str, folder: Path) -> str:
    """The scenario with the release's costs written out, so that both programs use them."""
    file = folder / f"{Path(scenario).stem}.yaml"
    file.write_bytes(subprocess.check_output([release, "check", scenario, "--resolved"]))
    return str(file)


def engine(release: Path, folder: Path) -> tuple[list[Ratio], list[Ratio]]:
    saturated = ["streams.sensors.rate=max", "platform.groups.cassandra.cores=2", "duration=4s"]
    speed, memory = [], []
    cases: list[tuple[str, str, list[str], int]] = [
        ("ingest", "ingest", ["duration=10s"], 8),
        ("ingest, ring saturated", "ingest", saturated, 5),
        ("pipeline", "pipeline", [], 5),
    ]
    for name, scenario, settings, bound in cases:
        file = resolved_by(release, scenario, folder)
        # A virtual machine's speed drifts, so the two take turns, and each keeps its best of three.
        turns = [run(file, "fidelity=exact", *settings, program=p) for p in (release, SPILLWAY) * 3]
        before, now = (min(turns[i::2], key=lambda one: one.cpu_s) for i in (0, 1))
        speed.append((f"exact against the release: {name}", before.cpu_s / now.cpu_s, float(bound)))
        memory.append((f"memory against the release: {name}", now.peak_mb / before.peak_mb, 1.0))
    large = [*scaled(100), "fidelity=exact", "warmup=0s", "duration=0.06s"]
    file = resolved_by(release, "ingest", folder)
    before, now = (run(file, *large, program=program) for program in (release, SPILLWAY))
    memory.append(("memory against the release: 600 nodes", now.peak_mb / before.peak_mb, 1.0))
    return speed, memory


def skipping() -> list[Ratio]:
    def in_exact_seconds(name: str, *at_peak: str) -> Ratio:
        exact = run(case(name), "fidelity=exact", "duration=60s", *at_peak)
        return f"{name}, in seconds of exact", 60 * run(case(name)).cpu_s / exact.cpu_s, 60

    peak = run("traces", "fidelity=exact", "duration=20s", "start=peak", "events=null")
    steady = str(ROOT / "tests/analysis/sweep/tiny.yaml")
    one_day, ten_days = (median_run(steady, "fidelity=auto", f"duration={n}d") for n in (1, 10))
    heavy = run(case("heavy-tail"), "duration=4000s").summary["fidelity"]["exact_fraction"]
    quiet = median_run(case("quiet-stream"))
    without = median_run(case("quiet-stream"), "streams.heartbeat=null")
    return [
        in_exact_seconds("noisy-day", "streams.spans.rate=44800/s"),
        in_exact_seconds("rack-down"),
        ("traces, in seconds of exact", 20 * run("traces").cpu_s / peak.cpu_s, 300),
        ("ten steady days against one", ten_days.cpu_s / one_day.cpu_s, 2),
        ("heavy-tail for 4,000 s, share simulated exactly", heavy, 0.5),
        ("quiet-stream against itself without the quiet stream", quiet.cpu_s / without.cpu_s, 1.5),
    ]


def planning(release: Path) -> Ratio:
    """The release takes very long, so it is stopped once it has taken five times as long."""
    now = run(case("plan-ring"), command="plan").cpu_s
    words = [str(release), "plan", case("plan-ring"), "--jobs=1"]
    started = time.monotonic()
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        # With one job on an idle machine, its real time is its CPU time.
        while time.monotonic() - started < 5.1 * now and process.poll() is None:
            time.sleep(0.1)
        stopped = process.poll() is None
        if stopped:
            os.kill(process.pid, signal.SIGTERM)
    name = "plan-ring against the release" + (", which was stopped" if stopped else "")
    return name, (time.monotonic() - started) / now, 5


def main() -> int:
    release = Path(sys.argv[1])
    with tempfile.TemporaryDirectory() as folder:
        speed, memory = engine(release, Path(folder))
    at_most = memory + skipping()
    return report(speed if "--quick" in sys.argv else [*speed, planning(release)], at_most)


if __name__ == "__main__":
    sys.exit(main())
