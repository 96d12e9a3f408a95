"""Turns repeats into the CSV files that `spillway fit` reads."""

import csv
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import mean, median

from bench import Repeat
from panel import quantile_ms
from rows import Row, settings_of

# A row's simulation is cut short at this many messages, to keep a fit quick.
MOST_MESSAGES = 150_000


def write_csv(file: Path, lines: Sequence[Mapping[str, object]]) -> None:
    """Whole or not at all, since a run may be cut short."""
    draft = file.with_suffix(".draft")
    with draft.open("w") as stream:
        writer = csv.DictWriter(stream, list(lines[0]), lineterminator="\n")
        writer.writeheader()
        for line in lines:
            writer.writerow({name: rounded(value) for name, value in line.items()})
    draft.replace(file)


def rounded(value: object) -> object:
    return f"{float(f'{value:.4g}'):.12g}" if isinstance(value, float) else value


def spread(values: list[float]) -> float:
    """Half the range over the mean: 0.1 is about ±10%."""
    return round((max(values) - min(values)) / 2 / mean(values), 3)


def results_of(repeats: list[Repeat]) -> dict[str, object]:
    """Repeats are pooled, so that a rare pause weighs in a percentile as it does in a long run."""
    latencies = [sum(counts) for counts in zip(*(one.latencies for one in repeats), strict=True)]
    messages = sum(latencies)
    seconds = sum(one.seconds for one in repeats)
    collections = [collection for one in repeats for collection in one.collections]

    def median_collection(field: str) -> float | str:
        return float(median(getattr(one, field) for one in collections)) if collections else ""

    return {
        "throughput_per_s": messages / seconds,
        "p50_ms": quantile_ms(latencies, 0.5),
        "p99_ms": quantile_ms(latencies, 0.99),
        "note_repeats": len(repeats),
        "note_seconds": seconds,
        "note_throughput_spread": spread([one.throughput for one in repeats]),
        "note_p50_spread": spread([quantile_ms(one.latencies, 0.5) for one in repeats]),
        "note_p99_spread": spread([quantile_ms(one.latencies, 0.99) for one in repeats]),
        "note_interference": round(max(one.interference for one in repeats), 3),
        "note_compiling": round(max(one.compiling for one in repeats), 3),
        "note_failed": sum(one.failed for one in repeats),
        "note_server_cpu_us": sum(one.server_cpu_s for one in repeats) / messages * 1e6,
        "note_client_cpu_us": sum(one.client_cpu_s for one in repeats) / messages * 1e6,
        "note_switches": sum(one.switches for one in repeats) / messages,
        "note_collections": len(collections),
        "note_pause_ms": median_collection("pause_ms"),
        "note_freed_bytes": median_collection("freed_bytes"),
        "note_left_bytes": median_collection("left_bytes"),
    }


class Sheet:
    """One part's rows, written again after each repeat."""

    def __init__(self, folder: Path, part: str, settle_s: float) -> None:
        self._file = folder / f"lab-{part}.csv"
        self._part = part
        self._settle_s = settle_s
        self._repeats: dict[Row, list[Repeat]] = {}

    def rate_of(self, row: Row) -> int:
        """Zero for a closed loop. It follows from first repeats, so it is the same in each."""
        if not row.share:
            return 0
        earlier = list(self._repeats)
        earlier = earlier[: earlier.index(row)] if row in earlier else earlier
        most = max(self._repeats[other][0].throughput for other in earlier if other.is_like(row))
        return max(1, round(float(f"{most * row.share:.2g}")))

    def add(self, row: Row, repeat: Repeat) -> None:
        self._repeats.setdefault(row, []).append(repeat)
        write_csv(self._file, [self._line(*item) for item in self._repeats.items()])

    def _line(self, row: Row, repeats: list[Repeat]) -> dict[str, object]:
        whole_s = self._settle_s + mean(one.seconds for one in repeats)
        kept = min(1, MOST_MESSAGES / whole_s / mean(one.throughput for one in repeats))
        return {
            **settings_of(self._part, row, self.rate_of(row)),
            "warmup": f"{self._settle_s * kept:.2g}s",
            "duration": f"{whole_s * kept:.2g}s",
            "use": "fit" if row.fit else "predict",
            **results_of(repeats),
        }
