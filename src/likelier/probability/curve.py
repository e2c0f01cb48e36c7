"""A plot of the birthday problem: the curve, the answer, and simulated points."""

from bisect import bisect_left
from typing import TYPE_CHECKING

from numpy.random import default_rng

from likelier.io.files import StrPath
from likelier.io.plots import drawing
from likelier.probability import birthday, sampling
from likelier.probability.hazard import QUICK, arithmetic, hazard, is_exact
from likelier.probability.notation import percent, show, show_size

if TYPE_CHECKING:
    from matplotlib.axes import Axes

POINTS = 120  # on the curve
SIMULATED_AT = (0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95, 0.99)
DRAWS, MIN_TRIALS = 20_000_000, 30  # for one simulated point
CURVE, ANSWER, SIMULATED = "#0072b2", "#d55e00", "#333333"  # distinct to colour-blind readers


def plot(path: StrPath, n: int, days: int, k: int, trials: int, seed: int | None) -> None:
    """Draw the probability of a match against the group size, and mark the group of `n`."""
    answer = birthday.solve_probability(n, days, k)
    far = birthday.solve_group_size(0.999, days, k).size
    # On linear axes a tiny risk, or a group far past certainty, would hide the curve.
    logarithmic = 0 < answer.probability < 0.001 or n > 10 * far or far > 10**300
    logarithmic &= n >= k
    last = max(far, n + n // 10 + 1)
    mp = arithmetic(days)

    if logarithmic:
        first = max(k, min(n, far) // 100)
        sizes = {int(mp.exp(x)) for x in mp.linspace(mp.log(first), mp.log(last), POINTS)}
    else:
        first = 0
        sizes = {min(last, 10 * far) * i // POINTS for i in range(POINTS + 1)}
    groups = sorted(size for size in sizes | {first, n, last} if size >= first)
    hazards = [hazard(mp, size, days, k, QUICK / 20) for size in groups]
    chances = [-mp.expm1(-point.value) for point in hazards]

    def coordinate(value: object) -> float:
        # The axes hold logarithms themselves, because the values may not fit a float.
        return float(mp.log10(value) if logarithmic else mp.mpf(value))

    with drawing(path) as figure:
        axes = figure.subplots()
        kind = "Exact" if all(is_exact(mp, point) for point in hazards) else "Approximate"
        axes.plot([*map(coordinate, groups)], [*map(coordinate, chances)], color=CURVE, label=kind)
        x, y = coordinate(n), coordinate(str(answer.probability))
        about = "" if answer.exact else "about "
        risk = show(answer.probability, 4) if logarithmic else percent(answer.probability)
        label = f"Group of {show_size(n)}: {about}{risk}"
        axes.plot(x, y, "D", color=ANSWER, label=label, zorder=3, clip_on=False)
        axes.axvline(x, color=ANSWER, linestyle=":", linewidth=1)
        axes.axhline(y, color=ANSWER, linestyle=":", linewidth=1)

        trials, random = min(trials, DRAWS // far), default_rng(seed)
        if days <= sampling.MAX_DAYS and far * MIN_TRIALS <= DRAWS:
            label = f"Simulated: {trials:,} trials each, 95% interval"
            for size in sorted({min(groups[bisect_left(chances, p)], far) for p in SIMULATED_AT}):
                matches = sampling.count_matches(size, days, k, trials, random)
                if matches or not logarithmic:
                    x, y = coordinate(size), coordinate(matches / trials)
                    low, high = map(coordinate, sampling.wilson_interval(matches, trials))
                    spread = [[y - low], [high - y]]
                    axes.errorbar(x, y, spread, fmt="o", ms=4, color=SIMULATED, label=label)
                    label = "_already in the legend"
        else:
            axes.plot([], [], " ", label="Groups are too large to simulate")
        axes.set_title(f"At least {k} items share one of {show_size(days)} values")
        _decorate(axes, logarithmic)


def _decorate(axes: "Axes", logarithmic: bool) -> None:
    from matplotlib.ticker import MaxNLocator, PercentFormatter

    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, steps=[1, 2, 5, 10]))
    if logarithmic:
        axes.yaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(lambda power, _: _power_of_ten(power))
    else:
        axes.xaxis.set_major_formatter(lambda size, _: show(size))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.set_xlim(left=0)
        axes.set_ylim(0, 1.03)
    scale = " (log scale)" if logarithmic else ""
    axes.set(xlabel=f"Group size{scale}", ylabel=f"Probability of a match{scale}")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    axes.legend(loc="best")


def _power_of_ten(power: float) -> str:
    return show(10.0**power, 3) if abs(power) < 300 else f"1e{power:.0f}"
