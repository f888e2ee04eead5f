"""How characters resemble each other in sound and shape. Serves the prior and error synthesis."""

import re
from collections import defaultdict
from collections.abc import Sequence
from enum import IntFlag
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

CHARACTER_TABLE = Path(__file__).with_name("character_table.tsv")


class Relation(IntFlag):
    """One bit each. Saved models hold these bits, so their order is part of the format."""

    SAME = 1
    TONED_PINYIN = 2
    PINYIN = 4
    FUZZY_PINYIN = 8
    PINYIN_ONE_LETTER_APART = 16
    PHONETIC_COMPONENT = 32
    CANGJIE = 64
    FOUR_CORNERS = 128


class Character(NamedTuple):
    frequency: int
    readings: list[str]
    phonetic_classes: list[str]
    cangjie: str
    four_corners: list[str]


@cache
def character_table() -> dict[str, Character]:
    lines = CHARACTER_TABLE.read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {
        char: Character(int(count), readings.split(), phonetic.split(), cangjie, corners.split())
        for char, count, readings, phonetic, cangjie, corners in rows
    }


def _fuzzy(syllable: str) -> str:
    """Merge what many speakers do not tell apart: z/zh, c/ch, s/sh, n/l, f/h, -n/-ng and u/ü."""
    syllable = re.sub("^([zcs])h", r"\1", syllable).replace("v", "u").removesuffix("g")
    return re.sub("^f", "h", re.sub("^n", "l", syllable))


def _one_letter_apart(code: str, shared: int) -> list[str]:
    """Patterns that two codes have in common when one edit and `shared` letters join them."""
    replaced = [f"{code[:i]}?{code[i + 1 :]}" for i in range(len(code))]
    inserted = [f"{code[:i]}?{code[i:]}" for i in range(len(code) + 1)]
    return [code, *(pattern for pattern in replaced + inserted if len(pattern) > shared)]


@cache
def _keys(char: str) -> list[tuple[int, str]]:
    """Two characters stand in a relation when they share a key under it."""
    entry = character_table().get(char, Character(0, [], [], "", []))
    syllables = [reading.rstrip("12345") for reading in entry.readings]
    keys = {
        Relation.SAME: [char],
        Relation.TONED_PINYIN: entry.readings,
        Relation.PINYIN: syllables,
        Relation.FUZZY_PINYIN: [_fuzzy(syllable) for syllable in syllables],
        Relation.PINYIN_ONE_LETTER_APART: [k for s in syllables for k in _one_letter_apart(s, 1)],
        Relation.PHONETIC_COMPONENT: entry.phonetic_classes,
        Relation.CANGJIE: _one_letter_apart(entry.cangjie, 2) if entry.cangjie else [],
        Relation.FOUR_CORNERS: entry.four_corners,
    }
    return [(int(relation), key) for relation, values in keys.items() for key in values]


class Similarity:
    """The relations between any character and each of a fixed list of candidates."""

    def __init__(self, candidates: Sequence[str]) -> None:
        holders = defaultdict(list)
        for index, char in enumerate(candidates):
            for key in _keys(char):
                holders[key].append(index)
        self._holders = {key: np.array(indices) for key, indices in holders.items()}
        self._size = len(candidates)

    def relations(self, char: str) -> np.ndarray:
        """For each candidate, its `Relation` bits with `char`."""
        bits = np.zeros(self._size, np.uint8)
        for key in _keys(char):
            if key in self._holders:
                bits[self._holders[key]] |= key[0]
        return bits
