"""The similarity prior."""

import numpy as np
import torch
from torch import Tensor, nn

from zhspell.text.similarity import Relation, Similarity

# A start near where training ends lets a short run spend its steps on the context.
_INITIAL_WEIGHTS = {
    Relation.SAME: -3.0,
    Relation.TONED_PINYIN: 0.3,
    Relation.PINYIN: 2.0,
    Relation.FUZZY_PINYIN: 2.0,
    Relation.PINYIN_ONE_LETTER_APART: 2.8,
    Relation.PHONETIC_COMPONENT: 1.3,
    Relation.CANGJIE: 1.2,
    Relation.FOUR_CORNERS: 0.5,
}
_INITIAL_WEIGHT_OF_ANY = 2.5  # else BERT rewords awkward text, with characters that are no typos


class SimilarityPrior(nn.Module):
    """Adds a learnt weight to a candidate's logit for each relation to the typed character."""

    relations: Tensor
    bits: Tensor

    def __init__(self, size: int) -> None:
        super().__init__()
        initial = [*(_INITIAL_WEIGHTS[relation] for relation in Relation), _INITIAL_WEIGHT_OF_ANY]
        self.weights = nn.Parameter(torch.tensor(initial))
        # The last row stays zero: it serves NOT_A_CANDIDATE (-1), a hidden character.
        self.register_buffer("relations", torch.zeros(size + 1, size, dtype=torch.uint8))
        patterns = torch.arange(2 ** len(Relation))[:, None]
        masks = torch.tensor([*Relation, sum(Relation)])
        self.register_buffer("bits", (patterns & masks > 0).float())

    def relate(self, candidates: str) -> None:
        """Fill in the relations. They are saved with the weights, so loading skips this."""
        similarity = Similarity(candidates)
        self.relations[:-1] = torch.from_numpy(
            np.stack(list(map(similarity.relations, candidates)))
        )

    def forward(self, typed: Tensor) -> Tensor:
        """(positions,) candidate indices -> (positions, candidates)."""
        by_pattern = (self.bits * self.weights).sum(-1)
        return by_pattern.expand(typed.shape[0], -1).gather(1, self.relations[typed].long())
