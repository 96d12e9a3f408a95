"""Writes and reads on rings of two and three nodes, where a request may wait for another node."""

from dataclasses import replace
from functools import partial

import rows
from bench import Bench
from client import INSERT, SELECT, Query
from ring import Ring, new_ring
from session import Session, say
from sheet import Sheet

STORED_ROWS = 50_000
WARM_UP_S = 40
SETTLE_S = 1
MEASURE_S = 4


def pair(session: Session) -> None:
    measure(session, "pair", rows.PAIR)


def trio(session: Session) -> None:
    measure(session, "trio", rows.TRIO)


def measure(session: Session, part: str, some: list[rows.Row]) -> None:
    with new_ring(session, some[0].nodes, token_aware=True) as ring:
        client = ring.client
        client.execute("CREATE TABLE lab.stored (id bigint PRIMARY KEY, body blob)")
        client.fill(Query(INSERT.replace("events", "stored"), "ALL"), STORED_ROWS, some[0].size)
        ring.flush()
        bench = Bench(
            session.processes.folder,
            client.panel,
            ring.pids,
            [client.pid],
            client.empty_table,
            partial(prepare, ring),
        )
        # A change of the replication factor takes seconds, so the warm-up makes none.
        whole = [replace(row, factor=row.nodes) for row in some if row.in_flight > 1]
        bench.warm_up(whole, WARM_UP_S * session.longer * (some[0].nodes - 1))
        # The compiler goes on for a whole pass, since each row takes paths of its own.
        for row in some:
            if not row.share:
                bench.measure(row, 0, SETTLE_S, MEASURE_S * session.longer)
        sheet = Sheet(session.out, part, SETTLE_S)
        for row in some * session.repeats:
            rate = sheet.rate_of(row)
            repeat = bench.measure(row, rate, SETTLE_S, MEASURE_S * session.longer)
            sheet.add(row, repeat)
            say(f"{rows.name_of(part, row, rate)}: {repeat}")


def prepare(ring: Ring, row: rows.Row) -> None:
    ring.replicate(row.factor)
    query = Query(SELECT.replace("events", "stored"), keys=STORED_ROWS)
    query = query if row.reads else Query(INSERT)
    in_turn = 0 if row.token_aware else row.nodes
    ring.client.ask(replace(query, consistency=row.consistency, coordinators=in_turn))
