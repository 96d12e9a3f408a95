"""`fidelity: auto` against `exact`, on hard cases. Start it with ./skipping.

The ratios are of CPU time. It exits 1 if a target is missed.
"""

import sys

from runs import ROOT, Ratio, median_run, report, run

CASES = ROOT / "tests/sim/skip/scenarios"


def case(name: str) -> str:
    return str(CASES / f"{name}.yaml")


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


if __name__ == "__main__":
    sys.exit(report([], skipping()))
