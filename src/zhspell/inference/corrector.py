"""The Python interface for correcting text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from zhspell.errors import require, require_share
from zhspell.inference.rules import Rules
from zhspell.inference.scanning import MAX_CANDIDATES, Backend, Scan, scan_texts
from zhspell.networks.folder import EXPORT_FILE, WEIGHTS_FILE, ModelCard, find_model
from zhspell.text.chunks import in_chunks
from zhspell.text.edits import Candidate, Correction, Edit
from zhspell.text.script import Script, script_of, to_simplified, to_traditional

MAX_TEXT_LENGTH = 20_000_000
_SCRIPT_CONTEXT = 4


class Corrector:
    """Finds wrong Han characters and, unless the model is a detector, replaces them."""

    def __init__(
        self,
        card: ModelCard,
        backend: Backend,
        *,
        threshold: float | None = None,
        protected: Iterable[str] = (),
        replacements: Mapping[str, str] | None = None,
    ) -> None:
        self.card = card
        self.threshold = card.threshold if threshold is None else threshold
        require_share("the threshold", self.threshold)
        self._backend = backend
        self._rules = Rules(protected, replacements or {})

    @classmethod
    def load(
        cls,
        model: str | Path,
        *,
        threshold: float | None = None,
        protected: Iterable[str] = (),
        replacements: Mapping[str, str] | None = None,
    ) -> Corrector:
        """Load a run's folder, its `model/`, an export or a Hugging Face masked language model.

        `protected` terms are never changed, and `replacements` are always made.
        """
        card, backend = _load_backend(model)
        return cls(
            card, backend, threshold=threshold, protected=protected, replacements=replacements
        )

    def correct(
        self, text: str, *, threshold: float | None = None, alternatives: int = 0
    ) -> Correction:
        return self.correct_many([text], threshold=threshold, alternatives=alternatives)[0]

    def correct_many(
        self, texts: Iterable[str], *, threshold: float | None = None, alternatives: int = 0
    ) -> list[Correction]:
        """One correction for each text. Each edit lists up to `alternatives` other candidates."""
        require(
            not isinstance(texts, str), "correct_many takes a list of texts; use correct for one"
        )
        return [
            self.decide(scan, threshold=threshold, alternatives=alternatives)
            for chunk in in_chunks(texts)
            for scan in self.scan(chunk)
        ]

    def correct_document(
        self, chunks: Iterable[Sequence[str]], *, alternatives: int = 0
    ) -> Iterator[list[Correction]]:
        """Correct a stream of lines, chunk by chunk. A line that shows no script takes the last."""
        script = None
        for lines in chunks:
            script = script or script_of("".join(lines))
            scripts = [script := script_of(line) or script for line in lines]
            yield [
                self.decide(scan, alternatives=alternatives) for scan in self.scan(lines, scripts)
            ]

    def scan(
        self, texts: Sequence[str], scripts: Sequence[Script | None] | None = None
    ) -> list[Scan]:
        """Run the network, which is the slow half of correcting; `decide` is the other."""
        for text in texts:
            require(
                len(text) <= MAX_TEXT_LENGTH,
                f"a text or line may have {MAX_TEXT_LENGTH:,} characters at most: split it",
            )
        return scan_texts(texts, self.card, self._backend, scripts or [None] * len(texts))

    def decide(
        self, scan: Scan, *, threshold: float | None = None, alternatives: int = 0
    ) -> Correction:
        threshold = self.threshold if threshold is None else threshold
        require_share("the threshold", threshold)
        require(
            0 <= alternatives < MAX_CANDIDATES, f"alternatives is from 0 to {MAX_CANDIDATES - 1}"
        )
        edits, taken = self._rules.apply(scan.text)
        reached = scan.scores[:, 0].astype(float) >= threshold
        for place in np.flatnonzero(reached & ~taken).tolist():
            if edit := self._edit_at(scan, place, alternatives):
                edits.append(edit)
        return Correction(scan.text, sorted(edits, key=lambda edit: edit.start))

    def _edit_at(self, scan: Scan, place: int, alternatives: int) -> Edit | None:
        source, scores = scan.text[place], scan.scores[place].tolist()
        if not self.card.corrects:
            return Edit(place, place + 1, source, None, scores[0])
        best, *others = (
            Candidate(_in_script(self.card.vocabulary.candidates[index], scan, place), score)
            for index, score in zip(
                scan.candidates[place, : 1 + alternatives], scores, strict=False
            )
        )
        # The same character in the other script is no correction.
        same = source, _simplified_at(scan.text, place)
        if best.replacement in same:
            return None
        offered = tuple(o for o in others if o.replacement not in same and o.score >= 0)
        return Edit(place, place + 1, source, best.replacement, best.score, offered)


def _in_script(char: str, scan: Scan, place: int) -> str:
    """`char` as its sentence would write it."""
    if not scan.traditional[place]:
        return char
    before, after = map(to_simplified, _neighbours(scan.text, place))
    return to_traditional(before + char + after)[len(before)]


def _simplified_at(text: str, place: int) -> str:
    before, after = _neighbours(text, place)
    return to_simplified(before + text[place] + after)[len(before)]


def _neighbours(text: str, place: int) -> tuple[str, str]:
    """The text on each side, which tells 發 from 髮 and 著名 from 看著."""
    end = place + 1 + _SCRIPT_CONTEXT
    return text[max(0, place - _SCRIPT_CONTEXT) : place], text[place + 1 : end]


def _load_backend(model: str | Path) -> tuple[ModelCard, Backend]:
    folder = find_model(model)
    if folder is not None:
        card = ModelCard.read(folder)  # a damaged folder fails before the slow imports
        if (folder / EXPORT_FILE).exists():
            from zhspell.inference.onnx_backend import OnnxBackend

            return card, OnnxBackend(folder / EXPORT_FILE)
        require(
            (folder / WEIGHTS_FILE).exists(),
            f"the model is incomplete: {folder} has neither {WEIGHTS_FILE} nor {EXPORT_FILE}",
        )
    from zhspell.inference.torch_backend import TorchBackend
    from zhspell.networks.saving import load_networks

    networks, card = load_networks(model)
    return card, TorchBackend.fastest(networks)
