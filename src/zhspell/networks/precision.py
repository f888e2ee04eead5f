"""The fastest floating-point type that a device computes natively, and predicting in it."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import nn


def fastest_dtype(device_type: str) -> torch.dtype:
    if device_type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.bfloat16 if native else torch.float16
    # Without these instructions a CPU emulates bf16, several times slower than fp32.
    if device_type == "cpu" and torch.cpu._is_avx512_bf16_supported():
        return torch.bfloat16
    return torch.float32


def to_fastest(network: nn.Module) -> torch.dtype:
    """Move a network that will not train again to the best device, and give the type to run in."""
    device = "cuda" if torch.cuda.is_available() else "cpu"
    dtype = fastest_dtype(device)
    convert_weights(network.to(device), dtype, frozen_only=False)
    return dtype


def convert_weights(network: nn.Module, dtype: torch.dtype, frozen_only: bool) -> None:
    """Convert those of the dense layers once. Autocast would do it on every call."""
    for module in network.modules():
        if isinstance(module, nn.Linear) and not (frozen_only and module.weight.requires_grad):
            module.weight.data = module.weight.data.to(dtype)


@contextmanager
def predicting_in(device: torch.device, dtype: torch.dtype) -> Iterator[None]:
    mixed = dtype != torch.float32
    with torch.no_grad(), torch.autocast(device.type, dtype if mixed else None, mixed):
        yield
