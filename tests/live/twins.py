"""What an operator would save of a pipeline under light load, and then its true capacity.

The cores make two hosts. Either each has a node, and the topology's worker shares the first, or
the worker has the first to itself, and the two nodes share the second.
"""

import math
import shutil
import statistics
import time
from dataclasses import dataclass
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
SAMPLES = 12
SAMPLE_S = 1.75
NIGHT, NOON = 0.08, 0.45
SETTLE_S = 2
WINDOWS = 3
WINDOW_S = 4


@dataclass(frozen=True)
class Workload:
    name: str
    size: int
    work_us: int
    consistency: str
    worker_apart: bool


WORKLOADS = [
    Workload("twin-small", 200, 0, "ONE", worker_apart=False),
    Workload("twin-replicated", 1000, 50, "QUORUM", worker_apart=True),
    Workload("twin-busy-bolt", 500, 150, "ONE", worker_apart=True),
    Workload("twin-large", 4000, 200, "ONE", worker_apart=False),
    Workload("twin-plain", 200, 20, "ONE", worker_apart=True),
    Workload("twin-medium", 2000, 100, "QUORUM", worker_apart=True),
]
HALVES = [machine.CORES[: len(machine.CORES) // 2], machine.CORES[len(machine.CORES) // 2 :]]


@dataclass(frozen=True)
class Pipeline:
    ring: Ring
    cluster: Cluster
    panel: Panel
    worker: int

    def place(self, workload: Workload) -> None:
        machine.pin(self.worker, HALVES[0])
        machine.pin(self.ring.pids[0], HALVES[workload.worker_apart])
        machine.pin(self.ring.pids[1], HALVES[1])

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
        """For each node: the time, its writes, their microseconds, and one host's idle time."""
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


def warm_pipeline(ring: Ring, session: Session) -> Pipeline:
    say("starting Storm")
    shutil.rmtree(session.processes.folder / "storm", ignore_errors=True)
    cluster = Cluster(session.processes, session.text)
    panel = Panel(session.processes, "twins")
    (worker,) = cluster.submit("pipeline", 1, panel, text=session.text, pending=PENDING)
    pipeline = Pipeline(ring, cluster, panel, worker)
    pipeline.start(WORKLOADS[0])
    panel.wait_for_messages(1)
    say("warming up")
    # The classes that nodetool makes a node load would undo some of its compiled code.
    ring.nodes[0].nodetool("tablestats", "lab")
    ring.nodes[0].nodetool("info")
    for second in range(0 if session.smoke else round(WARM_UP_S * session.longer)):
        # An idle pool takes other paths than a full one, and leaves the compilers a core.
        pipeline.start(WORKLOADS[second // 2 % len(WORKLOADS)], 2000 if second % 2 else 0)
        time.sleep(1)
        pipeline.counters()
        if second in (5, 20):
            pipeline.new_table()
    pipeline.new_table()
    return pipeline


def save_snapshot(pipeline: Pipeline, folder: Path) -> None:
    """As docs/importing.md tells an operator to."""
    node = pipeline.ring.nodes[0]
    folder.mkdir(parents=True)
    pipeline.cluster.save_pages(folder)
    (folder / "node.txt").write_text(node.nodetool("info") + node.nodetool("tablestats", "lab"))


def save_dashboards(pipeline: Pipeline, workload: Workload, full: float, folder: Path) -> float:
    """Returns the highest rate that they show."""
    cpu_panels = ["storm-cpu" if workload.worker_apart else "cpu", "cpu"]
    panels: dict[str, list[dict[str, object]]] = {
        name: [] for name in ("writes", "write-latency-mean", *cpu_panels)
    }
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
        for i, (node, *ends) in enumerate(zip(pipeline.ring.nodes, before, now, strict=True)):
            seconds, writes, waited_us, idle_s = (b - a for a, b in zip(*ends, strict=True))
            panels["writes"][-1][node.name] = f"{writes / seconds:.0f} ops/s"
            panels[cpu_panels[i]][-1][f"host{i + 1}"] = f"{max(0, 1 - idle_s / seconds):.1%}"
            latency = f"{waited_us / writes:.0f} us" if writes else ""
            panels["write-latency-mean"][-1][node.name] = latency
            total += writes / seconds
        before, highest = now, max(highest, total)
    folder.mkdir()
    for name, rows in panels.items():
        write_csv(folder / f"{name}.csv", rows)
    return highest


def measure(pipeline: Pipeline, workload: Workload, session: Session) -> None:
    folder = session.out / f"lab-{workload.name}"
    pipeline.place(workload)
    pipeline.start(workload)
    time.sleep(SETTLE_S)
    full = pipeline.throughput(WINDOW_S)
    say(f"{workload.name} completes about {full:.0f}/s")
    pipeline.new_table()
    pipeline.start(workload, full * NIGHT)
    began = time.monotonic() + REPORT_S
    status = pipeline.ring.nodes[0].nodetool("status", "lab")
    time.sleep(max(0, began - time.monotonic()))
    save_snapshot(pipeline, folder / "first")
    (folder / "first/status.txt").write_text(status)
    time.sleep(1)
    highest = save_dashboards(pipeline, workload, full, folder / "dashboards")
    time.sleep((began - time.monotonic()) % REPORT_S)
    save_snapshot(pipeline, folder / "second")

    pipeline.start(workload)
    time.sleep(SETTLE_S)
    pids = {"worker": pipeline.worker} | {node.name: node.pid for node in pipeline.ring.nodes}
    compiled_s = machine.compiler_cpu_s(list(pids.values()))
    used_s = {name: machine.process_cpu_s([pid]) for name, pid in pids.items()}
    windows = [pipeline.throughput(WINDOW_S) for _ in range(WINDOWS)]
    used_s = {name: machine.process_cpu_s([pid]) - used_s[name] for name, pid in pids.items()}
    compiled_s = machine.compiler_cpu_s(list(pids.values())) - compiled_s
    pipeline.new_table()
    row = {
        "cassandra.consistency": workload.consistency,
        "note_worker": "apart" if workload.worker_apart else "with a node",
        "throughput_per_s": statistics.mean(windows),
        "note_slowest_window": min(windows),
        "note_quickest_window": max(windows),
        "note_first_measure": full,
        "note_highest_on_dashboards": highest,
        "note_compiling": compiled_s / (WINDOWS * WINDOW_S * len(machine.CORES)),
        "note_failed": pipeline.panel.slots[Slot.FAILED],
    }
    for name, seconds in used_s.items():
        row[f"note_{name}_cpu_us"] = seconds * 1e6 / (sum(windows) * WINDOW_S)
    session.save(workload.name, [row])


def twins(session: Session) -> None:
    with new_ring(session, len(HALVES)) as ring:
        pipeline = warm_pipeline(ring, session)
        for workload in WORKLOADS:
            measure(pipeline, workload, session)
        pipeline.cluster.stop()
