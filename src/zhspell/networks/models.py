"""The three networks: a detector, BERT and Soft-Masked BERT (Zhang et al., ACL 2020).

Each reads `ids` and `mask`, both (batch, steps), and answers only at `positions`, which index
the flattened batch.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from zhspell.networks.backbone import Backbone
from zhspell.networks.encoders import Encoder
from zhspell.networks.prior import SimilarityPrior
from zhspell.networks.settings import NetworkSettings
from zhspell.text.vocabulary import Vocabulary


class Logits(NamedTuple):
    detection: Tensor | None = None  # (positions,)
    correction: Tensor | None = None  # (positions, candidates)


class Network(nn.Module):
    corrects = True
    candidate_index: Tensor

    def __init__(self, backbone: Backbone, settings: NetworkSettings) -> None:
        super().__init__()
        self.settings = settings
        self.vocabulary: Vocabulary = backbone.vocabulary
        self.backbone_config = backbone.config
        self.register_buffer("candidate_index", torch.tensor(self.vocabulary.candidate_index))

    def freeze(self, embeddings: bool, share_of_layers: float) -> None:
        raise NotImplementedError

    def typed(self, ids: Tensor, positions: Tensor) -> Tensor:
        """The input characters at `positions`, as candidate indices."""
        return self.candidate_index[ids.flatten()[positions]]

    def probabilities(self, ids: Tensor, mask: Tensor, positions: Tensor) -> Tensor:
        """(positions, candidates) from a corrector; (positions, 1) from a detector."""
        detection, correction = self(ids, mask, positions)
        return correction.softmax(-1) if self.corrects else detection.sigmoid()[:, None]

    def add_noise(self, words: Tensor) -> Tensor:
        if not (self.training and self.settings.embedding_noise):
            return words
        scale = self.settings.embedding_noise * words.detach().std(-1, keepdim=True)
        return words + scale * torch.randn_like(words)


class ErrorTagger(nn.Module):
    """Embeddings -> the logit that each character is wrong, (batch, steps)."""

    def __init__(self, size: int, settings: NetworkSettings) -> None:
        super().__init__()
        self.encoder = Encoder(size, settings.encoder, settings.dropout)
        self.output = nn.Linear(self.encoder.output_size, 1)
        nn.init.constant_(self.output.bias, -3.0)  # errors are rare: mask little at the start

    def forward(self, embedded: Tensor, mask: Tensor) -> Tensor:
        return self.output(self.encoder(embedded, mask)).squeeze(-1).float()


class Detector(Network):
    """Takes only the word embeddings from the backbone."""

    corrects = False

    def __init__(self, backbone: Backbone, settings: NetworkSettings) -> None:
        super().__init__(backbone, settings)
        self.words = backbone.words
        self.norm = nn.LayerNorm(self.words.embedding_dim)
        self.tagger = ErrorTagger(self.words.embedding_dim, settings)

    def freeze(self, embeddings: bool, share_of_layers: float) -> None:
        self.words.requires_grad_(not embeddings)

    def forward(self, ids: Tensor, mask: Tensor, positions: Tensor) -> Logits:
        embedded = self.norm(self.add_noise(self.words(ids)))
        return Logits(detection=self.tagger(embedded, mask).flatten()[positions])


class Bert(Network):
    logit_shift: Tensor

    def __init__(self, backbone: Backbone, settings: NetworkSettings) -> None:
        super().__init__(backbone, settings)
        self.backbone = backbone
        self.prior = SimilarityPrior(len(self.vocabulary.candidates)) if settings.prior else None
        # Training with a class weight w makes an error look w times as likely. This holds log w.
        self.register_buffer("logit_shift", torch.zeros(()))
        for module in backbone.modules():
            if isinstance(module, nn.Dropout):
                module.p = settings.dropout

    def freeze(self, embeddings: bool, share_of_layers: float) -> None:
        self.backbone.freeze(embeddings, share_of_layers)

    def forward(self, ids: Tensor, mask: Tensor, positions: Tensor) -> Logits:
        states = self.backbone(self.add_noise(self.backbone.words(ids)), mask)
        logits = self.score_candidates(states, ids, positions)
        if not self.training:
            typed = self.typed(ids, positions)[:, None]
            logits = logits.scatter(1, typed, logits.gather(1, typed) + self.logit_shift)
        return Logits(correction=logits)

    def score_candidates(self, states: Tensor, ids: Tensor, positions: Tensor) -> Tensor:
        logits = self.backbone.logits(states.flatten(0, 1)[positions])
        return logits if self.prior is None else logits + self.prior(self.typed(ids, positions))


class SoftMaskedBert(Bert):
    def __init__(self, backbone: Backbone, settings: NetworkSettings) -> None:
        super().__init__(backbone, settings)
        self.tagger = ErrorTagger(backbone.words.embedding_dim, settings)
        # A gate from 0 lets the pretrained output layer start on the states that it knows.
        self.gate = nn.Parameter(
            torch.tensor(float(settings.residual == "plain")),
            requires_grad=settings.residual == "gated",
        )

    def forward(self, ids: Tensor, mask: Tensor, positions: Tensor) -> Logits:
        words = self.add_noise(self.backbone.words(ids))
        e = self.backbone.embed(words)
        detection = self.tagger(e, mask)
        p = self.masking_share(detection, ids)[..., None]
        # Positions and segments are the same on both sides of the paper's mix, so words suffice.
        mask_word = self.backbone.words.weight[self.vocabulary.mask_id]
        h = self.backbone(p * mask_word + (1 - p) * words, mask)
        correction = self.score_candidates(h + self.gate * e, ids, positions)
        return Logits(detection.flatten()[positions], correction)

    def masking_share(self, detection: Tensor, ids: Tensor) -> Tensor:
        """How much of each character to hide: p, or one of the paper's comparisons."""
        p = (detection - self.logit_shift).sigmoid()  # else right characters get masked
        if self.settings.masking == "hard":
            p = (p > self.settings.hard_mask_above).float()
        elif self.settings.masking == "random":
            p = torch.rand_like(p)
        # The detector is taught only at candidates, so its p means nothing elsewhere.
        return p * (self.candidate_index[ids] >= 0)


NETWORKS: dict[str, type[Network]] = {
    "detector": Detector,
    "bert": Bert,
    "soft_masked": SoftMaskedBert,
}


def build_network(backbone: Backbone, settings: NetworkSettings) -> Network:
    """A network ready to train."""
    network = NETWORKS[settings.name](backbone, settings)
    if isinstance(network, Bert) and network.prior is not None:
        network.prior.relate(network.vocabulary.candidates)
    return network.train()
