"""The cores, who used them, and the JVMs' collections."""

import contextlib
import os
import platform
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

TICK_S = 1 / os.sysconf("SC_CLK_TCK")
CORES = sorted(os.sched_getaffinity(0))
PAUSE = re.compile(r"\[(\d+)ms\] GC\(\d+\) Pause (\w+).* (\d+)M->(\d+)M\(\d+M\) ([\d.]+)ms")


@dataclass(frozen=True)
class Collection:
    pause_ms: float
    freed_bytes: int
    left_bytes: int


def description() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    java = subprocess.check_output(["java", "--version"], text=True).splitlines()[0]
    return (
        f"{len(CORES)} cores of {model[1] if model else platform.machine()}, {memory:.0f} GiB, "
        f"Linux {platform.release().split('-')[0]}, {java}"
    )


def threads_of(pid: int) -> list[Path]:
    return list(Path(f"/proc/{pid}/task").iterdir())


def pin(pid: int, cores: list[int]) -> None:
    # The second pass finds threads that began during the first.
    for _ in range(2):
        for thread in threads_of(pid):
            with contextlib.suppress(ProcessLookupError):
                os.sched_setaffinity(int(thread.name), cores)


def make_nice(pid: int, niceness: int) -> None:
    for thread in threads_of(pid):
        with contextlib.suppress(ProcessLookupError):
            os.setpriority(os.PRIO_PROCESS, int(thread.name), niceness)


@contextlib.contextmanager
def busy_neighbour(core: int) -> Iterator[None]:
    """A process that takes all of a core that the scheduler will give it."""
    with subprocess.Popen(["sh", "-c", "while :; do :; done"]) as neighbour:
        os.sched_setaffinity(neighbour.pid, [core])
        try:
            yield
        finally:
            neighbour.kill()


def cpu_s(process_or_thread: Path) -> float:
    fields = (process_or_thread / "stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) * TICK_S


def process_cpu_s(pids: list[int]) -> float:
    return sum(cpu_s(Path(f"/proc/{pid}")) for pid in pids)


def compiler_cpu_s(pids: list[int]) -> float:
    total = 0.0
    for pid in pids:
        for thread in threads_of(pid):
            with contextlib.suppress(FileNotFoundError, ProcessLookupError):
                if "CompilerThre" in (thread / "comm").read_text():
                    total += cpu_s(thread)
    return total


def idle_s(cores: list[int]) -> float:
    """Time that a hypervisor took is not idle, so it counts as interference."""
    names = {f"cpu{core}" for core in cores}
    lines = [line.split() for line in Path("/proc/stat").read_text().splitlines()]
    return sum(int(line[4]) + int(line[5]) for line in lines if line[0] in names) * TICK_S


def context_switches() -> int:
    return int(Path("/proc/stat").read_text().partition("ctxt")[2].split()[0])


def loopback_bytes() -> int:
    """The lab has its own network, so these are all its own."""
    return int(Path("/proc/net/dev").read_text().partition("lo:")[2].split()[0])


def collections(folder: Path, pids: list[int], start: float, end: float) -> list[Collection]:
    """Those that ended between two readings of time.time(). G1's marking pauses are left out."""
    return [
        Collection(float(pause), (int(before) - int(after)) * 2**20, int(after) * 2**20)
        for pid in pids
        for at, kind, before, after, pause in PAUSE.findall((folder / f"gc-{pid}.log").read_text())
        if kind in ("Young", "Full") and start <= int(at) / 1000 < end
    ]
