"""The user's word over the model's: protected terms and forced replacements."""

from collections.abc import Iterable, Mapping

import numpy as np

from zhspell.errors import require
from zhspell.text.edits import Edit
from zhspell.text.terms import TermFinder


class Rules:
    def __init__(self, protected: Iterable[str], replacements: Mapping[str, str]) -> None:
        require(not isinstance(protected, str), "protected terms come as a list, not one string")
        require("" not in replacements, "a replacement needs some text to replace")
        self._protected = TermFinder([term for term in protected if term])
        self._replaced = TermFinder(list(replacements))
        self._replacements = dict(replacements)

    def apply(self, text: str) -> tuple[list[Edit], np.ndarray]:
        """The forced edits, and which characters the model must leave alone.

        A protected term beats a replacement; among replacements, the leftmost and longest wins.
        """
        taken = np.zeros(len(text), bool)
        for start, end in self._protected.spans(text):
            taken[start:end] = True
        edits = []
        for start, end in sorted(self._replaced.spans(text), key=lambda span: (span[0], -span[1])):
            if not taken[start:end].any():
                taken[start:end] = True
                source = text[start:end]
                if self._replacements[source] != source:
                    edits.append(Edit(start, end, source, self._replacements[source], 1.0))
        return edits, taken
