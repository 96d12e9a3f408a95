"""The rows that check one mechanism each, and which of them may set a cost.

A row with `fit` may set the costs that its list names. Every other row is held out: the model must
come within 25% of it, in the figures that the list names. The split and the figures were fixed
before the first measurement.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Check:
    fit: bool = False

    def columns(self) -> dict[str, object]:
        settings = {name: value for name, value in vars(self).items() if name != "fit"}
        return {**settings, "use": "fit" if self.fit else "predict"}


@dataclass(frozen=True, kw_only=True)
class Overwrites(Check):
    keys: int
    compaction: str = "stcs"
    overwrite: float = 1
    writes: int = 60_000
    size_bytes: int = 1000


# Compared: the table's mean size during the second half of the writes.
OVERWRITES = [
    Overwrites(keys=2_000),
    Overwrites(keys=20_000),
    Overwrites(keys=20_000, compaction="lcs"),
    Overwrites(keys=20_000, compaction="ucs"),
    Overwrites(keys=2_000, overwrite=0.5),
]


@dataclass(frozen=True, kw_only=True)
class RecentRead(Check):
    within_s: int


# Compared: the mean number of SSTables for a read. The last row reads the table's whole life.
RECENT = [RecentRead(within_s=seconds) for seconds in (10, 60, 240, 600)]


@dataclass(frozen=True, kw_only=True)
class Scan(Check):
    rows: int = 1
    tombstones: int = 0
    size_bytes: int = 100


# May set: the CPU time for a row, a byte and a tombstone that a read meets.
# Compared: the mean time that a read takes beyond that of the first row.
SCANS = [
    Scan(fit=True),
    Scan(tombstones=10_000, fit=True),
    Scan(rows=1000, fit=True),
    Scan(rows=1000, size_bytes=1000, fit=True),
    Scan(tombstones=2_000),
    Scan(tombstones=50_000),
    Scan(rows=200, tombstones=5_000),
    Scan(rows=4000),
    Scan(rows=400, size_bytes=400),
]


@dataclass(frozen=True, kw_only=True)
class Put(Check):
    # Partitions. Without any, each row has its own.
    keys: int
    in_flight: int
    size_bytes: int = 100


# May set: the CPU time in which a writer has its partition to itself.
PUTS = [
    Put(keys=1, in_flight=1, fit=True),
    Put(keys=1, in_flight=64, fit=True),
    Put(keys=1, in_flight=1, size_bytes=1000, fit=True),
    Put(keys=0, in_flight=1, fit=True),
    Put(keys=0, in_flight=64, fit=True),
]


@dataclass(frozen=True, kw_only=True)
class Cells(Check):
    cells: int
    # Without any, it is a write.
    rows_read: int = 0


# May set: the CPU time for a cell that is written, and for one that is read.
# Compared: the node's CPU time for a request, over that with one cell.
CELLS = [
    Cells(cells=cells, rows_read=rows_read, fit=cells != 12)
    for rows_read in (0, 20)
    for cells in (1, 12, 32)
]


@dataclass(frozen=True, kw_only=True)
class SlowReplica(Check):
    slowed: bool = True
    dynamic_snitch: bool = True
    # The third node is the slow one, so with two it coordinates nothing.
    coordinators: int = 2


# Compared: the share of reads that reach the third node, from the moment that it slows.
SLOW_REPLICAS = [
    SlowReplica(slowed=False),
    SlowReplica(),
    SlowReplica(coordinators=3),
    SlowReplica(dynamic_snitch=False),
]


@dataclass(frozen=True, kw_only=True)
class Repair(Check):
    rows: int
    size_bytes: int = 1000
    # Of those rows, how many the second node never got.
    missed: int = 0


# May set: the CPU time for a byte and a partition that is validated or streamed.
# Compared: the time that the repair takes.
REPAIRS = [
    Repair(rows=300_000, fit=True),
    Repair(rows=400_000, size_bytes=100, fit=True),
    Repair(rows=150_000),
    Repair(rows=250_000, size_bytes=300),
    Repair(rows=150_000, missed=1_500, fit=True),
    Repair(rows=150_000, missed=15_000),
]


@dataclass(frozen=True, kw_only=True)
class KilledWorker(Check):
    rate_per_s: int
    since_commit_s: float
    ackers: int = 1
    partitions: int = 1
    commit_period_s: int = 10


# May set: the time that a worker takes to start.
# Compared: the duplicates, and the longest that a message waits to be read for the first time.
KILLED_WORKERS = [
    KilledWorker(rate_per_s=200, since_commit_s=3, fit=True),
    KilledWorker(rate_per_s=400, since_commit_s=8),
    KilledWorker(rate_per_s=400, since_commit_s=6, ackers=0),
    KilledWorker(rate_per_s=300, since_commit_s=5, partitions=4),
]
