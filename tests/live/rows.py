"""The rows that the lab measures, and which of them a fit may see.

The split was fixed before the first measurement: under a third of each system's rows are fitted,
and none of the pipeline's.
"""

from dataclasses import dataclass, replace
from enum import Enum

from machine import CORES

OPEN_LOOP_IN_FLIGHT = 1000
LIGHT = 0.05
MIDDLE = 0.4


class Place(Enum):
    """The server is the node, or the workers if there is no node. The client is what loads it."""

    HALF = "both on half of the cores"
    ALL = "both on all cores"
    APART = "each on its own half"
    EACH = "two nodes on a half each, and the client with the first"

    def server_cores(self, index: int = 0) -> list[int]:
        half = len(CORES) // 2
        if self is Place.EACH and index > 0:
            return CORES[half:]
        return CORES if self is Place.ALL else CORES[:half]

    def client_cores(self) -> list[int]:
        return CORES[len(CORES) // 2 :] if self is Place.APART else self.server_cores()


@dataclass(frozen=True)
class Row:
    place: Place
    in_flight: int = OPEN_LOOP_IN_FLIGHT
    # For an open loop: its rate, as a share of the most that a like row before it completed.
    share: float = 0
    size: int = 100
    work_us: int = 0
    wait_ms: int = 0
    workers: int = 1
    executors: int = 1
    nodes: int = 1
    factor: int = 1
    consistency: str = "ONE"
    reads: bool = False
    token_aware: bool = True
    fit: bool = False

    def is_like(self, other: "Row") -> bool:
        return replace(self, in_flight=other.in_flight, share=other.share, fit=other.fit) == other


HALF, ALL, APART = Place.HALF, Place.ALL, Place.APART

CASSANDRA = [
    Row(HALF, 256, fit=True),
    Row(HALF, share=LIGHT),
    Row(HALF, 1),
    Row(HALF, 1, size=1000, fit=True),
    Row(HALF, 16, size=1000),
    Row(HALF, 256, size=1000, fit=True),
    Row(HALF, share=LIGHT, size=1000, fit=True),
    Row(HALF, share=MIDDLE, size=1000),
    Row(ALL, 256),
    Row(ALL, 1, size=1000),
    Row(ALL, 16, size=1000, fit=True),
    Row(ALL, 256, size=1000),
    Row(ALL, share=LIGHT, size=1000),
    Row(ALL, share=MIDDLE, size=1000),
    Row(APART, 16),
    Row(APART, 256, size=1000),
    Row(APART, share=MIDDLE, size=1000),
]

ON_TWO = Row(Place.EACH, 256, size=1000, nodes=2, factor=2)
WAITING = replace(ON_TWO, consistency="ALL")
# No row at ALL with 256 in flight is fitted, since the ratio of ONE to ALL is a check.
PAIR = [
    replace(ON_TWO, fit=True),
    replace(ON_TWO, in_flight=16),
    replace(ON_TWO, in_flight=1),
    WAITING,
    replace(WAITING, in_flight=64, fit=True),
    replace(WAITING, in_flight=16),
    replace(WAITING, in_flight=1, fit=True),
    replace(WAITING, in_flight=OPEN_LOOP_IN_FLIGHT, share=MIDDLE),
    replace(WAITING, in_flight=OPEN_LOOP_IN_FLIGHT, share=LIGHT),
    replace(ON_TWO, reads=True, fit=True),
    replace(ON_TWO, reads=True, in_flight=1),
    replace(WAITING, reads=True),
    replace(WAITING, reads=True, in_flight=16, fit=True),
    replace(WAITING, reads=True, in_flight=1),
    replace(ON_TWO, factor=1, fit=True),
    replace(ON_TWO, factor=1, token_aware=False),
    replace(ON_TWO, factor=1, reads=True),
    replace(ON_TWO, factor=1, reads=True, token_aware=False),
]

# Three nodes share all the cores. A scenario cannot say that, so only their CPU time is compared.
ON_THREE = Row(ALL, 256, size=1000, nodes=3, factor=3)
TRIO = [
    replace(ON_THREE, consistency=consistency, reads=reads)
    for reads in (False, True)
    for consistency in ("ONE", "QUORUM", "ALL")
]

STORM = [
    Row(HALF, 100, work_us=200, fit=True),
    Row(HALF, share=MIDDLE, work_us=200, fit=True),
    Row(HALF, share=LIGHT, work_us=200),
    Row(HALF, 1, work_us=200, fit=True),
    Row(HALF, 10, work_us=200),
    Row(HALF, 20, work_us=2000),
    Row(HALF, 1000, work_us=20),
    Row(HALF, 20, wait_ms=5),
    Row(HALF, share=MIDDLE, wait_ms=5),
    Row(ALL, 100, work_us=200),
    Row(ALL, share=MIDDLE, work_us=200),
    Row(ALL, 1000, fit=True),
    Row(HALF, 100, work_us=200, workers=2),
    Row(HALF, share=MIDDLE, work_us=200, workers=2),
    Row(HALF, 1, work_us=200, workers=2, fit=True),
    Row(ALL, 100, work_us=200, workers=2),
    Row(ALL, share=MIDDLE, work_us=200, workers=2),
    Row(ALL, 1, wait_ms=5, workers=2),
    Row(ALL, 1000, workers=2, fit=True),
]

PIPELINE = [
    Row(ALL, 256, size=1000, work_us=50),
    Row(ALL, share=LIGHT, size=1000, work_us=50),
    Row(ALL, share=MIDDLE, size=1000, work_us=50),
    Row(ALL, 16, size=1000, work_us=50),
    Row(ALL, 1, size=1000, work_us=50),
    Row(HALF, 256, size=1000, work_us=50),
    Row(APART, 256, size=1000, work_us=50),
]

# The pipeline is imported at a middle load. These rows then test the scenario that came of it.
IMPORTED_AT = 1000
IMPORTED = [
    Row(ALL, 256, size=1000, work_us=300, fit=True),
    Row(ALL, 256, size=20_000, work_us=300),
    Row(ALL, 256, size=1000, work_us=300, executors=2),
]


def settings_of(part: str, row: Row, rate: int) -> dict[str, object]:
    """The keys that make scenarios/validation/lab-PART.yaml, or the import, describe this row."""
    if part == "import":
        return {
            "storm.spouts.spout.rate": "max",
            "storm.max_spout_pending": row.in_flight,
            "storm.bolts.a.parallelism": row.executors,
            "payloads.tuple.size": f"{row.size}B",
            "payloads.events_row.size": f"{row.size}B",
        }
    offered = f"{rate}/s" if rate else "max"
    if row.nodes > 1:
        return {
            "cassandra.replication_factor": row.factor,
            "cassandra.consistency": row.consistency,
            "cassandra.routing": "token_aware" if row.token_aware else "round_robin",
            "streams.load.operation": "read" if row.reads else "write",
            "streams.load.table": "stored" if row.reads else "events",
            "streams.load.rate": offered,
            "streams.load.in_flight": row.in_flight,
        }
    client = "client" if row.place is APART else "server"
    settings: dict[str, object] = {"platform.groups.server.cores": len(row.place.server_cores())}
    if part != "storm":
        settings["platform.groups.client.cores"] = len(APART.client_cores())
    if part == "cassandra":
        return settings | {
            "streams.load.hosts": client,
            "streams.load.size": f"{row.size}B",
            "streams.load.rate": offered,
            "streams.load.in_flight": row.in_flight,
        }
    settings |= {
        "storm.workers": row.workers,
        "storm.spouts.spout.rate": offered,
        "storm.max_spout_pending": row.in_flight,
        "storm.bolts.a.cost": f"{row.work_us}us",
    }
    if part == "pipeline":
        return settings | {"storm.hosts": client}
    return settings | {
        "storm.bolts.b.cost": f"{row.work_us}us",
        "storm.bolts.a.wait": f"{row.wait_ms}ms",
    }


def name_of(part: str, row: Row, rate: int) -> str:
    return " ".join(map(str, [part, *settings_of(part, row, rate).values()]))
