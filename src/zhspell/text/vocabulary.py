"""One id for each character. A tokenizer would merge and drop characters, and shift positions."""

import sys
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from zhspell.text.characters import is_han
from zhspell.text.script import script_of_character, simplified_form

NOT_A_CANDIDATE = -1
_UNSEEN = -1
_STAND_INS = {"“": "「", "”": "」", "‘": "『", "’": "』", "…": "⋯", "—": "-", "–": "-"}


@dataclass
class Vocabulary:
    """A backbone's tokens, and the Han characters among them that an edit may read or write."""

    tokens: list[str]
    candidates: str
    pad_id: int
    unknown_id: int
    start_id: int
    end_id: int
    mask_id: int

    def __post_init__(self) -> None:
        self._ids = {token: index for index, token in enumerate(self.tokens)}
        self._id_by_code = np.full(sys.maxunicode + 1, _UNSEEN, np.int32)  # filled as needed

    @staticmethod
    def candidates_among(tokens: Sequence[str]) -> str:
        """Traditional characters are read as simplified ones, so no edit needs them."""
        return "".join(t for t in tokens if is_han(t) and script_of_character(t) != "traditional")

    @cached_property
    def candidate_ids(self) -> np.ndarray:
        return np.array([self._ids[char] for char in self.candidates], np.int64)

    @cached_property
    def candidate_index(self) -> np.ndarray:
        """For each token id, its place in `candidates`, or NOT_A_CANDIDATE."""
        index = np.full(len(self.tokens), NOT_A_CANDIDATE, np.int64)
        index[self.candidate_ids] = np.arange(len(self.candidates))
        return index

    def encode(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Padded ids and their mask, both (texts, longest + 2). Character i is in column i + 1."""
        codes = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), "<u4")
        for code in set(codes[self._id_by_code[codes] == _UNSEEN].tolist()):
            self._id_by_code[code] = self._look_up(chr(code))
        ends = np.array([[len(text) + 1] for text in texts])
        steps = np.arange(ends.max() + 1)
        ids = np.where(steps == ends, self.end_id, self.pad_id)
        ids[:, 0] = self.start_id
        ids[(steps > 0) & (steps < ends)] = self._id_by_code[codes]
        return ids, steps <= ends

    def _look_up(self, char: str) -> int:
        if is_han(char):
            forms = [simplified_form(char), char]
        else:
            # A radical or a circled character may fold to Han, which would make it editable.
            folded = unicodedata.normalize("NFKC", char).lower()
            forms = [char, _STAND_INS.get(char, char if is_han(folded) else folded)]
        return next((self._ids[form] for form in forms if form in self._ids), self.unknown_id)
