"""The objective of Calvar Seco's thesis: a network's cross-validated accuracy and fairness."""

import zlib
from collections.abc import Sequence

import numpy as np
import torch
from sklearn.model_selection import KFold

from fairkit.datasets import Dataset, load, numeric_features
from fairkit.experiments.thesis.trainer import train
from fairkit.metrics import METRICS, gap
from fairkit.mobo import Integer, Real
from fairkit.support import checks
from fairkit.support.errors import InputError

# What a config calls each setting -> the objective's argument, and its range.
RANGES: dict[str, tuple[str, Real]] = {
    "lr": ("lr", Real(1e-5, 1e-1, log=True)),
    "dropout": ("dropout", Real(0.0, 0.4)),
    "n1": ("n1", Integer(50, 500)),
    "n2": ("n2_share", Real(0.3, 0.6)),
    "layers": ("layers", Integer(1, 4)),
}
_PROTECTED = {
    "adult": ["age", "race", "native-country", "relationship"],
    "german": ["age", "foreign-worker"],
    "communities": [],
}
# The thesis's name for a data set is ours with a second word.
DATASETS = ["adult_census", "german_credit", "communities_crime", *_PROTECTED]
DEVICES = ["auto", "cpu", "cuda", "gpu"]
_ADULT_DATA_ROWS = 32_561


def network_space(input_vars: Sequence[str]) -> dict[str, Real]:
    """The search ranges of some of `lr`, `dropout`, `n1`, `n2` and `layers`.

    The range of `n2` depends on `n1`, so the parameter is their ratio, `n2_share`.
    """
    return dict(RANGES[checks.one_of("input variable", name, RANGES)] for name in input_vars)


def dataset_name(name: str) -> str:
    """Our name for a data set that is given by our name or the thesis's."""
    return checks.one_of("dataset", name, DATASETS).partition("_")[0]


def thesis_data(name: str, protected_inputs: Sequence[str] = ()) -> Dataset:
    """A data set as the thesis used it: of Adult only `adult.data`, and no protected columns.

    Those named in `protected_inputs` stay.
    """
    name = dataset_name(name)
    data = load(name).take(slice(_ADULT_DATA_ROWS if name == "adult" else None))
    kept = [checks.one_of("protected column", each, _PROTECTED[name]) for each in protected_inputs]
    data.X = data.X.drop(columns=[each for each in _PROTECTED[name] if each not in kept])
    return data


def torch_device(device: str) -> torch.device:
    """Where to train: "cpu", "cuda" (or "gpu"), or "auto" for a GPU if there is one."""
    if checks.one_of("device", device, DEVICES) == "cpu":
        return torch.device("cpu")
    if device != "auto" and not torch.cuda.is_available():
        raise InputError(
            f"The device is {device!r}, but torch finds no CUDA GPU. "
            "Use 'cpu' or 'auto', or install a build of torch with CUDA."
        )
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


class NetworkObjective:
    """Call it with a network's settings to get `{"accuracy": ..., "fairness": ...}`.

    Every row is predicted by the network of the fold that did not train on it, and both scores
    come from these pooled predictions. Fairness is 1 minus the gap of `metric`.

    `seed` draws the folds. With the settings it also fixes the starting weights and the order of
    the rows, so that a score is noisy from one network to the next, yet repeatable.
    """

    def __init__(
        self,
        data: Dataset,
        metric: str = "equal_opportunity",
        device: str = "auto",
        seed: int = 0,
        folds: int = 5,
    ) -> None:
        self.data = data
        self.metric = checks.one_of("metric", metric, METRICS)
        self.seed = checks.whole_number("seed", seed, low=0)
        where = torch_device(device)
        k_fold = KFold(checks.whole_number("folds", folds, low=2), shuffle=True, random_state=seed)
        self.training_rows, self.held_out_rows = zip(*k_fold.split(data.X), strict=True)

        # Each fold scales all rows by what it learns from its own training rows.
        scaled = [
            numeric_features().fit(data.X.iloc[rows]).transform(data.X)
            for rows in self.training_rows
        ]
        # A fold that misses a rare category has fewer columns; the rest stay zero.
        self.x = torch.zeros(folds, len(data), max(x.shape[1] for x in scaled), device=where)
        for fold, x in enumerate(scaled):
            self.x[fold, :, : x.shape[1]] = torch.tensor(x, dtype=torch.float32)
        is_second_label = (data.y == data.labels[1]).to_numpy(np.float32)
        self.y = torch.tensor(is_second_label, device=where)

    def __call__(
        self,
        lr: float = 1e-3,
        dropout: float = 0.0,
        n1: int = 200,
        n2_share: float = 0.5,
        layers: int = 2,
    ) -> dict[str, float]:
        """Score a network whose first layer has `n1` units, and each next `n2_share` as many."""
        checks.whole_number("n1", n1)
        depths = range(checks.whole_number("layers", layers))
        if not (lr > 0 and 0 <= dropout < 1 and n2_share > 0):
            raise InputError(
                "lr and n2_share must be above 0, and dropout at least 0 and below 1, "
                f"not lr={lr}, n2_share={n2_share} and dropout={dropout}."
            )
        y_pred = self.predict([max(1, round(n1 * n2_share**d)) for d in depths], lr, dropout)
        y, s = self.data.y, self.data.s
        unfairness = gap(self.metric, y, y_pred, sensitive_features=s, positive=self.data.positive)
        return {"accuracy": float(np.mean(y.to_numpy() == y_pred)), "fairness": 1 - unfairness}

    def predict(self, widths: Sequence[int], lr: float = 1e-3, dropout: float = 0.0) -> np.ndarray:
        """Each row's label, as predicted by the network of the fold that held it out."""
        network = np.array([lr, dropout, *widths], dtype="<f8").tobytes()
        rng = np.random.default_rng([self.seed, zlib.crc32(network)])
        logits = train(self.x, self.y, self.training_rows, widths, rng, lr=lr, dropout=dropout)
        pooled = np.empty(len(self.data))
        for of_fold, rows in zip(logits.cpu().numpy(), self.held_out_rows, strict=True):
            pooled[rows] = of_fold[rows]
        if not np.isfinite(pooled).all():
            raise FloatingPointError(f"Training diverged at lr={lr}. Lower the learning rate.")
        return np.array(self.data.labels)[(pooled > 0).astype(int)]
