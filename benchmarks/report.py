"""The table and the chart."""

import statistics
from pathlib import Path
from typing import NamedTuple

from benchmarks.cases import Case
from benchmarks.harness import Timing

HEADER = "| Work | pybridge | Peers | Plain copy | Speed-up | Peak MiB | Target |\n|---|--:|---|--:|--:|--:|---|"
GROUPS = {
    "shapes": "Shapes",
    "crossings": "Crossing the bridge",
    "calls": "Calls and callbacks",
    "reshapes": "Ops",
    "layouts": "Reshaping a view",
    "java": "Inside Java (peer: plain NIO, TensorFlow's Shape)",
    "streams": "Streaming (peer: the loop with no bridge)",
    "startup": "Start-up",
}


class Row(NamedTuple):
    """A case and its timings."""

    case: Case
    timings: dict[str, Timing]

    @property
    def ours(self) -> Timing:
        """pybridge's timing."""
        return self.timings["pybridge"]

    @property
    def peers(self) -> dict[str, Timing]:
        """The peers' timings, fastest first."""
        ordered = sorted(self.timings.items(), key=lambda item: item[1].seconds)
        return {name: timing for name, timing in ordered if name not in ("pybridge", "copy")}

    def speed_up(self, peer: str | None = None) -> float:
        """Return how many times faster pybridge is than a peer, by default the fastest."""
        return self.timings[peer or next(iter(self.peers))].seconds / self.ours.seconds

    def __str__(self) -> str:
        peaks = [self.ours, *self.peers.values()][:2]
        cells = [
            self.case.title,
            _time(self.ours.seconds),
            ", ".join(f"{name} {_time(timing.seconds)}" for name, timing in self.peers.items()),
            _time(self.timings["copy"].seconds) if "copy" in self.timings else "",
            _times(self.speed_up()) if self.peers else "",
            " / ".join(str(timing.peak_bytes >> 20) for timing in peaks)
            if any(t.peak_bytes >> 22 for t in peaks)
            else "",
            "; ".join(self._targets()),
        ]
        return f"| {' | '.join(cells)} |"

    def _targets(self) -> list[str]:
        case = self.case
        found = [
            _verdict(f"{round(due, 2):,g}x {peer}", _times(self.speed_up(peer)), self.speed_up(peer) >= due)
            for peer, due in case.ratios.items()
            if peer in self.timings
        ]
        if case.most_seconds:
            found.append(_verdict(f"under {_time(case.most_seconds)}", "", self.ours.seconds < case.most_seconds))
        if case.most_extra_seconds:
            extra = self.ours.seconds - self.timings["by hand" if "by hand" in self.timings else "JPype"].seconds
            due = f"+{_time(case.most_extra_seconds)}"
            found.append(_verdict(due, f"{'+-'[extra < 0]}{_time(abs(extra))}", extra <= case.most_extra_seconds))
        return found


def means(rows: list[Row]) -> str:
    """Return the row of geometric means over the layouts."""
    found = []
    for peer, due in [("NumPy", 4), ("ONNX", 2)]:
        mean = statistics.geometric_mean([row.speed_up(peer) for row in rows if peer in row.timings])
        found.append(_verdict(f"{due}x {peer}", _times(mean), mean >= due))
    return f"| Geometric mean of the {len(rows)} layouts | | | | | | {'; '.join(found)} |"


def chart(rows: list[Row], path: Path) -> None:
    """Draw the speed-up over the fastest peer, for the rows that cross the bridge."""
    from matplotlib.figure import Figure

    shown = [row for row in rows if row.case.group in ("shapes", "crossings") and row.peers][::-1]
    figure = Figure((9, 0.26 * len(shown) + 1), layout="constrained")
    axes = figure.subplots()
    ratios = [row.speed_up() for row in shown]
    titles = [row.case.title.replace("`", "") for row in shown]
    colours = ["#2a6f97" if ratio >= 1 else "#c8553d" for ratio in ratios]
    bars = axes.barh(titles, [ratio - 1 for ratio in ratios], left=1, color=colours)
    axes.bar_label(bars, [f"{_times(row.speed_up())} {next(iter(row.peers))}" for row in shown], padding=3, size=8)
    axes.set_xscale("log", base=2)
    axes.set_xlim(min(ratios) / 2.5, max(ratios) * 2.5)
    axes.xaxis.set_major_formatter("{x:g}x")
    axes.axvline(1, color="black", linewidth=0.8)
    axes.margins(y=0.01)
    axes.set_xlabel("pybridge's speed-up over the fastest peer")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=90, metadata={"Software": None})


def _verdict(due: str, got: str, met: bool) -> str:
    return f"{due}: {got}{', ' if got else ''}{'met' if met else '**missed**'}"


def _times(ratio: float) -> str:
    return f"{ratio:,.0f}x" if ratio >= 20 else f"{ratio:.2f}x" if ratio < 10 else f"{ratio:.1f}x"


def _time(seconds: float) -> str:
    scale, unit = next(pair for pair in [(1, "s"), (1e-3, "ms"), (1e-6, "µs"), (0, "ns")] if seconds >= pair[0])
    return f"{float(f'{seconds / (scale or 1e-9):.3g}'):g} {unit}"
