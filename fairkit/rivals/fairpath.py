"""FairPath: Shui, Chen, Li, Wang and Gagné, ICML 2022."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from fairkit.rivals.base import Batch, Rival
from fairkit.rivals.networks import prediction_loss, standardised_encoder

_RIDGE = 0.01
_NEWTON_STEPS = 4


@dataclass(eq=False, repr=False)
class FairPath(Rival):
    """An encoder on which each group's own best predictor is the same one.

    Loss: Σ_s prediction of h_s on group s + `kappa` · ‖h_0 − h_1‖², where the head h_s is the
    best for group s on the current z. That aims at sufficiency, P(y | z, s) = P(y | z), and not at
    parity. The FARE paper tries kappa from 0 to 100.

    Simplified: the heads are logistic regressions with a small ridge. So Newton's method finds
    them, and the implicit gradient is solved for exactly, not by conjugate gradients.
    """

    kappa: float = 1.0

    def _build(self, n_inputs: int) -> dict[str, nn.Module]:
        return {"encoder": standardised_encoder(n_inputs, self.dimensions)}

    def _loss(self, batch: Batch) -> Tensor:
        z = functional.pad(self.networks_["encoder"](batch.x), (0, 1), value=1)  # For the bias.
        (z_0, z_1), (y_0, y_1) = batch.by_group(z), batch.by_group(batch.y)
        h_0, h_1 = best_head(z_0, y_0), best_head(z_1, y_1)
        prediction = prediction_loss(z_0 @ h_0, y_0) + prediction_loss(z_1 @ h_1, y_1)
        return prediction + self.kappa * (h_0 - h_1).square().sum()


def best_head(z: Tensor, y: Tensor) -> Tensor:
    """The weights of a logistic regression of y on z, as a column that has a gradient in z.

    At the optimum the loss's gradient g is 0, so dh/dz = −H⁻¹ ∂g/∂z, with H the Hessian. One more
    Newton step, h − H⁻¹ g with H held fixed, stays in place and has exactly that derivative.
    """
    h = z.new_zeros(z.shape[1], 1)
    with torch.no_grad():
        for _ in range(_NEWTON_STEPS):
            h = _newton_step(h, z, y)
    return _newton_step(h, z, y)


def _newton_step(h: Tensor, z: Tensor, y: Tensor) -> Tensor:
    p = (z @ h).sigmoid()
    gradient = z.T @ (p - y[:, None]) / len(z) + _RIDGE * h
    with torch.no_grad():
        hessian = z.T @ (p * (1 - p) * z) / len(z) + _RIDGE * torch.eye(len(h))
    return h - torch.linalg.solve(hessian, gradient)
