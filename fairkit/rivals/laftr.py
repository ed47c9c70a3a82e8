"""LAFTR: Madras, Creager, Pitassi and Zemel, ICML 2018."""

from dataclasses import dataclass, field

from torch import Tensor, nn

from fairkit.rivals.base import Batch, Rival
from fairkit.rivals.networks import mlp, prediction_loss, standardised_encoder


@dataclass(eq=False, repr=False)
class LAFTR(Rival):
    """An encoder and a predictor, trained against a network that guesses the group from z.

    Loss: prediction + `weight` · (how well the adversary does). The FARE paper tries weights from
    0.1 to 50.

    Simplified: only the version for demographic parity, and no decoder.
    """

    weight: float = 1.0
    dimensions: int = field(default=2, kw_only=True)  # More leave room to hide the group in.

    def _build(self, n_inputs: int) -> dict[str, nn.Module]:
        return {
            "encoder": standardised_encoder(n_inputs, self.dimensions),
            "predictor": mlp(self.dimensions, 1),
            "adversary": mlp(self.dimensions, 1, width=32),
        }

    def _adversary_gain(self, z: Tensor, batch: Batch) -> Tensor:
        # The group-normalised L1 objective, 1 − Σ_s mean_s |h(z) − s|, is the parity gap of h.
        return batch.gap(self.networks_["adversary"](z)[:, 0].sigmoid())

    def _loss(self, batch: Batch) -> Tensor:
        z = self.networks_["encoder"](batch.x)
        prediction = prediction_loss(self.networks_["predictor"](z), batch.y)
        return prediction + self.weight * self._adversary_gain(z, batch)
