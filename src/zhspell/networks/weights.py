"""Writing a network's weights."""

from pathlib import Path

from safetensors.torch import save_model
from torch import nn


def save_weights(network: nn.Module, file: Path) -> None:
    file.touch()
    mode = file.stat().st_mode
    save_model(network.float(), str(file))  # training may have kept frozen weights in 16 bits
    file.chmod(mode)  # the library writes it private
