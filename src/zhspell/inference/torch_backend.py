"""Networks as a back end for scanning."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from zhspell.inference.scanning import BATCH_TOKENS, MAX_CANDIDATES
from zhspell.networks.models import Network
from zhspell.networks.precision import predicting_in, to_fastest

_GPU_BATCH_TOKENS = 4096  # with fewer, a GPU mostly waits for Python


class Ranker(nn.Module):
    """The best replacements at each position, by the mean probability over some networks."""

    def __init__(self, networks: Sequence[Network]) -> None:
        super().__init__()
        self.first, self.others = networks[0], nn.ModuleList(networks[1:])

    def forward(self, ids: Tensor, mask: Tensor, positions: Tensor) -> tuple[Tensor, Tensor]:
        scores = self.first.probabilities(ids, mask, positions)
        if self.others:
            others = [other.probabilities(ids, mask, positions) for other in self.others]  # type: ignore[operator]
            scores = torch.stack([scores, *others]).mean(0)
        if not self.first.corrects:
            return scores, torch.zeros_like(scores, dtype=torch.long)
        typed = self.first.typed(ids, positions)[:, None]
        if self.first.settings.argmax_only:
            scores = torch.where(scores >= scores.gather(1, typed), scores, -1.0)
        scores = scores.scatter(1, typed, -1.0)
        best, candidates = scores.topk(min(MAX_CANDIDATES, len(self.first.vocabulary.candidates)))
        return best, candidates


class TorchBackend:
    """Runs networks where they are, in `dtype`."""

    def __init__(self, networks: Sequence[Network], dtype: torch.dtype) -> None:
        self.ranker = Ranker(networks)
        self.device = networks[0].candidate_index.device
        self.dtype = dtype
        self.batch_tokens = _GPU_BATCH_TOKENS if self.device.type == "cuda" else BATCH_TOKENS

    @classmethod
    def fastest(cls, networks: Sequence[Network]) -> TorchBackend:
        return cls(networks, to_fastest(nn.ModuleList(networks)))

    def __call__(self, *inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        with predicting_in(self.device, self.dtype):
            scores, candidates = self.ranker(*(torch.from_numpy(x).to(self.device) for x in inputs))
        return scores.cpu().numpy(), candidates.cpu().numpy()
