"""The medians of the runs, as tables and as a chart."""

import statistics
from dataclasses import dataclass
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

from .timing import Run


@dataclass(frozen=True)
class Median:
    runs: int
    seconds: float
    rate: float
    peak_bytes: int


# By label and then by kind, in the order of their first runs.
Medians = dict[str, dict[str, Median]]


def medians_of(runs: list[Run]) -> Medians:
    medians: Medians = {}
    for first in runs:
        same = [run for run in runs if (run.label, run.kind) == (first.label, first.kind)]
        seconds = statistics.median(run.seconds for run in same)
        peak = max(run.peak_bytes for run in same)
        medians.setdefault(first.label, {})[first.kind] = Median(
            len(same), seconds, first.comparisons / seconds, peak
        )
    return medians


def yardstick(medians: Medians) -> float:
    return next(iter(medians.values()))["peer"].rate


def table(medians: Medians, rounds: int) -> str:
    def in_s(median: Median) -> str:
        multiple = median.rate / yardstick(medians)
        return f"{multiple:.{3 if multiple < 0.1 else 2 if multiple < 10 else 1 if multiple < 100 else 0}f}"

    text = "| Job | Unpruned: seconds | Comparisons/s | In S | Pruned: seconds | In S | Peak MB |\n"
    text += "|---|--:|--:|--:|--:|--:|--:|\n"
    for label, kinds in medians.items():
        whole, pruned = next(iter(kinds.values())), kinds.get("pruned")
        peak = max(median.peak_bytes for median in kinds.values())
        cells = [
            label,
            f"{whole.seconds:.2f}{' †' if whole.runs < rounds else ''}",
            f"{whole.rate:.2e}",
            in_s(whole),
        ]
        cells += [f"{pruned.seconds:.2f}", in_s(pruned)] if pruned else ["", ""]
        text += f"| {' | '.join(cells)} | {f'{peak / 1e6:.0f}' if peak else ''} |\n"
    return text + ("\n† One run.\n" if "†" in text else "")


def ratio_table(own: Medians, other: Medians) -> str:
    text = "| Job | | Runs | Seconds | The other build's | Ratio |\n|---|---|--:|--:|--:|--:|\n"
    for label, kinds in own.items():
        for kind, median in kinds.items():
            theirs = other[label][kind].seconds
            text += f"| {label} | {kind} | {median.runs} | {median.seconds:.3f} | {theirs:.3f} "
            text += f"| {median.seconds / theirs:.3f} |\n"
    return text


def draw(medians: Medians, path: Path) -> None:
    figure = Figure(figsize=(10, 1.2 + 0.26 * len(medians)), layout="constrained")
    axes = figure.subplots()
    styles = {
        "peer": ("Peer", "#767676", 70),
        "unpruned": ("Komet, unpruned", "#0072b2", 70),
        "pruned": ("Komet, pruned", "#d55e00", 30),
    }
    for kind, (name, colour, size) in styles.items():
        lines = {line: kinds[kind] for line, kinds in enumerate(medians.values()) if kind in kinds}
        multiples = [median.rate / yardstick(medians) for median in lines.values()]
        axes.scatter(multiples, list(lines), s=size, color=colour, label=name, zorder=2)
    axes.set(xscale="log", xlabel="Comparisons a second, in S (higher is faster)")
    axes.set_yticks(range(len(medians)), [label.replace("`", "") for label in medians])
    axes.invert_yaxis()
    axes.grid(color="#ddd")
    figure.legend(loc="outside upper right", ncols=len(styles), frameon=False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "komet"}):
        figure.savefig(path, metadata={"Date": None})
