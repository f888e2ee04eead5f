"""Low-rank adapters (Hu et al. 2021), which spare a step the gradients of BERT's own weights."""

import torch
from torch import Tensor, nn

_ALPHA = 32  # divided by the rank, so that one learning rate suits every rank


class Adapted(nn.Module):
    """A linear layer whose weight is frozen, plus a learnt change of low rank."""

    def __init__(self, linear: nn.Linear, rank: int) -> None:
        super().__init__()
        self.linear, self.scale = linear, _ALPHA / rank
        linear.weight.requires_grad_(False)
        bound = linear.in_features**-0.5
        self.adapter_in = nn.Parameter(
            torch.empty(rank, linear.in_features).uniform_(-bound, bound)
        )
        self.adapter_out = nn.Parameter(torch.zeros(linear.out_features, rank))

    def forward(self, states: Tensor) -> Tensor:
        rows = states.flatten(0, -2)
        low = rows @ self.adapter_in.T
        # In place, to spare a copy. Autocast leaves such an operation's types alone.
        changed = self.linear(rows).addmm_(low, self.adapter_out.T.to(low.dtype), alpha=self.scale)
        return changed.unflatten(0, states.shape[:-1])


def add_adapters(layers: nn.Module, rank: int) -> None:
    """To each linear layer that is not frozen."""
    for name, module in list(layers.named_modules()):
        if isinstance(module, nn.Linear) and module.weight.requires_grad:
            layers.set_submodule(name, Adapted(module, rank))


def merge_adapters(network: nn.Module) -> None:
    """Fold them into the weights, which leaves a network like any other."""
    for name, module in list(network.named_modules()):
        if isinstance(module, Adapted):
            change = module.adapter_out.data @ module.adapter_in.data
            module.linear.weight.data = module.linear.weight.data + module.scale * change
            network.set_submodule(name, module.linear)
