"""The CPU time of plans, as ratios."""

import sys

from runs import ROOT, Ratio, report, run

CASES = ROOT / "tests" / "analysis" / "plan"
SPEEDS = ", ".join(f"{{speed: {n / 10}, price: {n / 10}/h}}" for n in range(5, 26))

TRACES_PLAN = [
    "events=null",
    # The plan moves this stretch to the peak. Each run of the whole day would cost several runs.
    "duration=30s",
    "plan={load: 3x, survive: [ring/rack1], confidence: none, choose: {"
    "platform.groups.ring.type: [i4i.xlarge, i4i.2xlarge, i4i.4xlarge],"
    "platform.groups.ring.count: '12..108:12', platform.groups.storm.count: 3..6}}",
]


def confidence() -> list[Ratio]:
    cases = {
        "one bolt, 21 speeds": [
            str(CASES / "uncertain.yaml"),
            "duration=60s",
            f"plan.choose={{platform.groups.storm: [{SPEEDS}]}}",
        ],
        "the highest load": [str(CASES / "uncertain.yaml"), "duration=60s"],
        "Storm and Cassandra, 64 candidates": [
            str(CASES / "pipeline.yaml"),
            "duration=200s",
            "uncertain={storm.bolts.parse.cost: 50ms..130ms}",
            "plan.choose={platform.groups.storm.count: 1..8, "
            "platform.groups.cassandra.count: 1..8}",
        ],
    }
    ratios = []
    for name, words in cases.items():
        plain = run(*words, "plan.confidence=none", command="plan")
        safe = run(*words, command="plan")
        assert safe.summary["best"] is not None, name
        ratios.append((f"90% plan / plain plan: {name}", safe.cpu_s / plain.cpu_s, 10.0))
    return ratios


def traces() -> list[Ratio]:
    one = run("traces")
    plan = run("traces", *TRACES_PLAN, command="plan")
    level = plan.summary["levels"][0]
    assert level["candidates"] >= 100
    print(level["best"] or level["limit"])
    return [
        ("a plan at the peak of traces, at 3x / one run of its day", plan.cpu_s / one.cpu_s, 20.0)
    ]


if __name__ == "__main__":
    parts = {"confidence": confidence, "traces": traces}
    sys.exit(report([], [ratio for name in sys.argv[1:] or parts for ratio in parts[name]()]))
