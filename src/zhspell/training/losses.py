"""Losses for rare classes. Each is a float32 mean over characters or texts, never over padding."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy


@dataclass(frozen=True)
class Loss:
    """Cross-entropy, with each position weighted as `name` says.

    plain:    1
    weighted: `weight` where `rare` holds (a wrong input character, a label that applies), else 1
    dynamic:  as weighted while the model gets the position wrong, and 1 otherwise
    focal:    (1 - the probability of the right answer) ** `gamma`
    """

    name: str = "plain"
    weight: float | Tensor = 1.0  # a tensor is broadcast over the losses
    gamma: float = 2.0

    def binary(self, logits: Tensor, rare: Tensor) -> Tensor:
        losses = binary_cross_entropy_with_logits(logits.float(), rare.float(), reduction="none")
        return self._mean(losses, rare, mistaken=(logits >= 0) != rare)

    def categorical(self, logits: Tensor, labels: Tensor, rare: Tensor) -> Tensor:
        losses = cross_entropy(logits.float(), labels, reduction="none")
        mistaken = logits.argmax(-1) != labels if self.name == "dynamic" else rare
        return self._mean(losses, rare, mistaken)

    def _mean(self, losses: Tensor, rare: Tensor, mistaken: Tensor) -> Tensor:
        if self.name == "focal":
            # The floor keeps the gradient finite where gamma is below 1 and the loss is 0.
            losses = losses * (1 - torch.exp(-losses)).clamp(min=1e-12) ** self.gamma
        elif self.name != "plain":
            heavy = rare & mistaken if self.name == "dynamic" else rare
            losses = losses * torch.where(heavy, self.weight, 1.0)
        return losses.sum() / max(1, len(losses))


def class_weight(rare: float, common: float, power: float) -> float:
    """The weight of the rare class. Power 1 balances the classes; less tempers the weight."""
    return max(1.0, common / rare) ** power if rare else 1.0
