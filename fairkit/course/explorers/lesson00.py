"""The tour's explorer."""

import numpy as np

from fairkit.certificate import certify
from fairkit.certificate.statement import rounded_up
from fairkit.course.examples.census import GAMMAS, adult_split, adult_tree
from fairkit.course.explorers.controls import Explorer, slider
from fairkit.plots import cells
from fairkit.plots.style import GREY, RED


def fairness() -> Explorer:
    """Raise the weight of fairness: the groups' cells grow alike, and fewer people are picked."""
    split = adult_split()
    held_out = split.held_out
    certificates = {gamma: certify(adult_tree(gamma), split) for gamma in GAMMAS}
    accuracy = {gamma: adult_tree(gamma).score(held_out.X, held_out.y) for gamma in GAMMAS}

    def draw(panels: np.ndarray, gamma: float) -> None:
        left, right = panels
        certificate = certificates[gamma]
        shares = certificate.cells.drop(columns="rows").set_axis(certificate.groups, axis=1)
        cells.shares(shares, left).legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
        left.set(xlim=(0, 1), xticks=np.linspace(0, 1, 5))

        every_bound = [each.bound for each in certificates.values()]
        right.plot(every_bound, list(accuracy.values()), "o", color=GREY, label="other settings")
        right.plot(certificate.bound, accuracy[gamma], "D", color=RED, ms=10, label="this tree")
        right.set(xlabel="certified bound on the gap", ylabel="accuracy")
        right.legend(loc="lower right", frameon=True)

        picked = adult_tree(gamma).predict(held_out.X)
        women, men = (picked[held_out.s == group].mean() for group in certificate.groups)
        left.figure.suptitle(
            f"bound {rounded_up(certificate.bound)}, accuracy {accuracy[gamma]:.3f}: "
            f"picks {women:.1%} of the women and {men:.1%} of the men",
            fontsize="medium",
        )

    gamma = slider("weight of fairness, γ", GAMMAS, 0)
    return Explorer(draw, panels=2, size=(6.8, 3.6), gamma=gamma)
