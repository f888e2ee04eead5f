"""Edits, and a text with its edits."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Candidate:
    replacement: str
    score: float


@dataclass(frozen=True, slots=True)
class Edit:
    """`source`, at code points `start` to `end` of the input, should be `replacement`.

    A detector only marks the place: its replacement is None.
    """

    start: int
    end: int
    source: str
    replacement: str | None
    score: float
    alternatives: tuple[Candidate, ...] = ()

    @property
    def output(self) -> str:
        return self.source if self.replacement is None else self.replacement

    def as_dict(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if value != ()}


@dataclass(frozen=True, slots=True)
class Correction:
    """A text and its edits, which are in order and do not overlap."""

    source: str
    edits: list[Edit]

    @property
    def text(self) -> str:
        return self.render(lambda edit: edit.output)

    @property
    def marked(self) -> str:
        """The corrected text, with each place that has no replacement in 【brackets】."""
        return self.render(lambda e: f"【{e.source}】" if e.replacement is None else e.replacement)

    def at_threshold(self, threshold: float) -> Correction:
        return Correction(self.source, [edit for edit in self.edits if edit.score >= threshold])

    def render(self, show: Callable[[Edit], str]) -> str:
        """The source with each edit's span replaced by `show(edit)`."""
        parts, done = [], 0
        for edit in self.edits:
            parts += [self.source[done : edit.start], show(edit)]
            done = edit.end
        return "".join(parts) + self.source[done:]

    def as_dict(self) -> dict[str, Any]:
        edits = [edit.as_dict() for edit in self.edits]
        return {"source": self.source, "text": self.text, "edits": edits}
