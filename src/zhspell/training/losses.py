"""Losses for rare errors. Each is a float32 mean over labelled characters, never over padding."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy


@dataclass(frozen=True)
class Loss:
    """Cross-entropy, with each position weighted as `name` says.

    plain:    1
    weighted: `weight` for a wrong input character, 1 for a right one
    dynamic:  as weighted while the model gets the position wrong, and 1 otherwise
    focal:    (1 - the probability of the right answer) ** `gamma`
    """

    name: str = "plain"
    weight: float = 1.0
    gamma: float = 2.0

    def detection(self, logits: Tensor, wrong: Tensor) -> Tensor:
        losses = binary_cross_entropy_with_logits(logits.float(), wrong.float(), reduction="none")
        return self._mean(losses, wrong, mistaken=(logits >= 0) != wrong)

    def correction(self, logits: Tensor, labels: Tensor, wrong: Tensor) -> Tensor:
        losses = cross_entropy(logits.float(), labels, reduction="none")
        mistaken = logits.argmax(-1) != labels if self.name == "dynamic" else wrong
        return self._mean(losses, wrong, mistaken)

    def _mean(self, losses: Tensor, wrong: Tensor, mistaken: Tensor) -> Tensor:
        if self.name == "focal":
            # The floor keeps the gradient finite where gamma is below 1 and the loss is 0.
            losses = losses * (1 - torch.exp(-losses)).clamp(min=1e-12) ** self.gamma
        elif self.name != "plain":
            heavy = wrong & mistaken if self.name == "dynamic" else wrong
            losses = losses * torch.where(heavy, self.weight, 1.0)
        return losses.sum() / max(1, len(losses))


def class_weight(wrong: int, right: int, power: float) -> float:
    """The weight of a wrong character. Power 1 balances the classes; less tempers the weight."""
    return max(1.0, right / wrong) ** power if wrong else 1.0
