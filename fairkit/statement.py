"""A certificate in plain words, for a terminal and for a notebook."""

from __future__ import annotations

import math
import textwrap
from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fairkit.certificate import Certificate

# A bound means little when it allows a gap this large, or is this far above the estimate.
WEAK_BOUND, WEAK_MARGIN = 0.5, 0.1
# The margin for which a warning works out the number of rows.
USEFUL_MARGIN = 0.05


def rounded_up(bound: float, digits: int = 3) -> str:
    """A bound as text. Rounding to the nearest could claim more than was proved."""
    return f"{math.ceil(round(bound * 10**digits, 9)) / 10**digits:.{digits}f}"


def claim(certificate: Certificate) -> str:
    groups = [str(group) for group in certificate.groups]
    if len(groups) == 2:
        between = f"between the groups {groups[0]} and {groups[1]}"
    else:
        between = f"between any two of the groups {', '.join(groups)}"
    among = {
        "demographic_parity": "",
        "equal_opportunity": f", among people whose true label is {certificate.positive}",
        "equalized_odds": ", among people with the same true label",
    }[certificate.metric]
    points = rounded_up(100 * certificate.bound, 1)
    return (
        f"With {100 * (1 - certificate.epsilon):.12g}% confidence, for every classifier that sees "
        f"only the cell, the rate of positive decisions differs by at most {points} percentage "
        f"points {between}{among}."
    )


def assumptions(certificate: Certificate) -> list[str]:
    if certificate.leakage_checked:
        leakage = "checked against a sample of its training rows"
    else:
        leakage = "fairkit could not check this"
    if certificate.candidates == 1:
        choice = "This is the only certificate tried on these rows, not the best of several."
    else:
        choice = f"It was chosen from at most {certificate.candidates} candidates fixed beforehand."
    listed = [
        "The held-out rows are independent draws from the population that the classifier will "
        "serve, and that population does not shift.",
        f"The encoder was fitted without the held-out rows ({leakage}).",
        choice,
        "The classifier sees the cell, or its representative, and nothing else.",
    ]
    if certificate.metric != "demographic_parity":
        listed.append("The task stays the same: this metric holds for this label only.")
    return listed + certificate.notes


def warning(certificate: Certificate) -> str | None:
    bound, estimate = certificate.bound, certificate.estimate
    weak = "This bound is too weak to mean much"
    sizes = certificate.group_sizes.stack()
    among, group = sizes.idxmin()
    if sizes.min() == 0:
        rows = math.ceil(math.log(certificate.candidates / certificate.epsilon) / USEFUL_MARGIN**2)
        return (
            f"{weak}: no held-out row belongs to {group}{among}. About {round(rows, -2):,} rows "
            f"of each group would give a direct margin of {USEFUL_MARGIN}."
        )
    advice = []
    if bound - estimate > WEAK_MARGIN:
        needed = certificate.rows_needed(estimate + USEFUL_MARGIN)
        advice.append(
            f"{bound - estimate:.2f} of it is margin for sampling error, and the smallest group, "
            f"{group}{among}, has {sizes.min():,} held-out rows."
        )
        if needed:
            advice.append(
                f"About {needed:,} held-out rows in place of {certificate.rows:,} would bring the "
                f"margin down to {USEFUL_MARGIN}."
            )
    if bound >= WEAK_BOUND and (estimate >= WEAK_BOUND or not advice):
        advice.append(
            f"the held-out rows themselves show a gap of {estimate:.2f}, which more rows are "
            "unlikely to remove. Try a larger gamma or fewer cells."
        )
    sentences = [advice[0], *(text[0].upper() + text[1:] for text in advice[1:])] if advice else []
    return f"{weak}: {' '.join(sentences)}" if sentences else None


def summary(certificate: Certificate) -> str:
    return (
        f"{certificate.metric.replace('_', ' ').capitalize()}: bound "
        f"{rounded_up(certificate.bound)}, estimate {certificate.estimate:.3f} "
        f"({certificate.method} method, {certificate.n_cells} cells, "
        f"{certificate.rows:,} held-out rows)"
    )


def as_text(certificate: Certificate) -> str:
    paragraphs = [summary(certificate), claim(certificate), warning(certificate)]
    listed = [
        textwrap.fill(text, 88, initial_indent="  - ", subsequent_indent="    ")
        for text in assumptions(certificate)
    ]
    return "\n\n".join(
        [
            *(textwrap.fill(text, 100) for text in paragraphs if text),
            "\n".join(["It assumes:", *listed]),
            certificate.cells.round(3).to_string(),
        ]
    )


def as_html(certificate: Certificate) -> str:
    weak = warning(certificate)
    listed = "".join(f"<li>{escape(text)}</li>" for text in assumptions(certificate))
    # The classes keep a notebook from typesetting a group's name that has dollar signs in it.
    return (
        '<div class="tex2jax_ignore mathjax_ignore" '
        'style="border-left: 4px solid #0072B2; padding-left: 1em">'
        f"<p><b>{escape(claim(certificate))}</b></p><p>{escape(summary(certificate))}</p>"
        + (f"<p>⚠ {escape(weak)}</p>" if weak else "")
        + f"<p>It assumes:</p><ul>{listed}</ul>"
        + certificate.cells.to_html(float_format="{:.3f}".format, max_rows=20, border=0)
        + "</div>"
    )
