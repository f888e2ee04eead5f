"""BERT as the encoder of a text's characters."""

from dataclasses import dataclass, field
from functools import lru_cache

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from zhspell.classification.card import ModelSettings
from zhspell.networks.backbone import Backbone, Trunk

_MOST_REMEMBERED = 2**30  # numbers, which is 2 GB: 1.4 million characters of BERT-base


@dataclass
class Memory:
    """A frozen backbone's states by the ids that gave them, so that it reads each text once."""

    states: dict[bytes, Tensor] = field(default_factory=dict)
    room: int = _MOST_REMEMBERED

    def recall(self, trunk: Trunk, ids: Tensor, mask: Tensor) -> Tensor:
        lengths = mask.sum(1).tolist()
        keys = [row[:n].tobytes() for row, n in zip(ids.cpu().numpy(), lengths, strict=True)]
        states = {key: self.states[key] for key in keys if key in self.states}
        if new := [row for row, key in enumerate(keys) if key not in states]:
            for row, fresh in zip(new, trunk(ids[new], mask[new]), strict=True):
                states[keys[row]] = kept = fresh[: lengths[row]].to("cpu", torch.half, copy=True)
                if self.room >= kept.numel():
                    self.states[keys[row]] = kept
                    self.room -= kept.numel()
        padded = pad_sequence([states[key] for key in keys], batch_first=True)
        steps_short = ids.shape[1] - padded.shape[1]
        return nn.functional.pad(padded.to(ids.device).float(), (0, 0, 0, steps_short))


@lru_cache(maxsize=1)
def shared_memory(*identity: object) -> Memory:
    """The jobs of a sweep share one for as long as `identity` stays the same."""
    return Memory()


class BertEncoder(nn.Module):
    """The backbone's lower layers, and then a dense layer on each state."""

    def __init__(
        self, backbone: Backbone, settings: ModelSettings, memory: Memory | None = None
    ) -> None:
        super().__init__()
        self.trunk = Trunk(backbone, settings.layers)
        self.trunk.freeze(settings.freeze_embeddings, settings.frozen_share)
        for module in self.trunk.modules():
            if isinstance(module, nn.Dropout):
                module.p = 0.0  # drawing its masks is slow, and remembered states can have none
        self.output_size = settings.projection
        self.projection = nn.Linear(self.trunk.output_size, self.output_size)
        self._memory = None if any(p.requires_grad for p in self.trunk.parameters()) else memory

    @property
    def room(self) -> int:
        """The tokens whose states it can still remember."""
        return self._memory.room // self.trunk.output_size if self._memory else 0

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        memory = self._memory
        states = memory.recall(self.trunk, ids, mask) if memory else self.trunk(ids, mask)
        return self.projection(states).relu()
