"""The look that every figure shares."""

from collections.abc import Iterator
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

# Okabe and Ito's colours, which readers with the common kinds of colour blindness can tell apart.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY, YELLOW, GREY = "#CC79A7", "#56B4E9", "#F0E442", "#666666"
PALETTE = [BLUE, ORANGE, GREEN, RED, PURPLE, SKY, GREY, "#000000", YELLOW]
MARKERS = ["o", "s", "^", "D", "v", "P", "X", "*", "h"]

SIZE = (6.8, 3.6)


def use_style() -> None:
    """Give all later figures the course's colours and sizes."""
    plt.rcParams.update(
        {
            "figure.figsize": SIZE,
            "figure.dpi": 90,
            "figure.constrained_layout.use": True,
            "axes.prop_cycle": plt.cycler(color=PALETTE),
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.titlesize": "medium",
            "legend.frameon": False,
            "legend.fontsize": "small",
        }
    )


def axes(ax: Axes | None, size: tuple[float, float] = SIZE) -> Axes:
    """`ax`, or the axes of a new figure if it is None."""
    if ax is None:
        _, ax = plt.subplots(figsize=size, layout="constrained")
    return ax


def side_by_side(table: pd.DataFrame) -> Iterator[tuple[np.ndarray, pd.Series, float, dict]]:
    """For each column: its bars' places, lengths, thickness and look. Row i clusters around i."""
    thickness = 0.8 / table.shape[1]
    for n, (name, column) in enumerate(table.items()):
        places = np.arange(len(table)) - 0.4 + (n + 0.5) * thickness
        yield (
            places,
            column,
            thickness,
            {"color": PALETTE[n % len(PALETTE)], "label": literal(name)},
        )


def literal(text: Any) -> str:
    """`text` as a label that matplotlib shows as it is, and does not take for a formula."""
    return str(text).replace("$", r"\$")
