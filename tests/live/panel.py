"""Sets the load and reads its counters, through the file that java/Panel.java maps."""

import mmap
import time
from enum import IntEnum
from pathlib import Path

from processes import BUILT, CONFIG, LabError, Processes

FIRST_BUCKET = 16
BUCKETS = 1400
BUCKET_RATIO = 1.02


class Slot(IntEnum):
    IN_FLIGHT = 0
    RATE = 1
    SIZE = 2
    WORK_NS = 3
    WAIT_NS = 4
    MOST_SENT = 5
    KEYS = 6
    SENT = 7
    DONE = 8
    FAILED = 9
    STATEMENTS = 10
    QUORUM = 11


def quantile_ms(counts: list[int], share: float) -> float:
    left = share * sum(counts)
    for bucket, count in enumerate(counts):
        left -= count
        if count and left <= 0:
            return float(BUCKET_RATIO ** (bucket + 0.5) / 1e6)
    raise ValueError("the histogram is empty")


class Panel:
    def __init__(self, processes: Processes, name: str) -> None:
        self._processes = processes
        self.file: Path = processes.folder / f"{name}.panel"
        self.file.write_bytes(bytes(8 * (FIRST_BUCKET + BUCKETS)))
        with self.file.open("r+b") as stream:
            self.slots = memoryview(mmap.mmap(stream.fileno(), 0)).cast("q")

    def latencies(self) -> list[int]:
        return self.slots[FIRST_BUCKET:].tolist()

    def start(self, in_flight: int, size: int, rate: int = 0) -> None:
        """A rate of zero is a closed loop."""
        self.slots[Slot.RATE] = rate
        self.slots[Slot.SIZE] = size
        self.slots[Slot.IN_FLIGHT] = in_flight

    def send(self, count: int, in_flight: int, size: int) -> None:
        """Sends just that many messages, all of which must succeed."""
        slots = self.slots
        failed = slots[Slot.FAILED]
        goal = slots[Slot.MOST_SENT] = slots[Slot.SENT] + count
        self.start(in_flight, size)
        self._processes.wait_for("messages to be sent", lambda: slots[Slot.SENT] == goal)
        self.drain()
        slots[Slot.MOST_SENT] = 0
        if slots[Slot.FAILED] > failed:
            raise LabError(f"{slots[Slot.FAILED] - failed} of {count} messages failed")

    def wait_for_messages(self, count: int) -> None:
        goal = self.slots[Slot.DONE] + count
        self._processes.wait_for("messages to complete", lambda: self.slots[Slot.DONE] >= goal)

    def drain(self) -> None:
        slots = self.slots
        slots[Slot.IN_FLIGHT] = 0
        time.sleep(0.05)
        self._processes.wait_for(
            "the load to drain", lambda: slots[Slot.SENT] == slots[Slot.DONE] + slots[Slot.FAILED]
        )


class Driven:
    """A program of the lab's, which sends a panel's load and obeys the lines of its input."""

    def __init__(self, processes: Processes, name: str, jvm: list[str], rest: list[str]) -> None:
        """`jvm` ends with the main class, whose arguments are the panel's file and the `rest`."""
        self._processes = processes
        self.name = name
        self.panel = Panel(processes, name)
        arguments = [
            f"-Dlog4j.configurationFile={CONFIG}/worker.xml",
            f"-Dstorm.log.dir={processes.folder}",
            *["-cp", f"{BUILT}/lab.jar:{BUILT}/jars/storm/*"],
            *[*jvm, str(self.panel.file), *rest],
        ]
        self._process = processes.start(name, arguments)
        self.pid = self._process.pid

    def tell(self, line: str) -> None:
        slots = self.panel.slots
        before = slots[Slot.STATEMENTS]
        assert self._process.stdin
        self._process.stdin.write(f"{line}\n".encode())
        self._processes.wait_for(line, lambda: slots[Slot.STATEMENTS] > before)
