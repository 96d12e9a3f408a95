"""What an operator would save of a pipeline under light load, and then its true capacity.

Two nodes have half of the cores each, and the topology's worker shares the first node's.
"""

import math
import shutil
import statistics
import time
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import machine
from panel import Panel, Slot
from ring import Ring, new_ring
from session import Session, say
from sheet import write_csv
from storm import Cluster

PENDING = 256
WARM_UP_S = 60
# Storm's figures reach Nimbus this often, so snapshots lie a multiple of it apart.
REPORT_S = 10
# A day in brief. Its loads are shares of a first measure of capacity.
SAMPLES = 16
SAMPLE_S = 2
NIGHT, NOON = 0.08, 0.5
WINDOWS = 3
WINDOW_S = 4


@dataclass(frozen=True)
class Workload:
    name: str
    size: int
    work_us: int
    consistency: str


WORKLOADS = [
    Workload("twin-small", 200, 0, "ONE"),
    Workload("twin-quorum", 1000, 50, "QUORUM"),
    Workload("twin-large", 4000, 200, "ONE"),
]
HALVES = [machine.CORES[: len(machine.CORES) // 2], machine.CORES[len(machine.CORES) // 2 :]]
# The ring serves every workload, and ends with the lab.
KEPT = ExitStack()


@dataclass(frozen=True)
class Pipeline:
    ring: Ring
    cluster: Cluster
    panel: Panel

    def start(self, workload: Workload, rate: float = 0) -> None:
        self.panel.slots[Slot.WORK_NS] = workload.work_us * 1000
        self.panel.slots[Slot.QUORUM] = workload.consistency == "QUORUM"
        self.panel.start(PENDING, workload.size, round(rate))

    def throughput(self, seconds: float) -> float:
        start, done = time.monotonic(), self.panel.slots[Slot.DONE]
        time.sleep(seconds)
        return (self.panel.slots[Slot.DONE] - done) / (time.monotonic() - start)

    def new_table(self) -> None:
        """Unlike TRUNCATE, it also clears the counts that nodetool prints."""
        self.panel.drain()
        self.ring.client.execute("DROP TABLE lab.events")
        self.ring.client.execute("CREATE TABLE lab.events (id bigint PRIMARY KEY, body blob)")

    def counters(self) -> list[tuple[float, ...]]:
        """For each node: the time, its writes, their microseconds, and its host's idle time."""
        metric = self.ring.client.metric
        return [
            (
                time.time(),
                metric(node, "ClientRequest,scope=Write", "Latency"),
                metric(node, "ClientRequest,scope=Write", "TotalLatency"),
                machine.idle_s(cores) / len(cores),
            )
            for node, cores in zip(self.ring.nodes, HALVES, strict=True)
        ]


@cache
def warm_pipeline(session: Session) -> Pipeline:
    ring = KEPT.enter_context(new_ring(session, len(HALVES)))
    say("starting Storm")
    shutil.rmtree(session.processes.folder / "storm", ignore_errors=True)
    cluster = Cluster(session.processes, session.text)
    panel = Panel(session.processes, "twins")
    (worker,) = cluster.submit("pipeline", 1, panel, text=session.text, pending=PENDING)
    pipeline = Pipeline(ring, cluster, panel)
    pipeline.start(WORKLOADS[0])
    panel.wait_for_messages(1)
    say("warming up")
    for second in range(0 if session.smoke else round(WARM_UP_S * session.longer)):
        # An idle pool takes other paths than a full one.
        pipeline.start(WORKLOADS[second % len(WORKLOADS)], 1000 if second % 4 == 0 else 0)
        time.sleep(1)
    pipeline.new_table()
    for pid, cores in zip([*ring.pids, worker], [*HALVES, HALVES[0]], strict=True):
        machine.pin(pid, cores)
    return pipeline


def save_snapshot(pipeline: Pipeline, folder: Path) -> None:
    """As docs/importing.md tells an operator to."""
    node = pipeline.ring.nodes[0]
    folder.mkdir(parents=True)
    pipeline.cluster.save_pages(folder)
    (folder / "node.txt").write_text(node.nodetool("info") + node.nodetool("tablestats", "lab"))


def save_dashboards(pipeline: Pipeline, workload: Workload, full: float, folder: Path) -> float:
    """Returns the highest rate that they show."""
    panels: dict[str, list[dict[str, object]]] = {"writes": [], "cpu": [], "write-latency-mean": []}
    highest = 0.0
    before = pipeline.counters()
    for sample in range(SAMPLES):
        daylight = math.sin(math.pi * (sample + 0.5) / SAMPLES) ** 2
        pipeline.start(workload, full * (NIGHT + (NOON - NIGHT) * daylight))
        time.sleep(SAMPLE_S)
        now = pipeline.counters()
        for rows in panels.values():
            rows.append({"Time": str(round(now[0][0] * 1000))})
        total = 0.0
        for node, *ends in zip(pipeline.ring.nodes, before, now, strict=True):
            seconds, writes, waited_us, idle_s = (b - a for a, b in zip(*ends, strict=True))
            panels["writes"][-1][node.name] = f"{writes / seconds:.0f} ops/s"
            panels["cpu"][-1][node.name] = f"{max(0, 1 - idle_s / seconds):.1%}"
            latency = f"{waited_us / writes:.0f} us" if writes else ""
            panels["write-latency-mean"][-1][node.name] = latency
            total += writes / seconds
        before, highest = now, max(highest, total)
    folder.mkdir()
    for name, rows in panels.items():
        write_csv(folder / f"{name}.csv", rows)
    return highest


def measure(workload: Workload, session: Session) -> None:
    pipeline = warm_pipeline(session)
    folder = session.out / f"lab-{workload.name}"
    pipeline.start(workload)
    time.sleep(1)
    full = pipeline.throughput(WINDOW_S)
    say(f"{workload.name} completes about {full:.0f}/s")
    pipeline.new_table()
    pipeline.start(workload, full * NIGHT)
    time.sleep(REPORT_S)
    began = time.monotonic()
    save_snapshot(pipeline, folder / "first")
    highest = save_dashboards(pipeline, workload, full, folder / "dashboards")
    time.sleep((began - time.monotonic()) % REPORT_S)
    save_snapshot(pipeline, folder / "second")
    (folder / "second/status.txt").write_text(pipeline.ring.nodes[0].nodetool("status", "lab"))

    pipeline.start(workload)
    time.sleep(1)
    compiled_s = machine.compiler_cpu_s(pipeline.ring.pids)
    windows = [pipeline.throughput(WINDOW_S) for _ in range(WINDOWS)]
    compiled_s = machine.compiler_cpu_s(pipeline.ring.pids) - compiled_s
    pipeline.new_table()
    row = {
        "cassandra.consistency": workload.consistency,
        "throughput_per_s": statistics.mean(windows),
        "note_slowest_window": min(windows),
        "note_quickest_window": max(windows),
        "note_first_measure": full,
        "note_highest_on_dashboards": highest,
        "note_compiling": compiled_s / (WINDOWS * WINDOW_S * len(machine.CORES)),
        "note_failed": pipeline.panel.slots[Slot.FAILED],
    }
    session.save(workload.name, [row])


TWINS = {workload.name: partial(measure, workload) for workload in WORKLOADS}
