"""Search the settings of one of fairkit's encoders, as its own `SearchSpace` declares them."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from fairkit.certificate import Certificate, Target
from fairkit.datasets import Dataset
from fairkit.encoders import CellEncoder
from fairkit.mobo import Real
from fairkit.mobo.space import Params
from fairkit.tuning.kinds import new_encoder
from fairkit.tuning.scoring import Scorer, Terms
from fairkit.tuning.search import Reader, Search, check_enough, in_parts


class EncoderSearch(Search):
    """Encoders of one `kind`. With `max_cells` all have that setting, and with `tasks` those."""

    plain = True  # The target may lie at an end of the front.

    def __init__(
        self,
        train: Dataset,
        scorer: Scorer,
        seed: int,
        kind: str,
        max_cells: int | None,
        tasks: pd.DataFrame | None = None,
    ) -> None:
        super().__init__(train, scorer, seed)
        unfitted = new_encoder(kind, seed, metric=scorer.terms.metric, positive=train.positive)
        if "min_cell_size" in unfitted.family_settings:
            unfitted.set_params(min_cell_size=int(np.clip(len(train) // 20, 1, 100)))
        assert unfitted.search
        self._declared, self._has_threshold = unfitted.search, hasattr(unfitted, "threshold")
        self._has_rules = unfitted.readable
        self._fixed = {**self._declared.fixed, **({"max_cells": max_cells} if max_cells else {})}
        if self._fixed.get("max_cells", 2) > 2 or tasks is not None:
            self.merit = "auc"
        # A ratio or a floor may need more people accepted, or fewer.
        self._moves_threshold = self._has_threshold and len(self.targets) > 1
        # The best setting is then where two targets are both just met, which a grid steps over.
        self.default_acquisition = "qnehvi" if self._moves_threshold else self._declared.acquisition
        more = {} if tasks is None else {"tasks": tasks}
        self._family = unfitted.family(train.X, train.y, sensitive_features=train.s, **more)
        positive = train.labels[-1] if train.positive is None else train.positive
        self._rate = float((train.y == positive).mean())

    def space(self) -> dict[str, Any]:
        space = {k: each for k, each in self._declared.parameters.items() if k not in self._fixed}
        if "training_gap" in space:
            least, largest = self.bound_range()
            useful = min(largest - least, self._free_gap() + self.noise["max_bound"], 1)
            space["training_gap"] = Real(0, useful)
        if self._moves_threshold:  # In place of the size, which stays at its default.
            return self._with_threshold(space["training_gap"].high)
        return space

    def settings(self, point: Params) -> Params:
        settings = self._declared.settings(**point) | self._fixed
        if settings.get("training_gap") == 0 and settings["max_cells"] > 2:
            # No limit is safe for many cells, as chance adds to the gap of each. Fewer cells are.
            fewer = max(settings["max_cells"] // 3, 2)
            settings |= {"training_gap": self.noise["max_bound"] / 2, "max_cells": fewer}
        return settings

    def fitted(self, settings: Params) -> CellEncoder:
        return self._family(**settings)

    def reader(self, X: pd.DataFrame) -> Reader:
        return self._family(max_cells=1).family_apply(X)

    def turn_to_auc(self) -> bool:
        before, self.merit = self.merit, "auc"
        if self._has_threshold and not self._moves_threshold:
            self._fixed["threshold"] = self._rate  # Of all two cells, these have the best AUC.
            return True
        return before != "auc"

    def grid_steps(self, n_trials: int, n_axes: int) -> list[np.ndarray]:
        """More values of the fairness than of the size."""
        if self._moves_threshold or n_axes > 2:
            return super().grid_steps(n_trials, n_axes)
        if "training_gap" in self._declared.parameters:  # Its ends are of use. Two sizes will do.
            sizes = np.array([1.0, 0.0][: 1 + (n_trials >= 8 and n_axes > 1)])
            return [np.linspace(0, 1, n_trials // len(sizes)), sizes][:n_axes]
        n_sizes = max(1, round(np.sqrt(n_trials / 3))) if n_axes > 1 else 1
        n_weights = n_trials // n_sizes
        return [(np.arange(n_weights) + 0.5) / n_weights, np.arange(n_sizes) / n_sizes][:n_axes]

    def _with_threshold(self, largest_gap: float) -> dict[str, Real]:
        """The space of `training_gap` and `threshold`.

        Rules accept whole leaves, so their rates move in jumps, and near a gap of 0 they collapse
        into one cell. A search misled by that overshoots a floor. So under a floor it keeps clear
        of 0, and first tries a dozen thresholds at its least gap. Its range spans the
        best one that meets the further targets, and the best with a standard error to spare.
        """
        least_gap, steps = 0.0, np.geomspace(min(self._rate, 0.3) / 3, max(0.95, self._rate), 12)
        if self._has_rules and self.scorer.terms.has_floors:
            least_gap = largest_gap / 20
            fair = {**self._fixed, "training_gap": least_gap}
            tried = [self.scores(self._family(**fair, threshold=t)) for t in steps.tolist()]
            merit, margin = np.transpose([(of[self.merit], self.margin(x[1:])) for of, x in tried])
            merit -= 1e-9 * abs(steps - 0.5)  # Of equals, the nearest to the usual threshold.
            if best := [np.argmax(merit * met) for met in (margin > 0, margin > 1) if met.any()]:
                steps = steps[max(min(best) - 1, 0) : max(best) + 2]
        threshold = Real(float(steps[0]), float(steps[-1]), log=True)
        return {"training_gap": Real(least_gap, largest_gap), "threshold": threshold}

    def _free_gap(self) -> float:
        """The gap of the encoder that has no limit. A limit above it would change nothing."""
        if self._moves_threshold:
            return 1
        free = self._family(**self._fixed, training_gap=1)
        gap = self.scorer.certificate(self._cells_of(free), free.n_cells_).estimate
        return float(np.fmin(gap, 1))


class DecisionSearch(EncoderSearch):
    """Score encoders with two cells, for two groups. The scorer's rows are the training rows.

    Such an encoder has out-of-fold cells, and estimates its own gap better than validation rows
    could. So it needs none, and its models learn from those rows too.
    """

    def scores(self, encoder: Any) -> tuple[dict[str, float], tuple[Target, ...]]:
        cells, gap = encoder._foreseen
        scores, (bound, *others) = self.scorer(encoder, cells)
        measured = np.nan_to_num(self.scorer.certificate(cells, encoder.n_cells_).estimate)
        return scores, (replace(bound, limit=min(bound.limit - measured + gap, 1)), *others)


def other_settings(
    encoder: Any,
    train: Dataset,
    certificate: Certificate,
    seed: int,
    n_trials: int = 30,
    tasks: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """The `front` of other encoders like this one, inside its training rows and their `tasks`."""
    inner, labels = in_parts(train, tasks, test=0, seed=seed)
    fitted, scored = inner.train.one_row_per_person(), inner.validation.one_row_per_person()
    check_enough(fitted, scored)
    method, epsilon = certificate.method.replace("lemmas", "direct"), certificate.epsilon
    terms = Terms({"max_bound": 0.5}, certificate.metric, method, epsilon / certificate.candidates)
    scorer = Scorer(scored, labels[1], terms, certificate.rows)
    max_cells = encoder.max_cells if "max_cells" in encoder.search.fixed else None
    search = EncoderSearch(fitted, scorer, seed, encoder.kind, max_cells, labels[0])
    search.merit = "accuracy" if tasks is None else "auc"
    return search.front(search.run("grid", n_trials, progress=False))
