"""Measures one repeat of one row, on processes that are already running."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import cycle
from pathlib import Path

import machine
from panel import Panel, Slot, quantile_ms
from rows import ALL, Row


@dataclass(frozen=True)
class Repeat:
    seconds: float
    latencies: list[int]
    failed: int
    server_cpu_s: float
    client_cpu_s: float
    switches: float
    # These two are shares of the cores in use.
    compiling: float
    interference: float
    collections: list[machine.Collection]

    @property
    def throughput(self) -> float:
        return sum(self.latencies) / self.seconds

    def __str__(self) -> str:
        return (
            f"{self.throughput:.0f}/s, p50 {quantile_ms(self.latencies, 0.5):.3g} ms,"
            f" p99 {quantile_ms(self.latencies, 0.99):.3g} ms,"
            f" {self.interference:.0%} interference, {self.compiling:.0%} compiling"
        )


@dataclass(frozen=True)
class Bench:
    folder: Path
    panel: Panel
    server_pids: list[int]
    client_pids: list[int]
    # Makes a repeat start as a simulation does, with nothing left over from the last.
    reset: Callable[[], None] = lambda: None
    prepare: Callable[[Row], None] = lambda _: None

    def warm_up(self, rows: list[Row], seconds: float) -> None:
        """Lets the JVMs compile, on every path that the rows take."""
        end = time.monotonic() + seconds
        for row in cycle(row for row in rows if not row.share):
            if time.monotonic() >= end:
                break
            self.start(replace(row, place=ALL), rate=0)
            time.sleep(1)
            self.panel.drain()

    def measure(self, row: Row, rate: int, settle_s: float, seconds: float) -> Repeat:
        self.reset()
        self.start(row, rate)
        time.sleep(settle_s)
        cores = sorted({*row.place.server_cores(1), *row.place.client_cores()})
        before = self._totals(cores)
        start, latencies_before = time.time(), self.panel.latencies()
        time.sleep(seconds)
        if self.panel.latencies() == latencies_before:
            self.panel.wait_for_messages(row.in_flight + 1 if not rate else 2)
        end, latencies = time.time(), self.panel.latencies()
        failed, server, client, idle, compiler, switches = (
            now - then for now, then in zip(self._totals(cores), before, strict=True)
        )
        self.panel.drain()
        available = (end - start) * len(cores)
        return Repeat(
            seconds=end - start,
            latencies=[now - then for now, then in zip(latencies, latencies_before, strict=True)],
            failed=round(failed),
            server_cpu_s=server,
            client_cpu_s=client,
            switches=switches,
            compiling=compiler / available,
            interference=max(0, 1 - (server + client + idle) / available),
            collections=machine.collections(self.folder, self.server_pids, start, end),
        )

    def start(self, row: Row, rate: int) -> None:
        self.prepare(row)
        for index, pid in enumerate(self.server_pids):
            machine.pin(pid, row.place.server_cores(index))
        for pid in self.client_pids:
            machine.pin(pid, row.place.client_cores())
        self.panel.slots[Slot.WORK_NS] = row.work_us * 1000
        self.panel.slots[Slot.WAIT_NS] = row.wait_ms * 1_000_000
        self.panel.start(row.in_flight, row.size, rate)

    def _totals(self, cores: list[int]) -> list[float]:
        return [
            self.panel.slots[Slot.FAILED],
            machine.process_cpu_s(self.server_pids),
            machine.process_cpu_s(self.client_pids),
            machine.idle_s(cores),
            machine.compiler_cpu_s(self.server_pids + self.client_pids),
            machine.context_switches(),
        ]
