"""How long a replica takes to put a row in its memtable, by the node's own timer."""

from itertools import cycle, islice
from statistics import median

import checks
from bench import Bench
from client import Query
from ring import new_ring
from rows import APART, Row
from session import Session
from sheet import spread
from tables import INSERT, new_series

WARM_UP_S = 30
MEASURE_S = 2
# The node adds up whole microseconds.
LOST_TO_ROUNDING_US = 0.5


def puts(session: Session) -> None:
    with new_ring(session, 1) as ring, new_series(ring, "stcs") as table:
        client = ring.client
        bench = Bench(session.processes.folder, client.panel, ring.pids, [client.pid])

        def put_us(row: checks.Put, seconds: float) -> float:
            client.ask(Query(INSERT, keys=row.keys))
            before = table.metric("WriteTotalLatency"), table.metric("WriteLatency")
            bench.measure(Row(APART, row.in_flight, size=row.size_bytes), 0, 0, seconds)
            total_us = table.metric("WriteTotalLatency") - before[0]
            writes = table.metric("WriteLatency") - before[1]
            return float(total_us / writes) + LOST_TO_ROUNDING_US

        for row in islice(cycle(checks.PUTS), round(WARM_UP_S * session.longer)):
            client.ask(Query(INSERT, keys=row.keys))
            bench.warm_up([Row(APART, 64, size=row.size_bytes)], 1)

        repeats: dict[checks.Put, list[float]] = {}
        for row in checks.PUTS * session.repeats:
            repeats.setdefault(row, []).append(put_us(row, MEASURE_S * session.longer))
        lines = [
            row.columns() | {"put_us": median(some), "note_spread": spread(some)}
            for row, some in repeats.items()
        ]
        session.save("puts", lines)
