"""The scenario that a user would write for a published measurement of Cassandra."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from scores import Row

Section = dict[str, Any]

ONE_WAY_IN_A_ZONE = "100us"
"""Assumed wherever a source gives no figure. Round trips in one zone take 0.1 to 0.4 ms."""
STRESS_KEYS = 1_000_000
"""cassandra-stress's default population, for a run that is given a duration."""

COSTS = [
    {"coordinator_cpu": "12us"},
    {"read_cpu": "12us", "read_cpu_per_sstable": "12us"},
    {"internode_cpu": "8us"},
    {"handover_cpu": "50us"},
    {"wait_cpu": "80us"},
    {"wake_delay": "50us"},
    {
        "coordinator_cpu_per_byte": "1.5ns/B",
        "internode_cpu_per_byte": "1.5ns/B",
        "mutation_cpu_per_byte": "3ns/B",
    },
    {"client_cpu": "5us", "client_wait_cpu": "30us"},
    {"client_delay": "77us"},
]
"""The groups that a fit scales. They start from the lab's CPU times, and from no published row."""
LAB = {"lab-pair": "5/default.yaml"}


@dataclass
class SetUp:
    """What a source says, or we assume, beyond the columns of its rows."""

    cassandra: Section
    table: Section
    row_bytes: int
    ring: Section
    clients: Section
    platform: Section = field(default_factory=lambda: {"latency": ONE_WAY_IN_A_ZONE})
    partitions: int | None = None
    """If they are not simply the rows stored."""
    reads: Section = field(default_factory=dict)


def azure(row: Row) -> SetUp:
    # All from the source. Its commit log has a disk of its own, and some rows have Azure's host
    # cache or another read-ahead, none of which a scenario can say.
    machine: Section = {"type": "Standard_DS14_v2"}
    ring = dict(machine)
    if row["variant"] == "local_ssd":
        speeds = {"read": "768MB/s", "write": "384MB/s", "iops": 48000}
        ring["disk"] = speeds | {
            "size": "224GiB",
            "latency": "200us",
        }  # Microsoft's; latency assumed
    cassandra = {
        "version": "3.11.4",
        "gc": "g1",
        "driver": {"version": 3},
        "num_tokens": 64,
        "concurrent_writes": 64,
        "concurrent_reads": 64,
        "concurrent_compactors": 4,
        "compaction_throughput": "128MiB/s",
    }
    if row["variant"] == "cold":
        # The page cache was dropped, and few rows are read twice.
        ring["memory"], cassandra["heap"] = "9GiB", "8GiB"
    platform: Section = {"latency": "50us"}
    if row["datacenters"] == "2":
        # Half of the source's round trip. The bandwidth is assumed.
        platform["between_datacenters"] = {"latency": "13.5ms", "bandwidth": "12Gbps"}
    return SetUp(cassandra, {"compression": "none"}, int(row["row_bytes"]), ring, machine, platform)


def benchant(row: Row) -> SetUp:
    # Assumed: one zone, and that YCSB's random letters do not compress.
    return SetUp(
        {"version": "5.0.3", "gc": "zgc", "heap": "30543MiB"},
        {"compaction": "ucs", "compression_ratio": 1, "columns": 10},
        int(row["row_bytes"]),
        {"type": row["type"]},
        {"type": row["client_type"]},
    )


def hcassandra(row: Row) -> SetUp:
    # Assumed: the default cassandra.yaml and heap, and clients of the servers' generation.
    return SetUp(
        {"version": "3.0.6", "driver": {"version": 3}},
        {"compression": "none", "overwrite": "100%", "columns": 5},
        int(row["row_bytes"]),
        {"type": row["type"]},
        {"type": row["type"], "cores": 16},
        partitions=STRESS_KEYS,
    )


def k8ssandra(row: Row) -> SetUp:
    # NoSQLBench's cql-tabular2 has eight texts of 10 to 340 letters. It writes to 100 wide
    # partitions, and reads 1 to 10 rows at a time. Assumed: they compress to a half, and the
    # client is a machine like the servers.
    machine = {"type": {"E8s_v4": "Standard_E8s_v4"}.get(row["type"], row["type"])}
    ring: Section = machine | {"racks": 3}
    if row["variant"] in ("ec2", "eks"):
        ring["disk"] = {"type": "gp2", "size": "3400GB"}
    if row["variant"] == "aks-ultra":
        ring["disk"] = {"read": "200MB/s", "write": "200MB/s", "iops": 10000, "latency": "500us"}
    return SetUp(
        {"version": "4.0", "gc": "g1", "heap": "31GiB"},
        {"compression_ratio": 0.5, "columns": 8},
        870,
        ring,
        machine,
        {"latency": ONE_WAY_IN_A_ZONE, "between_racks": {"latency": "300us"}},
        partitions=100,
        reads={"read_rows": 5},
    )


SOURCES: dict[str, Callable[[Row], SetUp]] = {
    source.__name__: source for source in (azure, benchant, hcassandra, k8ssandra)
}


def profile_for(row: Row) -> str:
    older = SOURCES[row["source"]](row).cassandra["version"] < "4"
    return "default.yaml" if older else "5/default.yaml"


def stream_for(row: Row, set_up: SetUp, processes: int) -> Section:
    reads, deletes = float(row["reads"]), float(row["deletes"])
    only_inserts = reads == 0 and set_up.partitions is None
    threads = int(row["threads"]) // int(row["processes"])
    return set_up.reads | {
        "table": "rows",
        "count": processes,
        "threads": threads,
        "in_flight": threads,
        "rate": f"{row['rate']}/s" if row["rate"] else "max",
        "size": f"{set_up.row_bytes}B",
        "operation": {"read": reads, "write": round(1 - reads - deletes, 9), "delete": deletes},
        "keys": "distinct"
        if only_inserts
        else {"uniform": set_up.partitions or int(row["rows_stored"])},
    }


def table_for(row: Row, set_up: SetUp) -> Section:
    """As it is halfway through the measurement."""
    rows = int(row["rows_stored"] or set_up.partitions or 0)
    stored = rows * set_up.row_bytes * set_up.table.get("compression_ratio", 1)
    table = set_up.table | {"data": f"{stored:.0f}B"}
    if updates := float(row["updates"]):
        table["overwrite"] = round(updates / (1 - float(row["reads"]) - float(row["deletes"])), 6)
    return table


def scenario_for(row: Row) -> Section:
    set_up = SOURCES[row["source"]](row)
    datacenters = int(row["datacenters"])
    # With one client, it is in the first datacenter. Otherwise each has its share.
    served = min(datacenters, int(row["processes"]))
    groups: Section = {}
    streams: Section = {}
    for i in range(datacenters):
        place = {"datacenter": f"dc{i}"}
        groups[f"ring{i}"] = set_up.ring | place | {"count": int(row["nodes"]) // datacenters}
        if i >= served:
            continue
        hosts = f"clients{i}" if int(row["client_hosts"]) else f"ring{i}"
        groups.setdefault(
            hosts, set_up.clients | place | {"count": int(row["client_hosts"]) // served}
        )
        stream = stream_for(row, set_up, int(row["processes"]) // served)
        streams[f"load{i}"] = stream | {"hosts": hosts}
    ring = {
        "hosts": [f"ring{i}" for i in range(datacenters)],
        "replication_factor": int(row["rf"]),
        "consistency": row["consistency"],
    }
    return {
        "version": 1,
        "platform": set_up.platform | {"groups": groups},
        "cassandra": ring | set_up.cassandra | {"tables": {"rows": table_for(row, set_up)}},
        "streams": streams,
    }
