"""Prints, as Markdown, how far Spillway is from the lab's rows and from published ones."""

import argparse
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from from_import import predictions
from scores import (
    LATENCIES,
    MEASURED,
    Row,
    Score,
    figure,
    print_table,
    read_rows,
    settings_of,
    simulate,
)

# Each scenario, and the systems whose costs it uses.
LAB = {
    "lab-cassandra": ["cassandra"],
    "lab-storm": ["storm"],
    "lab-pipeline": ["cassandra", "storm"],
}
PUBLISHED = {
    "azure": ["cassandra"],
    "netflix": ["cassandra"],
}
KINDS = ("default", "fitted")

# For each kind of costs, a score for each row.
Board = dict[str, list[Score]]


def score(scenario: str, folder: Path, default: dict[str, str], fitted: dict[str, str]) -> Board:
    rows = read_rows(folder / f"{scenario}.csv")

    def scores_with(costs: dict[str, str]) -> list[Score]:
        def score_of(row: Row) -> Score:
            return Score(row, simulate(scenario, settings_of(row) | costs))

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return list(pool.map(score_of, rows))

    return {"default": scores_with(default), "fitted": scores_with(fitted)}


def summary_of(scores: list[Score]) -> list[str]:
    held_out = [one for one in scores if one.held_out]
    closed = [one for one in held_out if one.closed_loop]
    cells = [str(len(held_out)), "", ""]
    if closed:
        worst = max(closed, key=lambda one: one.error_beyond_repeatability)
        cells[1] = f"{median(abs(one.throughput_error) for one in closed):.0%}"
        cells[2] = f"{worst.throughput_error:+.0%}"
        if "note_throughput_spread" in worst.row:
            cells[2] += f" (±{float(worst.row['note_throughput_spread']):.0%})"
    for column in ("p50_ms", "p99_ms"):
        factors = [one.latency_factor(column) for one in held_out if one.row.get(column)]
        cells.append(f"{median(factors):.2f} ({max(factors):.1f})" if factors else "")
    counted = [one for one in held_out if "note_collections" in one.row]
    real = sum(int(one.row["note_collections"]) for one in counted)
    return [*cells, f"{real} → {sum(one.collections for one in counted):.0f}" if counted else ""]


def print_summary(boards: dict[str, Board]) -> None:
    print_table(
        "The rows held out",
        ["Set", "Costs", "Rows", "Throughput: median error", "Worst (repeatability)"]
        + ["p50: median factor (worst)", "p99: median factor (worst)", "Collections"],
        ([name, kind, *summary_of(boards[name][kind])] for name in boards for kind in KINDS),
    )


def print_rows(name: str, board: Board) -> None:
    rows = [one.row for one in board["fitted"]]
    keys = [key for key in rows[0] if "." in key and len({row[key] for row in rows}) > 1]
    columns = [column for column in LATENCIES if column in rows[0]]

    def line(default: Score, fitted: Score) -> list[str]:
        row = fitted.row
        cells = [*(row[key] for key in keys), row["use"], figure(float(row["throughput_per_s"]))]
        if "note_throughput_spread" in row and fitted.closed_loop:
            cells[-1] += f" ±{float(row['note_throughput_spread']):.0%}"
        errors = f"{default.throughput_error:+.0%} / {fitted.throughput_error:+.0%}"
        cells.append(errors if fitted.closed_loop else "")
        for column in columns:
            simulated = " / ".join(figure(one.latency_ms(column)) for one in (default, fitted))
            cells.append(f"{figure(float(row[column]))} → {simulated}" if row[column] else "")
        return cells

    print_table(
        f"{name}: measured → default costs / fitted costs",
        [*(".".join(key.split(".")[-2:]) for key in keys), "Use", "Per second", "Error", *columns],
        map(line, board["default"], board["fitted"]),
    )


def main() -> None:
    parser = argparse.ArgumentParser("scripts/scoreboard", description=__doc__)
    parser.add_argument(
        "--lab", type=Path, help="score only this folder, from tests/live/lab and scripts/fit-lab"
    )
    folder = parser.parse_args().lab
    boards: dict[str, Board] = {}
    for name, systems in LAB.items():
        if folder and not (folder / f"{name}.csv").exists():
            continue
        fitted = {
            f"{system}.costs": str(folder.resolve() / f"{system}-costs.yaml") if folder else "lab"
            for system in systems
        }
        boards[name] = score(name, folder or MEASURED, {}, fitted)
    if not boards:
        parser.error(f"{folder} holds no rows of the lab")
    totals: dict[str, Board] = {}
    if not folder:
        for name, systems in PUBLISHED.items():
            default = {f"{system}.costs": "default" for system in systems}
            boards[name] = score(name, MEASURED, default, {})
        totals["all published"] = {
            kind: [one for name in PUBLISHED for one in boards[name][kind]] for kind in KINDS
        }
    print_summary(boards | totals)
    for name, board in boards.items():
        print_rows(name, board)
    if ((folder or MEASURED) / "lab-import.csv").exists():
        print_table(
            "From an import",
            [
                "Row",
                "Executors",
                "Use",
                "Measured",
                "Predicted",
                "Range",
                "Bottleneck",
                "Cores used",
            ],
            predictions(folder or MEASURED),
        )
    if "lab-pipeline" in boards:
        costs = boards["lab-pipeline"]["default"][0].summary["costs"]
        origins = [cost["origin"] for cost in costs if ".costs." in cost["key"]]
        print(f"Of {len(origins)} default costs, {origins.count('assumed')} are only assumed.")


if __name__ == "__main__":
    main()
