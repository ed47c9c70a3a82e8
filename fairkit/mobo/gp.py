"""One Gaussian process for each outcome, as a model that BoTorch's acquisitions accept.

It is the model of BoTorch's `SingleTaskGP`, with the same kernel and priors, and the tests hold
it to that. GPyTorch is built for thousands of points; with a few dozen, nearly all of its time is
bookkeeping, so the few formulas are written out here.
"""

import copy
from collections.abc import Callable
from typing import Any, Self

import numpy as np
import torch
from botorch.models.model import Model
from botorch.posteriors import Posterior
from scipy.linalg import cho_factor, cho_solve
from scipy.optimize import minimize
from torch import Tensor

_SHORTEST_LENGTH, _LEAST_NOISE = 0.025, 1e-4
_JITTER = 1e-8  # keeps the covariance of two equal points invertible


class GaussianProcesses(Model):
    """Fit each column of `Y`, which is standardised, over the rows of `X` in the unit cube."""

    def __init__(self, X: np.ndarray, Y: np.ndarray) -> None:
        super().__init__()
        fitted = torch.tensor(np.array([fit_hyperparameters(X, y) for y in Y.T]))
        self.X = torch.tensor(X)
        self.widening = 1.0
        self.lengths = fitted[:, None, :-2].exp()  # (outcomes, 1, dimensions)
        self.noise = fitted[:, -2, None, None].exp()
        self.constant = fitted[:, -1, None, None]
        # With L Lᵀ = K + σ²I, keep L⁻¹ and L⁻¹ (y − c).
        eye = torch.eye(len(X), dtype=torch.double)
        root = torch.linalg.cholesky(self._kernel(self.X, self.X) + self.noise * eye)
        self.whiten = torch.linalg.solve_triangular(root, eye, upper=False)
        self.residuals = self.whiten @ (torch.tensor(Y.T)[..., None] - self.constant)

    @property
    def num_outputs(self) -> int:
        return len(self.constant)

    def widened(self, factor: float) -> Self:
        """The same model, with every standard deviation `factor` times as large."""
        wider = copy.copy(self)
        wider.widening = factor
        return wider

    def leave_one_out_errors(self) -> Tensor:
        """For each outcome, the root mean square error of predicting each row from the others."""
        # With P = (K + σ²I)⁻¹, row i is missed by [P (y − c)]ᵢ / Pᵢᵢ.
        errors = (self.whiten.mT @ self.residuals)[..., 0] / self.whiten.square().sum(dim=1)
        return errors.square().mean(dim=1).sqrt()

    def posterior(self, X: Tensor, *args: Any, **kwargs: Any) -> "JointNormal":
        """The posterior of the noise-free outcomes at `X`, of shape (..., points, dimensions)."""
        v = self._kernel(X, self.X) @ self.whiten.mT
        # μ = c + k (K + σ²I)⁻¹ (y − c)
        mean = self.constant + v @ self.residuals
        # Σ = k(X, X) − k (K + σ²I)⁻¹ kᵀ
        covariance = self._kernel(X, X) - v @ v.mT
        return JointNormal(mean[..., 0].mT, covariance * self.widening**2)

    def _kernel(self, a: Tensor, b: Tensor) -> Tensor:
        a, b = a.unsqueeze(-3) / self.lengths, b.unsqueeze(-3) / self.lengths
        # k = exp(−½ ‖a − b‖²) = exp(a·b − ½ ‖a‖² − ½ ‖b‖²)
        half_a, half_b = (t.square().sum(-1, keepdim=True) / 2 for t in (a, b))
        return (a @ b.mT - half_a - half_b.mT).exp()


class JointNormal(Posterior):
    """Normal outcomes, independent of each other and correlated from point to point.

    `mean` is (..., points, outcomes), and `covariance` (..., outcomes, points, points).
    """

    def __init__(self, mean: Tensor, covariance: Tensor) -> None:
        self.mean, self.covariance = mean, covariance
        self.batch_shape = mean.shape[:-2]

    @property
    def variance(self) -> Tensor:
        return self.covariance.diagonal(dim1=-2, dim2=-1).mT.clamp_min(_JITTER)

    def rsample_from_base_samples(self, sample_shape: torch.Size, base_samples: Tensor) -> Tensor:
        """Turn standard normal draws z into draws of the outcomes: μ + L z, with L Lᵀ = Σ."""
        eye = torch.eye(self.covariance.shape[-1], dtype=torch.double)
        root = torch.linalg.cholesky(self.covariance + _JITTER * eye)
        # BoTorch's samplers repeat the same z for every batch, so one copy is enough.
        z = base_samples[(slice(None),) + (0,) * len(self.batch_shape)]
        return (self.mean + torch.einsum("...mij,sjm->s...im", root, z)).contiguous()

    def rsample(self, sample_shape: torch.Size | None = None) -> Tensor:
        sample_shape = sample_shape or torch.Size([1])
        z = torch.randn(self._extended_shape(sample_shape), dtype=torch.double)
        return self.rsample_from_base_samples(sample_shape, z)

    # The rest tells BoTorch's samplers what shape of z to draw.

    @property
    def base_sample_shape(self) -> torch.Size:
        return self.mean.shape

    @property
    def batch_range(self) -> tuple[int, int]:
        return 0, -2

    @property
    def device(self) -> torch.device:
        return self.mean.device

    @property
    def dtype(self) -> torch.dtype:
        return self.mean.dtype

    def _extended_shape(self, sample_shape: tuple[int, ...] = ()) -> torch.Size:
        return torch.Size([*sample_shape, *self.mean.shape])


def scores(function: Callable[[Tensor], Tensor], batches: Tensor, at_once: int = 256) -> np.ndarray:
    """An acquisition's score of each batch. It gets `at_once` at a time, which limits memory."""
    parts = batches.split(at_once)
    return torch.cat([function(part) for part in parts]).nan_to_num(-np.inf).numpy()


def fit_hyperparameters(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The most probable (log length for each dimension..., log noise variance, constant mean)."""
    n, d = X.shape
    squares = (X[:, None] - X[None]) ** 2
    eye = np.eye(n)
    # Log-normal priors (Hvarfner, Hellsten and Nardi, 2024): more dimensions, longer lengths.
    centre = np.array([np.sqrt(2) + np.log(d) / 2] * d + [-4.0])
    variance = np.array([3.0] * d + [1.0])

    def loss(theta: np.ndarray) -> tuple[float, np.ndarray]:
        logs, residuals = theta[:-1], y - theta[-1]
        scaled, noise = squares * np.exp(-2 * logs[:-1]), np.exp(logs[-1])
        K = np.exp(-scaled.sum(axis=-1) / 2)
        root = cho_factor(K + noise * eye)
        inverse = cho_solve(root, eye)
        a = inverse @ residuals
        # −log p(y) = ½ (y − c)ᵀ a + ½ log |K + σ²I|, with a = (K + σ²I)⁻¹ (y − c)
        misfit = residuals @ a / 2 + np.log(root[0].diagonal()).sum()
        # Its derivative along any change dK is ½ Σ W ∘ dK, with W = (K + σ²I)⁻¹ − a aᵀ.
        W = inverse - np.outer(a, a)
        slopes = np.append((W * K).ravel() @ scaled.reshape(-1, d), noise * W.trace()) / 2
        penalty = (logs + (logs - centre) ** 2 / (2 * variance)).sum()
        return misfit + penalty, np.append(slopes + 1 + (logs - centre) / variance, -a.sum())

    prior_mode = np.append(centre - variance, 0.0)
    bounds = [(np.log(_SHORTEST_LENGTH), 10)] * d + [(np.log(_LEAST_NOISE), 5), (None, None)]
    return minimize(loss, prior_mode, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-6).x
