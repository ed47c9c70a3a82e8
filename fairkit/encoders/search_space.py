"""How an encoder tells `tune` which of its settings to search."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from fairkit.mobo import Integer, Real


@dataclass(frozen=True)
class SearchSpace:
    """The settings that `tune` searches for one kind of encoder.

    Parameters
    ----------
    parameters : dict
        What is searched. The first trades accuracy for fairness, and a second is a size. `tune`
        narrows the range of a "training_gap" to the target.
    fixed : dict
        Keywords that every trial gets, unless the user gives others.
    acquisition : str
        The default search.
    settings : callable
        Turns the `parameters` into keywords of the encoder's `family`. By default, the same.
    """

    parameters: Mapping[str, Real | Integer]
    fixed: Mapping[str, Any] = field(default_factory=dict)
    acquisition: str = "qnehvi"
    settings: Callable[..., dict[str, Any]] = dict
