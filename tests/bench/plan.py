"""The CPU time of plans, as ratios."""

import os
import subprocess
import sys
from pathlib import Path

from runs import ROOT, SPILLWAY, Ratio, report, run

CASES = ROOT / "tests" / "analysis" / "plan"
RING = "platform.groups.ring"

RING_ALONE = [
    str(CASES / "defaults" / "default-costs.yaml"),
    "plan.choose=null",
    f"plan.choose={{{RING}.count: '6..93:3', {RING}.type: [i3en.xlarge, i3en.3xlarge, i4i.large,"
    "i4i.xlarge, i4i.2xlarge, i4i.4xlarge, i7i.large, i7i.xlarge, i7i.2xlarge, m6i.xlarge]}",
]
SAME_PLANS = {
    "plan": ["plan", "duration=30s"],
    "growth": ["growth"],
}
Ratios = tuple[list[Ratio], list[Ratio]]
"""Those with a lower bound, and those with an upper one."""


def release() -> Path:
    return Path(os.environ["SPILLWAY_RELEASE"])


def plan_cpu_s(*words: str, program: Path = SPILLWAY) -> float:
    plan = run(*words, command="plan --jobs=1", program=program)
    assert plan.summary["best"] is not None, words
    return plan.cpu_s


def budget() -> Ratios:
    unit = run("ingest", "duration=10s", "warmup=1s", "fidelity=exact", program=release()).cpu_s
    return [], [
        ("budget / the release's 10 s of ingest", plan_cpu_s("budget") / unit, 60.0),
        ("a ring among 300 candidates / the same", plan_cpu_s(*RING_ALONE) / unit, 6.0),
    ]


def against_the_release() -> Ratios:
    ratios = []
    for name, (scenario, *settings) in SAME_PLANS.items():
        words = [str(ROOT / "scenarios" / f"{scenario}.yaml"), *settings, "plan.confidence=90%"]
        before = run(*words, command="plan --jobs=1", program=release()).cpu_s
        ratios.append((f"the release / now: {name}", before / plan_cpu_s(*words), 8.0))
    return ratios, []


def listed() -> Ratios:
    def among(storm: str, ring: str, parallelism: str) -> float:
        return plan_cpu_s(
            str(ROOT / "scenarios/plan.yaml"),
            "duration=30s",
            "plan.choose=null",
            f"plan.choose={{platform.groups.storm.count: '{storm}', storm.bolts.parse.parallelism: "
            f"'{parallelism}', platform.groups.cassandra.count: '{ring}'}}",
        )

    few, many = among("1..10", "3..12", "48..96:24"), among("1..25", "3..42", "40..98:2")
    return [], [("30,000 candidates / 300", many / few, 2.0)]


def winners() -> Ratios:
    words = [sys.executable, str(CASES / "random_plans.py"), str(SPILLWAY)]
    status = subprocess.run(words, check=False).returncode
    return [], [("the exit status of 30 random plans", status, 0)]


if __name__ == "__main__":
    parts = {"budget": budget, "release": against_the_release, "listed": listed, "winners": winners}
    results = [parts[name]() for name in sys.argv[1:] or parts]
    at_least, at_most = ([ratio for result in results for ratio in result[i]] for i in (0, 1))
    sys.exit(report(at_least, at_most))
