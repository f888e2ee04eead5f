"""The paper's upper bound: Soft-Masked BERT, told which characters are wrong."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Tensor

from zhspell.data.batches import Batch, make_batch
from zhspell.data.gold import Pair
from zhspell.inference.corrector import Corrector
from zhspell.inference.scanning import Scan
from zhspell.text.script import script_of
from zhspell.text.splitting import pieces
from zhspell.training.modules import SoftMaskedModule

_SURE = 30.0  # a logit whose p is 1, and whose negative's is 0, to within float32


class TruePositionsModule(SoftMaskedModule):
    def training_step(self, batch: Batch[Tensor], batch_idx: int) -> Tensor:
        with self._told(batch):
            return super().training_step(batch, batch_idx)

    def scan(self, corrector: Corrector, examples: list[Pair]) -> list[Scan]:
        return [self._scan_one(corrector, *pair) for pair in examples]

    def _scan_one(self, corrector: Corrector, source: str, target: str) -> Scan:
        scan = Scan.blank(source, corrector.card)
        scan.traditional[:] = script_of(source) == "traditional"
        if len(source) != len(target):
            target = source  # no position can be named
        for piece in pieces(source, corrector.card.window):
            batch = make_batch([Pair(source[piece], target[piece])], self.network.vocabulary)
            with self._told(batch):
                answers = self.backend(batch.ids, batch.mask, batch.positions)
            places = piece.start + batch.positions - 1
            scan.scores[places], scan.candidates[places] = answers
        return scan

    @contextmanager
    def _told(self, batch: Batch) -> Iterator[None]:
        """Put the truth in the place of the detector's answer."""
        truth = torch.full(batch.ids.shape, -_SURE, device=self.device)
        truth.view(-1)[batch.positions[batch.wrong]] = _SURE
        # The detector stays in the graph, since DDP expects a gradient for every parameter.
        tagger = self.network.get_submodule("tagger")
        with tagger.register_forward_hook(lambda _module, _inputs, own: truth + 0 * own):
            yield
