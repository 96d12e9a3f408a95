"""Each group of docs/figures.md: the command that measures it, and the text made of its output."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

# A table's row, by the headings of its columns.
Row = dict[str, str]


@dataclass(frozen=True)
class Group:
    command: str
    render: Callable[[str], str]
    in_readme: bool = False


def keyed(lines: list[list[str]]) -> list[Row]:
    headings, *rows = lines
    return [dict(zip(headings, row, strict=True)) for row in rows]


def markdown_rows(text: str) -> list[Row]:
    """Of the first table in the text."""
    table = re.findall(r"(?:^\|.*\n?)+", text, re.MULTILINE)[0]
    headings, _, *rows = table.splitlines()
    return keyed([[cell.strip() for cell in row.split("|")[1:-1]] for row in [headings, *rows]])


def as_markdown(rows: list[Row], columns: Iterable[str]) -> str:
    headings = list(columns)
    lines = [f"| {' | '.join(headings)} |", "|---" * len(headings) + "|"]
    lines += [f"| {' | '.join(row[heading] for heading in headings)} |" for row in rows]
    return "\n".join(lines)


def reproduced_tables(output: str) -> dict[str, list[Row]]:
    tables = json.loads(output)["tables"]
    return {table["title"]: keyed([table["columns"], *table["rows"]]) for table in tables}


def accuracy(output: str) -> str:
    median, worst = "Throughput: median error", "Worst (repeatability)"
    scores = {(row["Set"], row["Costs"]): row for row in markdown_rows(output)}
    shown = [row for row in scores.values() if row["Set"].startswith(("lab-", "all "))]
    for row in shown:
        row["Worst"] = row[worst].split()[0]
    storm, cassandra, pipeline, published = (
        scores[name, "fitted"]
        for name in ("lab-storm", "lab-cassandra", "lab-pipeline", "all published")
    )
    headline = (
        f"After a fit, the median error of throughput on published clusters is {published[median]} "
        f"(at worst {published['Worst']}). "
        f"In the live lab it is {storm[median]} for Storm, {cassandra[median]} for "
        f"Cassandra and {pipeline[median]} for a pipeline of both (at worst {pipeline['Worst']})."
    )
    latencies = [f"{percentile}: median factor (worst)" for percentile in ("p50", "p99")]
    imported = markdown_rows(output.split("### From an import")[1])
    return "\n\n".join(
        [
            headline,
            as_markdown(shown, ["Set", "Costs", "Rows", median, "Worst", *latencies]),
            as_markdown(imported, ["Row", "Executors", "Measured", "Predicted", "Range"]),
        ]
    )


def corpus(output: str) -> str:
    rows = markdown_rows(output)
    totals = {row["Source"]: row for row in rows}
    cassandra, storm = (
        f"{totals[name]['Throughput: median factor']} ({totals[name]['Too high']} of rows too high)"
        for name in ("**Cassandra**", "**Storm**")
    )
    headline = (
        "On published clusters that no fit has seen, throughput is off by a median factor of "
        f"{cassandra} for Cassandra, and {storm} for Storm."
    )
    return f"{headline}\n\n{as_markdown(rows, rows[0])}"


def load_test(output: str) -> str:
    rows = markdown_rows(output)
    factor = {row["Source"]: row["Throughput: median factor"] for row in rows}
    headline = (
        "After a fit to three rows of a published cluster, its other rows are off by a median "
        f"factor of {factor['**Cassandra**']} for Cassandra, and {factor['**Storm**']} for Storm."
    )
    columns = [name for name in rows[0] if not name.startswith("Inside")]
    return f"{headline}\n\n{as_markdown(rows, columns)}"


def arena(output: str) -> str:
    result = json.loads(output)

    def share(estimate: dict[str, float]) -> str:
        return f"{estimate['mean']:+.2%} ± {estimate['high'] - estimate['mean']:.2%}"

    rows = [
        {
            "Controller": f"`{standing['controller']}`",
            "Cost": f"{standing['cost']['mean']:.2%}",
            "Regret": share(standing["regret"]),
            "On its own settings": share(standing["own_regret"]),
            "Worse than none in": str(standing["worse_than_none"]),
            "Most regret under": max(
                (kind for kind in standing["regret_by_kind"] if "saturated" not in kind),
                key=lambda kind: float(standing["regret_by_kind"][kind]["mean"]),
            ),
        }
        for standing in result["standings"]
    ]
    cost = {row["Controller"].strip("`"): row["Cost"] for row in rows}
    best_fixed = mean(one["fixed"]["best"]["cost"] for one in result["situations"])
    headline = (
        f"On {len(result['situations'])} situations that nothing was tuned on, `combined` costs "
        f"{cost['combined']}, the separate controllers together {cost['together']}, no controller "
        f"{cost['none']}, and the best fixed setting in hindsight {best_fixed:.2%}."
    )
    return f"{headline}\n\n{as_markdown(rows, rows[0])}"


def table(output: str) -> str:
    rows = markdown_rows(output)
    return as_markdown(rows, rows[0])


def speed(output: str) -> str:
    rows = markdown_rows(output)
    figures = {name: value for name, value, *_ in (row.values() for row in rows)}
    writes = figures["Replicated writes a second, under `exact`"]
    headline = f"Message by message, Spillway simulates {writes} replicated writes a second."
    cpu = re.findall(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    where = f"On {cpu[0] if cpu else 'an unnamed processor'}."
    return f"{headline}\n\n{as_markdown(rows, rows[0])}\n\n{where}"


def plans(output: str) -> str:
    winners = re.findall(r"^\d+ of \d+ winners .*", output, re.MULTILINE)[0]
    searches = re.findall(r"^In \d+ of \d+ searches.*", output, re.MULTILINE)[0]
    return f"{winners} {searches}"


def ratios(output: str) -> str:
    lines = [re.split(r" {2,}", line) for line in output.splitlines() if line]
    headings = ["Ratio of CPU times", "Value", "Target", "Outcome"]
    return as_markdown(keyed([headings, *lines]), headings)


def claims(output: str) -> str:
    paper = json.loads(output)
    scorecard = paper["scorecard"]
    holding = [claim for claim in scorecard if claim["verdict"] != "not_reproduced"]
    count = Counter(claim["verdict"] for claim in holding if claim["basis"] == "predicted")
    return (
        f"Of {paper['name']}'s {len(scorecard)} claims, the simulation predicts "
        f"{count['reproduced']}, and {count['under_conditions']} more under stated conditions. "
        f"Another {len(holding) - count.total()} hold by fitting or by construction, and "
        f"{len(scorecard) - len(holding)} do not hold."
    )


def disco(output: str) -> str:
    rows = reproduced_tables(output)["Utility, as a percentage of the oracle's"]
    mean = {row["Situation"]: row for row in rows}["all"]
    return (
        f"On the situations that it was tuned on, our `adaptive` policy reaches {mean['adaptive']}%"
        f" of an oracle's utility, and the paper's policy {mean['paper']}%.\n\n"
    ) + as_markdown(rows, ["Situation", "adaptive", "paper", "threshold", "fixed"])


def arion(output: str) -> str:
    rows = keyed([re.split(r" {2,}", line) for line in output.splitlines() if "  " in line])

    def accuracy_of(predictor: str) -> float:
        return mean(float(row["Accuracy"][:-1]) for row in rows if row["Predictor"] == predictor)

    return (
        "On close calls, our `adaptive` policy predicts overload rightly in "
        f"{accuracy_of('adaptive'):.0f}% of cases, and the paper's policy in "
        f"{accuracy_of('paper'):.0f}%.\n\n"
    ) + as_markdown(rows, rows[0])


def controllers(output: str) -> str:
    tables = reproduced_tables(output)
    rows: dict[str, Row] = {}
    for overload, table in tables.items():
        for row in table:
            mix = row["Controllers"]
            if "+" not in mix:
                rows.setdefault(mix, {"Loss under": mix})[overload] = row["Loss"].split(" ±")[0]
    return as_markdown(list(rows.values()), ["Loss under", *tables])


# A benchmark exits with 1 if it misses its target, and its figures count all the same.
MAY_MISS = " || [ $? = 1 ]"

GROUPS = {
    "corpus": Group(
        "scripts/score-corpus --each 40 --plot docs/corpus.png", corpus, in_readme=True
    ),
    "load-test": Group("scripts/score-corpus --each 40 --fitted", load_test, in_readme=True),
    "twins": Group("scripts/score-twins", table),
    "accuracy": Group("scripts/scoreboard", accuracy, in_readme=True),
    "speed": Group("tests/bench/speed" + MAY_MISS, speed, in_readme=True),
    "commands": Group("tests/bench/commands" + MAY_MISS, table),
    "plan-speed": Group("tests/bench/plan budget" + MAY_MISS, ratios),
    "plans": Group("python3 tests/analysis/plan/random_plans.py build/spillway" + MAY_MISS, plans),
    "disco-paper": Group("spillway reproduce disco --only paper --json", claims, in_readme=True),
    "arion-paper": Group("spillway reproduce arion --json", claims, in_readme=True),
    "disco": Group("spillway reproduce disco --only suite --json", disco),
    "arion": Group(
        "scripts/build bench_arion_rings; build/tests/bench_arion_rings" + MAY_MISS,
        arion,
        in_readme=True,
    ),
    "arena": Group("spillway arena --scoring --json", arena, in_readme=True),
    "controllers": Group("spillway reproduce rivals --json", controllers),
}
