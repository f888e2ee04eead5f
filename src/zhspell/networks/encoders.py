"""Sequence encoders that padding cannot reach."""

import torch
from torch import Tensor, nn

from zhspell.networks.settings import EncoderSettings


class Convolution(nn.Module):
    def __init__(self, input_size: int, size: int) -> None:
        super().__init__()
        self.filters = nn.Conv1d(input_size, size, kernel_size=3, padding=1)
        self.output_size = size

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        # Zeroed padding looks like the edge of a sentence on its own.
        return self.filters((states * mask[..., None]).transpose(1, 2)).transpose(1, 2).relu()


class Recurrence(nn.Module):
    """One recurrent layer. Reversing each row in place needs no lengths on the host, as packing
    would, and leaves the padding last in both directions."""

    def __init__(self, input_size: int, settings: EncoderSettings) -> None:
        super().__init__()
        cell = {"gru": nn.GRU, "lstm": nn.LSTM}[settings.cell]
        self.ahead = cell(input_size, settings.size, batch_first=True)
        self.back = None
        if settings.bidirectional:
            self.back = cell(input_size, settings.size, batch_first=True)
        self.output_size = settings.size * (1 + settings.bidirectional)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        ahead, _ = self.ahead(states)
        if self.back is None:
            return ahead
        back, _ = self.back(_reverse_rows(states, mask))
        return torch.cat([ahead, _reverse_rows(back, mask)], dim=-1)


def _reverse_rows(states: Tensor, mask: Tensor) -> Tensor:
    rows, steps = mask.shape
    step = torch.arange(steps, device=mask.device)
    mirrored = torch.where(mask, mask.sum(1, keepdim=True) - 1 - step, step)
    row_start = steps * torch.arange(rows, device=mask.device)[:, None]
    return states.flatten(0, 1)[row_start + mirrored]


class Encoder(nn.Module):
    """(batch, steps, input_size) -> (batch, steps, output_size)."""

    def __init__(self, input_size: int, settings: EncoderSettings, dropout: float) -> None:
        super().__init__()
        self.output_size = input_size
        self.layers = nn.ModuleList()
        for index in range(settings.convolutions + settings.layers):
            layer = (
                Convolution(self.output_size, settings.size)
                if index < settings.convolutions
                else Recurrence(self.output_size, settings)
            )
            self.layers.append(layer)
            self.output_size = layer.output_size
        self.dropout = nn.Dropout(dropout)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        for layer in self.layers:
            states = self.dropout(layer(states, mask))
        return states
