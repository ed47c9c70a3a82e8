"""Explorers of lesson 09, tighter certificates."""

import numpy as np
from matplotlib.axes import Axes

from fairkit import bounds
from fairkit.course.examples.town import SAMPLE_SIZES, draw_split, town
from fairkit.course.explorers.controls import Explorer, choice, slider, toggle
from fairkit.plots.coverage import upper_bounds
from fairkit.plots.style import BLUE, GREY, ORANGE


def cells() -> Explorer:
    """Both bounds as the cells are cut into ever more equal pieces, which leaves the TV alone."""
    counts = town().to_numpy()
    populations = {
        "the town": counts,
        "a perfectly fair town": np.outer(counts.sum(axis=1), [1, 2]),
    }
    pieces = np.array([1, 2, 4, 8, 16, 32, 64])

    def draw(ax: Axes, population: str, rows: int) -> None:
        rng, means = np.random.default_rng(0), []
        for n in pieces:
            cut = np.repeat(populations[population], n, axis=0)
            found = []
            for _ in range(10):
                a, b, c = draw_split(cut, rows, rng)
                direct, estimate = bounds.direct_bound(b + c), bounds.total_variation(b + c)
                found.append([bounds.lemma_bound(a, b, c), direct, estimate])
            means.append(np.mean(found, axis=0))
        lemmas, direct, estimate = np.transpose(means)
        ax.plot(4 * pieces, lemmas, "s-", color=ORANGE, label="lemmas")
        ax.plot(4 * pieces, direct, "o-", color=BLUE, label="direct")
        ax.plot(4 * pieces, estimate, ".:", color=GREY, label="TV of the sample")
        truth = bounds.total_variation(populations[population])
        ax.axhline(truth, color="black", linestyle="--", label=f"true TV: {truth:.2f}")
        ax.set(xscale="log", xlabel="cells", ylabel="mean of 10 samples", ylim=(-0.03, 1.03))
        ax.set_xticks(4 * pieces, [str(k) for k in 4 * pieces])
        ax.minorticks_off()
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1))

    return Explorer(
        draw,
        population=choice("population", populations),
        rows=slider("rows", SAMPLE_SIZES, 10_000),
    )


def cherry_picking() -> Explorer:
    """The best certificate of several two-cell encoders, all with a TV of 0.1."""

    def draw(ax: Axes, encoders: int, rows: int, corrected: bool) -> None:
        rng, each = np.random.default_rng(0), rows // 2
        women, men = (rng.binomial(each, share, (1000, encoders)) / each for share in (0.45, 0.55))
        margin = bounds.direct_margin(each, each, 0.05 / encoders if corrected else 0.05)
        best = np.abs(men - women).min(axis=1) + margin
        upper_bounds(best, 0.1, xlabel="the smallest of the bounds", ax=ax)
        ax.set_title("the promise allows 5% below the truth")

    return Explorer(
        draw,
        encoders=slider("encoders", [1, 2, 5, 10, 20, 50, 100, 200, 500], 20),
        rows=slider("held-out rows", SAMPLE_SIZES, 10_000),
        corrected=toggle("divide ε by the number of encoders"),
    )
