"""What a user who load-tests gets: costs from `spillway fit` on a few rows of one source."""

import csv
import json
import tempfile
from pathlib import Path
from typing import Any

from corpus import Case, Costs
from scores import spillway

Section = dict[str, Any]


def in_common(sections: list[Section]) -> Section:
    """Each row sets all that it has, so the scenario must have no key that a row lacks."""
    first = sections[0]
    return {
        key: in_common([one[key] for one in sections]) if isinstance(value, dict) else value
        for key, value in first.items()
        if all(key in one for one in sections)
    }


def as_columns(scenario: Section) -> dict[str, str]:
    columns = {key: scenario[key] for key in ("warmup", "duration")}
    for name, section in scenario.items():
        if isinstance(section, dict):
            columns |= {f"{name}.{key}": json.dumps(value) for key, value in section.items()}
    return columns


def fitted_to(cases: list[Case], start: Costs) -> Costs:
    system = cases[0].system
    scenarios = [case.scenario() for case in cases]
    rows = [
        as_columns(scenario) | case.as_observed() | {"use": "fit"}
        for case, scenario in zip(cases, scenarios, strict=True)
    ]
    with tempfile.TemporaryDirectory() as scratch:
        scenario, observed = Path(scratch, "scenario.yaml"), Path(scratch, "rows.csv")
        scenario.write_text(json.dumps(in_common(scenarios)))
        with observed.open("w") as stream:
            names = list({name: 0 for row in rows for name in row})
            writer = csv.DictWriter(stream, names, restval="null")
            writer.writeheader()
            writer.writerows(rows)
        settings = {f"{system}.costs.{key}": value for key, value in start.items()}
        words = ["fit", str(scenario), f"--observed={observed}", f"--out={scratch}/costs.yaml"]
        fit = spillway(words, settings)
    return start | {one["key"].rpartition(".")[2]: one["value"] for one in fit["parameters"]}
