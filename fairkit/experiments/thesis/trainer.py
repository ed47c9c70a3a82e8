"""Training the networks of all cross-validation folds at once.

With 32 rows in a batch, a step of a small network is mostly overhead. So the folds are stacked
along a first axis and share every call, all weights live in one vector that Adam updates in one
pass, and the gradient is written out by hand.
"""

import math
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor
from torch.optim.adam import adam

from fairkit.support.threads import one_thread


class StackedNetworks:
    """`count` ReLU networks of one shape, each with its own weights and one output.

    `sizes` is the number of inputs, then the width of each hidden layer.
    """

    def __init__(
        self, count: int, sizes: Sequence[int], rng: np.random.Generator, device: torch.device
    ) -> None:
        shapes = list(pairwise([*sizes, 1]))
        # The weights and biases are uniform within ±1/√inputs, as in torch.nn.Linear.
        start = [rng.uniform(-1, 1, count * (i + 1) * o) / np.sqrt(i) for i, o in shapes]
        self.parameters = torch.tensor(np.concatenate(start), dtype=torch.float32, device=device)
        self.gradient = torch.zeros_like(self.parameters)
        self.layers = _views(self.parameters, count, shapes)
        self.layer_gradients = _views(self.gradient, count, shapes)

    def forward(self, x: Tensor, masks: Sequence[Tensor] = (), scale: float = 1) -> list[Tensor]:
        """The input, each hidden layer's output, and last the logits, as (count, rows, width).

        For dropout, `masks` holds a 0/1 tensor for each hidden layer, and `scale` is 1/(1 − p).
        """
        outputs = [x]
        for depth, (weights, bias) in enumerate(self.layers):
            h = torch.baddbmm(bias, outputs[-1], weights, alpha=scale if depth else 1)
            if depth < len(self.layers) - 1:
                h.relu_()
            if depth < len(masks):
                h.mul_(masks[depth])
            outputs.append(h)
        return outputs

    def backward(self, outputs: list[Tensor], y: Tensor, scale: float = 1) -> None:
        """Fill `gradient` with that of each network's mean cross-entropy on its batch."""
        # ∂loss/∂logit = (σ(logit) − y) / rows
        delta = outputs[-1].sigmoid().sub_(y).div_(y.shape[1])
        for depth in reversed(range(len(self.layers))):
            h, (of_weights, of_bias) = outputs[depth], self.layer_gradients[depth]
            # ∂loss/∂b = Σ δ over the rows
            torch.sum(delta, dim=1, keepdim=True, out=of_bias)
            if depth and scale != 1:
                delta.mul_(scale)
            # ∂loss/∂W = hᵀ δ
            torch.bmm(h.mT, delta, out=of_weights)
            if depth:
                # δ ← δ Wᵀ where the unit was neither switched off by ReLU nor dropped
                delta = torch.bmm(delta, self.layers[depth][0].mT).mul_(h.sign())


def train(
    x: Tensor,
    y: Tensor,
    training_rows: Sequence[np.ndarray],
    widths: Sequence[int],
    rng: np.random.Generator,
    *,
    lr: float,
    dropout: float,
    epochs: int = 2,
    batch_size: int = 32,
) -> Tensor:
    """Train one network a fold with Adam, and return every network's logit for every row.

    `x` is (folds, rows, features): all rows, as each fold scales them. Fold i learns from
    `training_rows[i]` only. If the folds differ in size, each epoch draws as many rows from
    each as the smallest has.
    """
    folds, rows, features = x.shape
    networks = StackedNetworks(folds, [features, *widths], rng, x.device)
    step = _adam_step(networks.parameters, networks.gradient, lr)
    flips = x.new_tensor(rng.random(4 * folds * batch_size * max(widths)) >= dropout)
    scale = 1 / (1 - dropout)
    flat_x, flat_y = x.flatten(0, 1), y.repeat(folds)[:, None]
    shortest = min(map(len, training_rows))

    with one_thread(), _denormals_flushed(), torch.inference_mode():
        for _ in range(epochs):
            order = [rng.permutation(r)[:shortest] + i * rows for i, r in enumerate(training_rows)]
            index = torch.as_tensor(np.stack(order), device=x.device)
            batches_x, batches_y = (t[index].split(batch_size, dim=1) for t in (flat_x, flat_y))
            for batch_x, batch_y in zip(batches_x, batches_y, strict=True):
                keep = [_mask(flips, (*batch_x.shape[:2], w), rng) for w in widths if dropout]
                networks.backward(networks.forward(batch_x, keep, scale), batch_y, scale)
                step()
        return torch.cat([networks.forward(part)[-1] for part in x.split(256, dim=1)], 1)[..., 0]


def _adam_step(parameters: Tensor, gradient: Tensor, lr: float) -> Callable[[], None]:
    """A step of torch's fused Adam on one vector, without the bookkeeping of `optim.Adam`."""
    mean, square = torch.zeros_like(parameters), torch.zeros_like(parameters)
    state: dict = {"max_exp_avg_sqs": [], "state_steps": [parameters.new_zeros(())]}
    options: dict = {"lr": lr, "beta1": 0.9, "beta2": 0.999, "eps": 1e-8, "weight_decay": 0}
    options |= {"fused": True, "amsgrad": False, "maximize": False}
    return partial(adam, [parameters], [gradient], [mean], [square], **state, **options)


def _mask(flips: Tensor, shape: tuple[int, ...], rng: np.random.Generator) -> Tensor:
    """A dropout mask, cut at a random place from one long row of coin `flips`.

    Fresh flips at every step would cost nearly half as much as the step itself.
    """
    start = rng.integers(len(flips) - math.prod(shape))
    return flips[start : start + math.prod(shape)].view(shape)


def _views(vector: Tensor, count: int, shapes: list[tuple[int, int]]) -> list[tuple[Tensor, ...]]:
    """The weights and biases of each layer of (inputs, outputs), as windows on one vector."""
    parts = iter(vector.split([count * rows * o for i, o in shapes for rows in (i, 1)]))
    return [(next(parts).view(count, i, o), next(parts).view(count, 1, o)) for i, o in shapes]


@contextmanager
def _denormals_flushed() -> Iterator[None]:
    """Adam's averages for a dead unit decay below 1e-38, where many processors turn slow."""
    before = sys.float_info.min / 2 == 0
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(before)
