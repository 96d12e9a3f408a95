"""Measures a real Storm, Cassandra and Kafka, and writes rows to fit and check the model with."""

import argparse
import os
import shutil
import signal
import sys
import time
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path

import machine
import rows
from bench import Bench
from cassandra import Node
from cells import cells
from client import Client
from kafka import killed_workers
from payload import events_text
from processes import BUILT, LabError, Processes
from puts import puts
from repair import repairs
from rings import pair, trio
from session import Session, say
from sheet import Sheet
from snitch import slow_replicas
from storage import Storage
from storm import Cluster
from tables import overwrites, recent_reads, scans
from twins import twins

# These share one node, in this order. A join leaves a ring that nothing else can use.
ON_ONE_NODE = ("cassandra", "pipeline", "import", "disk", "reads", "expiry", "join")
ON_THEIR_OWN_RINGS = {
    "overwrites": overwrites,
    "recent": recent_reads,
    "scans": scans,
    "puts": puts,
    "cells": cells,
    "snitch": slow_replicas,
    "repair": repairs,
    "pair": pair,
    "trio": trio,
    "twins": twins,
}
PARTS = (*ON_ONE_NODE, "storm", "kafka", *ON_THEIR_OWN_RINGS)
DEFAULT_PARTS = ["cassandra", "pipeline", "storm"]


@dataclass(frozen=True)
class Timing:
    warm_up_s: float
    settle_s: float
    measure_s: float


TIMINGS = {
    "cassandra": Timing(50, 1, 5),
    "pipeline": Timing(30, 1, 5),
    "import": Timing(30, 1, 5),
    "storm": Timing(20, 0.5, 3),
}


class Lab:
    """Starts each system when a part first needs it."""

    def __init__(self, options: argparse.Namespace) -> None:
        self._options = options
        self._folder = BUILT / "run"
        shutil.rmtree(self._folder, ignore_errors=True)
        self._folder.mkdir()
        self._text = self._folder / "events.txt"
        self._text.write_bytes(events_text())
        self._processes = Processes(self._folder, compile_fully=not options.smoke)
        self._session = Session(
            self._processes, self._text, options.out, options.repeats, options.longer, options.smoke
        )
        self._sheets: dict[str, Sheet] = {}

    @cached_property
    def _ring(self) -> tuple[Node, Client]:
        say("starting Cassandra")
        node = Node(self._processes)
        client = Client(self._processes, self._text, [node])
        bench = Bench(self._folder, client.panel, [node.pid], [client.pid])
        bench.warm_up(rows.CASSANDRA, self._timing("cassandra").warm_up_s)
        return node, client

    @cached_property
    def _cluster(self) -> Cluster:
        say("starting Storm")
        return Cluster(self._processes, self._text)

    def run(self, part: str) -> None:
        if part in ON_ONE_NODE:
            self._on_one_node(part)
            return
        for name in ("client", "node1"):
            self._processes.stop(name)
        if part == "storm":
            self._storm()
        elif part == "kafka":
            killed_workers(self._session, self._cluster)
        else:
            if "_cluster" in vars(self):
                self._cluster.stop()
            ON_THEIR_OWN_RINGS[part](self._session)

    def _on_one_node(self, part: str) -> None:
        node, client = self._ring
        if part == "cassandra":
            bench = Bench(self._folder, client.panel, [node.pid], [client.pid], client.empty_table)
            self._measure(part, bench, rows.CASSANDRA)
        elif part == "pipeline":
            self._measure(part, self._pipeline(part, rows.PIPELINE), rows.PIPELINE)
        elif part == "import":
            for executors, group in groupby(rows.IMPORTED, lambda row: row.executors):
                some = list(group)
                bench = self._pipeline(part, some)
                if executors == 1:
                    self._save_what_it_prints(bench, some[0])
                self._measure(part, bench, some)
        else:
            say(f"measuring {part}")
            getattr(Storage(self._processes, node, client, self._options.out), part)()

    def _pipeline(self, part: str, some: list[rows.Row]) -> Bench:
        node, client = self._ring
        topology = self._cluster.run("pipeline", 1, some[0].executors)
        bench = Bench(
            self._folder, topology.panel, [node.pid], topology.worker_pids, client.empty_table
        )
        bench.warm_up(some, self._timing(part).warm_up_s)
        return bench

    def _save_what_it_prints(self, bench: Bench, row: rows.Row) -> None:
        """As docs/importing.md tells an operator to."""
        node, _ = self._ring
        bench.reset()
        bench.start(row, rows.IMPORTED_AT)
        for name in ("first", "second"):
            time.sleep(25)
            folder = self._options.out / "lab-import" / name
            folder.mkdir(parents=True)
            self._cluster.save_pages(folder)
            printed = node.nodetool("info") + node.nodetool("tablestats", "lab")
            (folder / "node.txt").write_text(printed)
        (folder / "status.txt").write_text(node.nodetool("status", "lab"))
        bench.panel.drain()

    def _storm(self) -> None:
        for workers, group in groupby(rows.STORM, lambda row: row.workers):
            some = list(group)
            topology = self._cluster.run("chain", workers)
            bench = Bench(self._folder, topology.panel, topology.worker_pids, [])
            bench.warm_up(some, self._timing("storm").warm_up_s)
            self._measure("storm", bench, some)

    def _timing(self, part: str) -> Timing:
        if self._options.smoke:
            return Timing(0, 0.2, 1)
        usual, times = TIMINGS[part], self._options.longer
        return Timing(usual.warm_up_s * times, usual.settle_s, usual.measure_s * times)

    def _measure(self, part: str, bench: Bench, some: list[rows.Row]) -> None:
        timing = self._timing(part)
        sheet = self._sheets.setdefault(part, Sheet(self._options.out, part, timing.settle_s))
        # A row's repeats lie far apart, so that their spread shows any drift.
        for row in some[:2] if self._options.smoke else some * self._options.repeats:
            rate = sheet.rate_of(row)
            repeat = bench.measure(row, rate, timing.settle_s, timing.measure_s)
            sheet.add(row, repeat)
            say(f"{rows.name_of(part, row, rate)}: {repeat}")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("tests/live/lab", description=__doc__)
    add = parser.add_argument
    add("--out", type=Path, required=True, help="a new or empty folder for the rows")
    add("--parts", nargs="+", choices=PARTS, default=DEFAULT_PARTS, help="default: %(default)s")
    add("--repeats", type=int, default=3, help="of each row (default 3)")
    add("--longer", type=float, default=1, help="multiplies each warm-up and repeat (default 1)")
    add("--minutes", type=float, default=60, help="when to stop, done or not (default 60)")
    add("--smoke", action="store_true", help="a few short rows, to show that the lab works")
    options = parser.parse_args()
    if not all(value > 0 for value in (options.repeats, options.longer, options.minutes)):
        parser.error("--repeats, --longer and --minutes must be above zero")
    if options.out.exists() and (not options.out.is_dir() or any(options.out.iterdir())):
        parser.error(f"{options.out} is not an empty folder")
    if len(machine.CORES) < 2:
        parser.error("the lab needs two cores")
    if os.getpid() != 1:
        parser.error("run it through tests/live/lab, which gives it a network of its own")
    return options


def main() -> None:
    options = parse_options()
    stopped = f"stopped; the rows so far are in {options.out}"
    for number in (signal.SIGALRM, signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: sys.exit(stopped))
    signal.setitimer(signal.ITIMER_REAL, options.minutes * 60)
    options.out.mkdir(parents=True, exist_ok=True)
    (options.out / "lab-machine.txt").write_text(machine.description() + "\n")
    lab = Lab(options)
    try:
        for part in PARTS:
            if part in options.parts:
                lab.run(part)
    except LabError as error:
        sys.exit(f"lab: {error}")


if __name__ == "__main__":
    main()
