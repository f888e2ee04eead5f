"""Running a network over texts of any length: sentences, windows, batches and back again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from zhspell.data.grouping import group_by_length
from zhspell.inference.rescoring import rescore
from zhspell.networks.folder import ModelCard
from zhspell.text.characters import BLANK, HAN
from zhspell.text.script import Script, script_of, to_simplified
from zhspell.text.splitting import sentences, windows

MAX_CANDIDATES = 5
BATCH_TOKENS = 512
_LIKELY, _DOUBTFUL = 0.3, 0.03  # the two best scores that make a second pass worth its time

# (ids, mask, positions) -> the best replacements' scores and candidate indices, (positions, k).
# It may have `batch_tokens` of its own.
type Backend = Callable[[np.ndarray, np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]


@dataclass
class Scan:
    """What a network makes of each character of a text, before any threshold."""

    text: str
    scores: np.ndarray  # (characters, k), best first; -1 where nothing may be edited
    candidates: np.ndarray  # (characters, k)
    traditional: np.ndarray  # (characters,): whether its sentence is in traditional script

    @classmethod
    def blank(cls, text: str, card: ModelCard) -> Scan:
        width = min(MAX_CANDIDATES, len(card.vocabulary.candidates)) if card.corrects else 1
        shape = (len(text), width)
        scores, candidates = np.full(shape, -1, np.float32), np.zeros(shape, np.int32)
        return cls(text, scores, candidates, np.zeros(len(text), bool))


class _Window(NamedTuple):
    text: str
    scan: Scan
    places: np.ndarray  # where each character stands in the scan; -1 if another window owns it
    ceiling: float = 1.0  # of its scores


def scan_texts(
    texts: Sequence[str], card: ModelCard, backend: Backend, scripts: Sequence[Script | None]
) -> list[Scan]:
    """`scripts` gives, for each text, the script to assume where the text shows none."""
    scans, pending = [Scan.blank(text, card) for text in texts], []
    for scan, script in zip(scans, scripts, strict=True):
        pending += _cut(scan, card.window, script_of(scan.text) or script)
    _run_all(pending, card, backend)
    if card.second_pass:
        _run_all([mended for w in pending if (mended := _with_surest_edit(w, card))], card, backend)
    return scans


def _cut(scan: Scan, size: int, usual_script: Script | None) -> list[_Window]:
    cut = []
    for span in sentences(scan.text):
        sentence = scan.text[span.start : span.stop]
        if not HAN.search(sentence):
            continue
        blanks = [match.start() for match in BLANK.finditer(sentence)]
        places = np.arange(span.start, span.stop)
        if blanks:
            sentence, places = BLANK.sub("", sentence), np.delete(places, blanks)
        if (script_of(sentence) or usual_script) == "traditional":
            scan.traditional[span.start : span.stop] = True
            sentence = to_simplified(sentence)
        for read, owned in windows(len(sentence), size):
            owners = np.full(read.stop - read.start, -1)
            owners[owned.start - read.start : owned.stop - read.start] = places[owned]
            cut.append(_Window(sentence[read], scan, owners))
    return cut


def _with_surest_edit(window: _Window, card: ModelCard) -> _Window | None:
    """One error misleads the network about the others, so a window with several is read again."""
    scores = np.where(window.places >= 0, window.scan.scores[window.places, 0], -1)
    surest = int(scores.argmax())
    if scores[surest] < _LIKELY or (scores >= _DOUBTFUL).sum() < 2:
        return None
    replacement = card.vocabulary.candidates[window.scan.candidates[window.places[surest], 0]]
    text = window.text[:surest] + replacement + window.text[surest + 1 :]
    places = np.where(np.arange(len(text)) == surest, -1, window.places)
    # An edit that leans on the surest one must not pass a threshold which that one fails.
    return _Window(text, window.scan, places, ceiling=scores[surest])


def _run_all(pending: list[_Window], card: ModelCard, backend: Backend) -> None:
    lengths = np.array([len(window.text) for window in pending], np.int64)
    tokens = getattr(backend, "batch_tokens", BATCH_TOKENS)
    for group in group_by_length(np.arange(len(pending)), lengths, tokens, max_padding=0.25):
        _run([pending[index] for index in group], card, backend)


def _run(batch: list[_Window], card: ModelCard, backend: Backend) -> None:
    ids, mask = card.vocabulary.encode([window.text for window in batch])
    places = np.full(ids.shape, -1)
    for row, window in zip(places, batch, strict=True):
        row[1 : len(window.text) + 1] = window.places
    typed = card.vocabulary.candidate_index[ids]
    wanted = (places >= 0) & (typed >= 0)
    if not wanted.any():
        return
    positions = np.flatnonzero(wanted)
    scores, candidates = backend(ids, mask, positions)
    if card.tables:
        scores, candidates = rescore(typed, positions, scores, candidates, **card.tables)
    start = 0
    for window, row, keep in zip(batch, places, wanted, strict=True):
        end = start + keep.sum()
        window.scan.scores[row[keep]] = scores[start:end].clip(max=window.ceiling)
        window.scan.candidates[row[keep]] = candidates[start:end]
        start = end
