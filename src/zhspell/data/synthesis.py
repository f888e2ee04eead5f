"""Typos made from clean text."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

import numpy as np

from zhspell.errors import require_share
from zhspell.text.characters import is_han
from zhspell.text.script import script_of, simplified_form, to_traditional
from zhspell.text.similarity import Relation, Similarity, character_table

_SOUNDS_NEAR = Relation.FUZZY_PINYIN | Relation.PINYIN_ONE_LETTER_APART
_LOOKS_LIKE = Relation.PHONETIC_COMPONENT | Relation.CANGJIE


@dataclass
class SynthesisSettings:
    error_rate: float = 0.05  # of the Han characters in a sentence with errors; at least one
    clean_share: float = 0.15  # of sentences
    # Shares of the errors, by kind. The rest are homophones.
    near_sound: float = 0.15
    look_alike: float = 0.12
    random: float = 0.0

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            require_share(name, value)
        require_share("1 - near_sound - look_alike - random", self.homophone)

    @property
    def homophone(self) -> float:
        return round(1 - self.near_sound - self.look_alike - self.random, 9)


class Synthesizer:
    """Swaps characters for common ones that resemble them.

    With `confusions` (right character -> characters typed in its place), only those swaps are made.
    """

    def __init__(
        self, settings: SynthesisSettings, confusions: Mapping[str, str] | None = None
    ) -> None:
        self.settings = settings
        self._confusions = confusions
        table = character_table()
        self._characters = np.array(list(table))
        self._similarity = Similarity(list(table))
        self._frequency = np.array([entry.frequency for entry in table.values()]) ** 0.75
        self._typos: dict[str, tuple[np.ndarray, np.ndarray]] = {}

    def corrupt(self, text: str, rng: Random) -> str:
        """`text` with typos, at the same length and in the same script."""
        if rng.random() < self.settings.clean_share or not self.settings.error_rate:
            return text
        traditional = script_of(text) == "traditional"
        characters = list(text)
        for place in self._choose_places(text, rng):
            if self._confusions is not None:
                characters[place] = rng.choice(self._confusions[text[place]])
                continue
            if text[place] not in self._typos:
                self._typos[text[place]] = self._find_typos(text[place])
            typos, cumulative = self._typos[text[place]]
            typo = str(typos[cumulative.searchsorted(rng.random() * cumulative[-1])])
            characters[place] = to_traditional(typo) if traditional else typo
        return "".join(characters)

    def _choose_places(self, text: str, rng: Random) -> list[int]:
        """Each character that has typos, with the chance `error_rate`; at least one."""
        has_typos = is_han if self._confusions is None else self._confusions.get
        # Drawing the gap to the next place takes far fewer draws than one for each character.
        hazard = -math.log1p(-min(self.settings.error_rate, 1 - 1e-12))
        chosen, place = [], -1
        while (place := place + 1 + int(rng.expovariate(hazard))) < len(text):
            if has_typos(text[place]):
                chosen.append(place)
        if chosen:
            return chosen
        places = [place for place, char in enumerate(text) if has_typos(char)]
        return [rng.choice(places)] if places else []

    def _find_typos(self, char: str) -> tuple[np.ndarray, np.ndarray]:
        """The characters that may be typed for `char`, and their cumulative weights."""
        bits = self._similarity.relations(simplified_form(char))
        homophone = (bits & Relation.PINYIN) > 0
        kinds = [
            (self.settings.homophone, homophone),
            (self.settings.near_sound, ((bits & _SOUNDS_NEAR) > 0) & ~homophone),
            (self.settings.look_alike, (bits & _LOOKS_LIKE) > 0),
            # Never quite zero, so that a character with no relatives still has typos.
            (self.settings.random + 1e-9, self._frequency > 100),
        ]
        frequency = self._frequency * ((bits & Relation.SAME) == 0)
        weights = np.zeros_like(frequency)
        for share, members in kinds:
            weights += share * frequency * members / max(1, frequency[members].sum())
        return self._characters[weights > 0], weights[weights > 0].cumsum()
