"""The scenario that a user would write for a published measurement of Storm."""

from typing import Any

from scores import Row

Section = dict[str, Any]

COSTS = [{"tuple_cpu": "2.5us", "serialize_cpu": "2.5us"}, {"wakeup_cpu": "20us"}]
"""The groups that a fit scales. Nearly every tuple of these rows leaves its worker, so they cannot
tell the first two costs apart. A socket call hardly moves them until Netty's thread is full."""
LAB: dict[str, str] = {}
"""The lab runs Storm 2, whose costs are measured."""

# Each `speed` is assumed: it is the catalogue's for the nearest generation. So are the networks,
# but Alibaba's of 2014, and the hyperthreads of BO4CO's private cloud.
HYPERTHREADED = {"threads_per_core": 2}
HOSTS: dict[str, Section] = {
    "storm-297": HYPERTHREADED | {"cores": 24, "speed": 0.45, "memory": "64GiB", "nic": "1Gbps"},
    "alibaba-2014": HYPERTHREADED | {"cores": 24, "speed": 0.45, "memory": "96GiB", "nic": "2Gbps"},
    "alibaba-2016": HYPERTHREADED
    | {"cores": 32, "speed": 0.5, "memory": "128GiB", "nic": "10Gbps"},
    "C1": {"cores": 1, "speed": 0.45, "memory": "4GiB", "nic": "1Gbps"},
    "C2": {"type": "m1.medium"},
    "C3": {"cores": 3, "speed": 0.45, "memory": "6GiB", "nic": "1Gbps"},
    "C4": {"type": "m3.large"},
}
# What each source says of Storm. Assumed: BO4CO's version, which its tool's example names, and a
# pending limit of 1,000 where there are ackers and no limit is given.
STORM: dict[str, Section] = {
    "storm-297": {"version": "0.9.2", "max_spout_pending": 1000},
    "alibaba-2014": {"version": "0.9.2", "worker_memory": "2GiB"},
    "alibaba-2016": {"version": "1.0.2", "worker_memory": "4GiB"},
    "bo4co": {"version": "0.9.3"},
}
# What each source's splitter emits.
WORDS: dict[str, Section] = {
    # Five sentences, of 55 words in all. Of the 44 that differ, the commonest has 7%.
    "alibaba-2016": {"selectivity": 11, "keys": {"zipf": {"count": 44, "exponent": 0.43}}},
    # The lines of A Tale of Two Cities. Both figures are estimates.
    "bo4co": {"selectivity": 8.7, "keys": {"zipf": {"count": 10000, "exponent": 1}}},
}


def from_spout(row: Row) -> Section:
    """Intel's storm-benchmark, which BO4CO ran, prefers the spout's own worker, except in SOL."""
    local = row["source"] == "bo4co" and row["topology"] != "chain"
    return {"from": "spout", "grouping": "local_or_shuffle" if local else "shuffle"}


def chain(row: Row) -> Section:
    """Bolts that only pass a message on. RollingSort's occasional sort is left out."""
    return {
        f"level{i}": {
            "parallelism": int(row["bolts"]),
            "inputs": [{"from": f"level{i - 1}"} if i else from_spout(row)],
        }
        for i in range(int(row["levels"]))
    }


def word_count(row: Row) -> Section:
    """Both costs are assumed."""
    return {
        "split": WORDS[row["source"]]
        | {
            "parallelism": int(row["bolts"]),
            "inputs": [from_spout(row)],
            "cost": "1us",
            "payload": "word",
        },
        "count": {
            "parallelism": int(row["counters"]),
            "inputs": [{"from": "split", "grouping": "fields"}],
            "cost": "0.5us",
        },
    }


def profile_for(_row: Row) -> str:
    return "default.yaml"


def length_of(row: Row, pending: int) -> Section:
    """The spouts fill their windows at once, in large batches, so a run lasts for three windows."""
    messages = max(3 * pending * int(row["spouts"]), 15_000)
    seconds = min(max(messages / float(row["throughput_per_s"]), 0.05), 20)
    return {"warmup": f"{seconds * 0.4:.3f}s", "duration": f"{seconds:.3f}s"}


def scenario_for(row: Row) -> Section:
    given = {"workers": "workers", "ackers": "ackers", "max_spout_pending": "pending"}
    storm = STORM[row["source"]] | {key: int(row[name]) for key, name in given.items() if row[name]}
    if row["spout_wait_ms"]:
        storm["costs"] = {"spout_sleep": f"{row['spout_wait_ms']}ms"}
    spout = {"parallelism": int(row["spouts"]), "payload": "message", "rate": "max"}
    bolts = word_count(row) if row["topology"] == "wordcount" else chain(row)
    hosts = HOSTS[row["cluster"] or row["source"]] | {"count": int(row["nodes"])}
    return length_of(row, storm.get("max_spout_pending", 0)) | {
        "version": 1,
        "platform": {"latency": "100us", "groups": {"storm": hosts}},
        "payloads": {"message": {"size": f"{row['message_bytes'] or 50}B"}, "word": {"size": "6B"}},
        "storm": storm | {"hosts": "storm", "spouts": {"spout": spout}, "bolts": bolts},
    }
