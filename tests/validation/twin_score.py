"""Makes a twin of each of the lab's lightly loaded pipelines, and scores its capacity."""

import sys
import tempfile
from pathlib import Path

from scores import MEASURED, figure, print_table, read_rows, settings_of, spillway

# What an operator knows and the files do not tell. The lab's driver does not read the token map.
KNOWN = {"platform.latency": "5us", "cassandra.routing": "round_robin"}
ONE_CORE = "cores: 1, nic: 40Gbps"
LAYOUTS = {
    "with a node": {"platform.groups.cassandra": f"{{{ONE_CORE}}}", "storm.hosts": "cassandra-0"},
    # No scenario has two nodes on one core, so each gets a core of half the speed.
    "apart": {
        "platform.groups.cassandra": f"{{{ONE_CORE}, speed: 0.5}}",
        "platform.groups.storm": f"{{{ONE_CORE}}}",
    },
}


def score(truth: Path) -> list[str]:
    (row,) = read_rows(truth)
    files = sorted(map(str, truth.with_suffix("").glob("*/*")))
    with tempfile.TemporaryDirectory() as scratch:
        known = KNOWN | LAYOUTS[row["note_worker"]] | settings_of(row)
        fit = spillway(["twin", *files, f"--out={scratch}"], known)
    real, predicted = float(row["throughput_per_s"]), fit["capacity"]["rate_per_s"]
    error = fit["capacity"]["model_error"]
    low, high = predicted * error["capacity_low"], predicted * error["capacity_high"]
    return [
        truth.stem.removeprefix("lab-twin-"),
        f"{float(row['note_highest_on_dashboards']) / real:.0%}",
        figure(real),
        f"{figure(predicted)} ({predicted / real - 1:+.0%})",
        f"{figure(low)} to {figure(high)}",
        "yes" if low <= real <= high else "no",
    ]


def print_twins(folder: Path) -> None:
    if truths := sorted(folder.glob("lab-twin-*.csv")):
        headings = ["Workload", "Highest load seen", "Capacity", "Twin", "Range", "Within it"]
        print_table("Twins from light load", headings, map(score, truths))


if __name__ == "__main__":
    print_twins(Path(sys.argv[1]) if sys.argv[1:] else MEASURED)
