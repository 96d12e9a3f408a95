"""What more columns add to a write and to a read of the same bytes, on one node."""

from statistics import median

import checks
from bench import Bench
from client import Query
from ring import new_ring
from rows import APART, Row
from session import Session
from sheet import spread

ROW_BYTES = 768
IN_FLIGHT = 64
WARM_UP_ROUNDS = 5
MEASURE_S = 1.5


def insert(table: str, columns: int, key: str) -> str:
    names = "".join(f", c{i}" for i in range(columns))
    return f"INSERT INTO lab.{table} (id, seq{names}) VALUES ({key}, :seq{', :body' * columns})"


def query_for(row: checks.Cells) -> Query:
    if row.rows_read:
        return Query(f"SELECT * FROM lab.read{row.cells} WHERE id = 0 LIMIT {row.rows_read}")
    return Query(insert(f"written{row.cells}", row.cells, ":id"))


def cells(session: Session) -> None:
    with new_ring(session, 1) as ring:
        client = ring.client
        for count in sorted({row.cells for row in checks.CELLS}):
            names = "".join(f", c{i} blob" for i in range(count))
            for table in (f"written{count}", f"read{count}"):
                columns = f"id bigint, seq bigint{names}, PRIMARY KEY (id, seq)"
                client.execute(f"CREATE TABLE lab.{table} ({columns})")
            most = max(row.rows_read for row in checks.CELLS)
            client.fill(Query(insert(f"read{count}", count, "0")), most, ROW_BYTES // count)
        ring.flush()
        bench = Bench(session.processes.folder, client.panel, ring.pids, [client.pid])

        def cpu_us(row: checks.Cells) -> float:
            client.ask(query_for(row))
            load = Row(APART, IN_FLIGHT, size=ROW_BYTES // row.cells)
            repeat = bench.measure(load, 0, 0.2, MEASURE_S * session.longer)
            if not row.rows_read:
                client.execute(f"TRUNCATE lab.written{row.cells}")
            return repeat.server_cpu_s / sum(repeat.latencies) * 1e6

        for row in checks.CELLS * WARM_UP_ROUNDS:
            cpu_us(row)
        repeats: dict[checks.Cells, list[float]] = {}
        for row in checks.CELLS * session.repeats:
            repeats.setdefault(row, []).append(cpu_us(row))
        lines = [
            row.columns() | {"server_cpu_us": median(some), "note_spread": spread(some)}
            for row, some in repeats.items()
        ]
        session.save("cells", lines)
