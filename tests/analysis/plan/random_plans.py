"""Makes seeded random plans, and runs each winner for a simulated day on seeds that it has not met.

Exits with 1 if over one winner in 40 misses its SLO, if any loses over 1% of its messages, or if
`cheapest` costs over a quarter more than an exhaustive search of day-long runs finds.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

DAY_S = 86_400
AFFORDABLE_S = 60
LOSS_LIMIT = 1e-4
COUNT = "platform.groups.ring.count"


@dataclass(frozen=True)
class Case:
    about: str
    scenario: dict[str, Any]
    counts: list[int]
    loses_a_rack: bool


def random_case(number: int) -> Case:
    draw = random.Random(number)
    strategy = ["stcs", "lcs", "twcs", "ucs"][number % 4]
    loses_a_rack = number % 3 == 2
    disk_mb_s = draw.choice([40, 80, 150, 600])
    cores = draw.choice([1, 2, 4])
    row_kb = draw.choice([4, 10, 25, 100])
    written_mb_s = draw.uniform(3, 14)
    rate = round(written_mb_s * 1000 / row_kb)
    ttl = draw.choice(["3h", "8h", "unlimited"])
    disk_gb = draw.choice([500, 1000, 4000])
    counts = list(range(3, 19, 3) if loses_a_rack else range(3, 17))

    streams = {
        "w": {"hosts": "app", "rate": f"{rate}/s", "size": f"{row_kb}kB", "keys": "distinct"}
    }
    if draw.random() < 0.25:
        streams["r"] = streams["w"] | {"operation": "read", "rate": f"{rate // 5}/s"}
    ring = {
        "count": 3,
        "cores": cores,
        "memory": draw.choice(["8GiB", "32GiB"]),
        "nic": "10Gbps",
        "racks": ["a", "b", "c"] if loses_a_rack else 1,
        "disk": {
            "write": f"{disk_mb_s}MB/s",
            "read": f"{2 * disk_mb_s}MB/s",
            "size": f"{disk_gb}GB",
        },
        "price": "1/h",
    }
    scenario = {
        "version": 1,
        "duration": draw.choice(["15s", "30s", "60s"]),
        "warmup": "2s",
        "seed": number,
        "platform": {"groups": {"app": {"count": 1, "cores": 8, "nic": "10Gbps"}, "ring": ring}},
        "cassandra": {
            "hosts": "ring",
            "consistency": "QUORUM",
            "driver": {"idempotent": True},
            "compaction": strategy,
            "ttl": ttl,
            "gc_grace": "1h",
        }
        | ({"compaction_window": "2h"} if strategy == "twcs" else {}),
        "streams": streams,
        "slo": {"p99": draw.choice(["100ms", "250ms"]), "loss": LOSS_LIMIT, "disk": "80%"},
        "plan": {
            "horizon": "1d",
            "survive": ["a"] if loses_a_rack else [],
            "choose": {COUNT: counts},
        },
    }
    about = (
        f"{strategy}, ttl {ttl}, {rate}/s of {row_kb} kB{' and reads' if 'r' in streams else ''}, "
        f"{cores} cores, {disk_gb} GB at {disk_mb_s} MB/s{', a rack lost' if loses_a_rack else ''}"
    )
    return Case(about, scenario, counts, loses_a_rack)


def call(program: str, *words: object, timeout: float | None = None) -> Any:
    command = [program, *map(str, words), "--json"]
    done = subprocess.run(command, capture_output=True, check=False, timeout=timeout)
    if done.returncode not in (0, 3):
        sys.exit(done.stderr.decode())
    return json.loads(done.stdout)


def holds(summary: Any) -> bool:
    return bool(summary["slo"]["met"])


def holds_a_day(program: str, file: Path, case: Case, count: int) -> bool:
    """What has been lost or filled stays so, which spares a ring that is too small its day."""
    settings = [f"--set={COUNT}={count}", "--seed=9000"]
    if case.loses_a_rack:
        settings.append("--set=events=[{at: 2s, hosts: ring/a, down: true}]")
    duration = 300
    while True:
        run = ("run", file, f"--set=duration={duration}s", *settings)
        summary = call(program, *run, timeout=AFFORDABLE_S)
        lost_too_much = summary["loss_fraction"] * duration > LOSS_LIMIT * DAY_S
        if duration == DAY_S or lost_too_much or "disk" in summary["slo"]["missed"]:
            return holds(summary) and duration == DAY_S
        # A ring whose disks are full is slow to simulate, so stop when they have passed the limit.
        until_full = summary["cassandra"]["disk_full_in_s"] or DAY_S
        duration = min(8 * duration, duration + round(0.85 * until_full) + 60, DAY_S)


def search(program: str, file: Path, case: Case, cheapest: int) -> str:
    """Whether any ring that is over a fifth cheaper holds for a day."""
    far_cheaper = [count for count in case.counts if count * 1.25 < cheapest]
    try:
        return "DEAR" if any(holds_a_day(program, file, case, n) for n in far_cheaper) else "fair"
    except subprocess.TimeoutExpired:
        return "too slow to search"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--winners", type=int, default=40)
    parser.add_argument("--searches", type=int, default=12, help="cases to search exhaustively")
    arguments = parser.parse_args()

    winners = missed = searched = dear = 0
    worst_loss = 0.0
    number = arguments.first
    while winners < arguments.winners:
        case = random_case(number)
        print(f"{number:3} {case.about}:", end=" ", flush=True)
        number += 1
        with tempfile.TemporaryDirectory() as folder:
            file, out = Path(folder, "case.yaml"), Path(folder, "plan")
            file.write_text(json.dumps(case.scenario))
            plan = call(arguments.program, "plan", file, "--jobs=1", f"--out={out}")
            if plan["best"] is None:
                print("no winner:", plan["levels"][0]["limit"], flush=True)
                continue
            winners += 1
            seed = f"--seed={5000 + number}"
            day = call(arguments.program, "run", out / "scenario.yaml", "--set=duration=1d", seed)
            missed += not holds(day)
            worst_loss = max(worst_loss, day["loss_fraction"])
            best, cheapest = (plan[which]["settings"][COUNT] for which in ("best", "cheapest"))
            outcome = "hold" if holds(day) else f"MISS {day['slo']['missed']}"
            print(f"{best} nodes {outcome} ({day['verdict']})", end="", flush=True)

            if searched < arguments.searches and case.counts[0] * 1.25 < cheapest:
                price = search(arguments.program, file, case, cheapest)
                searched += price in ("fair", "DEAR")
                dear += price == "DEAR"
                print(f"; the cheapest is {cheapest}, which is {price}", end="")
            print(flush=True)

    print(f"{winners - missed} of {winners} winners hold, and the worst loses {worst_loss:.3%}.")
    print(f"In {dear} of {searched} searches, the cheapest costs over a quarter more than it need.")
    return int(missed * 40 > winners or worst_loss > 0.01 or dear > 0)


if __name__ == "__main__":
    sys.exit(main())
