"""Optimizers and the learning-rate schedule."""

import math
from collections import defaultdict

from torch import nn, optim

from zhspell.training.run_settings import OptimizerSettings


def make_optimizer(
    network: nn.Module, settings: OptimizerSettings, progress: float, fused: bool
) -> optim.Optimizer:
    """AdamW, or SGD with momentum once the share `sgd_after` of the run is done."""
    grouped = defaultdict(list)
    for name, parameter in network.named_parameters():
        if parameter.requires_grad:
            decay = settings.weight_decay if parameter.ndim > 1 else 0.0
            grouped[settings.peak_lr(name), decay].append(parameter)
    factor = settings.sgd_lr_factor if uses_sgd(settings, progress) else 1.0
    groups = [
        {"params": parameters, "lr": lr * factor, "peak_lr": lr * factor, "weight_decay": decay}
        for (lr, decay), parameters in grouped.items()
    ]
    if uses_sgd(settings, progress):
        return optim.SGD(groups, momentum=0.9)
    return optim.AdamW(groups, fused=fused)


def default_lr(characters: int) -> float:
    """A short run needs large steps to get anywhere; in a longer one they only add noise."""
    return min(1.5e-4, max(2e-5, 0.033 / math.sqrt(characters or 1)))


def uses_sgd(settings: OptimizerSettings, progress: float) -> bool:
    return settings.sgd_after is not None and progress >= settings.sgd_after


def lr_share(settings: OptimizerSettings, step: int, steps: int) -> float:
    """Linear warm-up, then linear decay. It has no state, so a resumed run needs none."""
    warmup = int(settings.warmup * steps)
    if step < warmup:
        return (step + 1) / warmup
    return 1 - (1 - settings.final_lr_share) * (step - warmup) / (steps - warmup)
