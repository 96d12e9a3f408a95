"""Times every command on a usual input and on one ten times its size. Start it with ./commands.

Inputs are drawn afresh on each run, unless --seed repeats one. It prints a table, and exits 1 if a
command's CPU time grows faster than its job.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from runs import ROOT, SPILLWAY

LARGE = 10
MOST_GROWTH = 15
"""Ten times the job, and half as much again for the caches that a large input outgrows."""


class Inputs:
    """The files and the command lines for one size of job."""

    def __init__(self, folder: Path, size: int, seed: int) -> None:
        self.folder = folder
        self.size = size
        self.random = random.Random(seed)
        self.rate = self.random.randrange(1500, 2500)
        self.row = self.random.randrange(200, 900)

    def write(self, name: str, text: str) -> str:
        (self.folder / name).write_text(text)
        return name

    def scenario(self, file: str, scale: int, **more: Any) -> str:
        """A pipeline with `scale` times the hosts, bolts, tables and load."""
        bolts: dict[str, Any] = {}
        spouts: dict[str, Any] = {}
        for i in range(scale):
            spouts[f"in{i}"] = {"parallelism": 2, "payload": "row", "rate": f"{self.rate}/s"}
            bolts[f"parse{i}"] = {"parallelism": 4, "inputs": [{"from": f"in{i}"}], "cost": "200us"}
            bolts[f"store{i}"] = {"inputs": [{"from": f"parse{i}"}], "writes": f"t{i}"}
        host = {"cores": 8, "nic": "1Gbps", "price": "300/month"}
        groups = {"storm": host | {"count": 2 * scale}, "ring": host | {"count": 3 * scale}}
        tables = {f"t{i}": {"compaction": "twcs", "ttl": "1d"} for i in range(scale)}
        document = {
            "version": 1,
            "duration": "6s",
            "warmup": "1s",
            "platform": {"groups": groups},
            "payloads": {"row": {"size": f"{self.row}B"}},
            "storm": {"version": "2", "hosts": "storm", "spouts": spouts, "bolts": bolts},
            "cassandra": {"hosts": "ring", "consistency": "QUORUM", "tables": tables},
        }
        return self.write(file, json.dumps(document | more, indent=1))

    def stored_run(self, name: str) -> str:
        if not (self.folder / name).exists():
            scenario = self.scenario("stored.yaml", self.size, duration="2s", name=name)
            cpu_s_of(["run", scenario, "--out", name], self.folder)
        return name

    def run(self) -> list[str]:
        """hosts, bolts, tables and load"""
        return ["run", self.scenario("run.yaml", self.size), "--out", "run"]

    def check(self) -> list[str]:
        """hosts, bolts and tables"""
        return ["check", self.scenario("check.yaml", 10 * self.size)]

    def import_cassandra(self) -> list[str]:
        """tables"""
        tables = (
            f"CREATE TABLE shop.t{i} (id uuid, at timestamp, value text, PRIMARY KEY (id, at))"
            f" WITH default_time_to_live = {self.random.randrange(1, 90) * 86400};\n"
            for i in range(20 * self.size)
        )
        keyspace = (
            "CREATE KEYSPACE shop WITH replication ="
            " {'class': 'SimpleStrategy', 'replication_factor': 3};\n"
        )
        return ["import", "cassandra", self.write("schema.cql", keyspace + "".join(tables))]

    def report(self) -> list[str]:
        """hosts, bolts and tables"""
        return ["report", self.stored_run("first")]

    def compare(self) -> list[str]:
        """hosts, bolts and tables"""
        return ["compare", self.stored_run("first"), self.stored_run("second"), "--out", "both"]

    def sweep(self) -> list[str]:
        """points, of a few messages each"""
        scenario = self.scenario("sweep.yaml", 1, duration="10ms", warmup="0s")
        vary = f"storm.bolts.parse0.cost=1us..{30 * self.size}us"
        return ["sweep", scenario, "--vary", vary, "--out", "sweep"]

    def fit(self) -> list[str]:
        """rows"""
        rates = (self.random.randrange(500, 1500) for _ in range(3 * self.size))
        rows = "".join(f"{rate}/s,{3 + rate / 5000:.3f}\n" for rate in rates)
        observed = self.write("observed.csv", "storm.spouts.in0.rate,p50_ms\n" + rows)
        scenario = self.scenario("fit.yaml", 1, duration="1s", warmup="0s")
        # The rows decide how many steps a fit takes, so with steps the two jobs would differ.
        adjust = ["--adjust", "mutation_cpu", "--steps", "0"]
        return ["fit", scenario, "--observed", observed, *adjust, "--out", "costs.yaml"]

    def plan(self) -> list[str]:
        """candidates"""
        choose = {
            "platform.groups.ring.count": "3..6",
            "platform.groups.storm.count": f"1..{3 * self.size}",
        }
        scenario = self.scenario("plan.yaml", 1, slo={"p99": "250ms"}, plan={"choose": choose})
        return ["plan", scenario]

    def sensitivity(self) -> list[str]:
        """length of the run"""
        scenario = self.scenario(
            "sensitivity.yaml", 1, duration=f"{300 * self.size}ms", warmup="0s"
        )
        return ["sensitivity", scenario]

    def calibrate(self) -> list[str]:
        """lines"""
        lines = (
            json.dumps({"id": self.random.getrandbits(48), "value": self.random.gauss(20, 5)})
            for _ in range(2000 * self.size)
        )
        samples = self.write("lines.jsonl", "\n".join(lines))
        return ["calibrate", samples, "--kind", "lines", "--out", "profile.yaml"]

    def arion_train(self) -> list[str]:
        """nodes"""
        nodes = f"platform.groups.cassandra.count={6 * self.size}"
        return ["arion", "train", "ingest", "--set", nodes, "--quick", "--out", "model.yaml"]

    def reproduce(self) -> list[str]:
        """seeds"""
        return ["reproduce", "disco", "--only", "suite", "--seeds", str(2 * self.size)]


JOBS: list[Callable[[Inputs], list[str]]] = [
    Inputs.run,
    Inputs.check,
    Inputs.import_cassandra,
    Inputs.report,
    Inputs.compare,
    Inputs.sweep,
    Inputs.fit,
    Inputs.plan,
    Inputs.sensitivity,
    Inputs.calibrate,
    Inputs.arion_train,
    Inputs.reproduce,
]


def cpu_s_of(words: list[str], folder: Path = ROOT) -> float:
    with tempfile.TemporaryFile("w+") as errors:
        command = [str(SPILLWAY), *words]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=errors) as run:
            _, status, usage = os.wait4(run.pid, 0)
        # Status 3 is a missed SLO, which is an answer.
        if os.waitstatus_to_exitcode(status) not in (0, 3):
            errors.seek(0)
            sys.exit(f"spillway {' '.join(words)} failed:\n{errors.read()}")
    return float(usage.ru_utime + usage.ru_stime)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help="commands to time, as in `sweep arion_train`")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    options = parser.parse_args()
    print(f"Seed {options.seed}", file=sys.stderr)

    start_up = min(cpu_s_of(["--version"]) for _ in range(5))
    print("| Command | What grows tenfold | CPU s | Then | Growth |\n|---|---|---|---|---|")
    holds = True
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        both = Inputs(Path(small), 1, options.seed), Inputs(Path(large), LARGE, options.seed)
        for job in JOBS:
            if options.only and job.__name__ not in options.only:
                continue
            usual, tenfold = (cpu_s_of(job(inputs), inputs.folder) for inputs in both)
            # Starting the program would hide the growth of a quick job, unless that is quicker yet.
            growth = (tenfold - start_up) / max(usual - start_up, start_up)
            holds &= growth <= MOST_GROWTH
            print(
                f"| `{job.__name__.replace('_', ' ')}` | {job.__doc__} | {usual:.2f}"
                f" | {tenfold:.2f} | {growth:.1f}{'' if growth <= MOST_GROWTH else ', missed'} |",
                flush=True,
            )
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())
