"""A new ring of real nodes, with its client."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from cassandra import Node, seeds
from client import Client
from processes import QUICK_COMPILER
from session import Session, say

TOKENS = 16
# Unlike SimpleSnitch, and like the others that production uses, it puts the coordinator first.
SNITCH = "GossipingPropertyFileSnitch"


@dataclass
class Ring:
    session: Session
    nodes: list[Node]
    client: Client
    factor: int = 1

    @property
    def pids(self) -> list[int]:
        return [node.pid for node in self.nodes]

    def replicate(self, factor: int) -> None:
        """It moves no rows."""
        if factor == self.factor:
            return
        self.factor = factor
        self.client.execute(
            "ALTER KEYSPACE lab"
            f" WITH replication = {{'class': 'SimpleStrategy', 'replication_factor': {factor}}}"
        )

    def flush(self) -> None:
        for node in self.nodes:
            self.client.operate(node, "forceKeyspaceFlush", "lab", [])


def tokens_of(index: int, nodes: int) -> str:
    """Evenly spaced and in turn, so that all nodes own the same share."""
    step = 2**64 // (nodes * TOKENS)
    return ",".join(str((turn * nodes + index) * step - 2**63 + 1) for turn in range(TOKENS))


@contextmanager
def new_ring(
    session: Session, count: int, timed: bool = True, token_aware: bool = False, **changes: object
) -> Iterator[Ring]:
    """Each node holds all rows. A ring that is not `timed` is spared the JVM's slow compiler."""
    say(f"starting a ring of {count}")
    jvm = [] if timed else [QUICK_COMPILER]
    # Seeds with tokens of their own can all start at once.
    changes |= {"endpoint_snitch": SNITCH, "seed_provider": seeds(count)}
    nodes = [
        Node(session.processes, i + 1, changes | {"initial_token": tokens_of(i, count)}, jvm)
        for i in range(count)
    ]
    ring = Ring(session, nodes, Client(session.processes, session.text, nodes, token_aware, jvm))
    ring.replicate(count)
    yield ring
    for name in (ring.client.name, *(node.name for node in nodes)):
        session.processes.stop(name)
