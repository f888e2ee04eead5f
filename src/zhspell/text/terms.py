"""Finding every occurrence of many terms at once."""

from ahocorasick_rs import AhoCorasick


class TermFinder:
    def __init__(self, terms: list[str]) -> None:
        self._automaton = AhoCorasick(terms) if terms else None

    def spans(self, text: str) -> list[tuple[int, int]]:
        if self._automaton is None:
            return []
        valid = text.encode(errors="replace").decode()  # the library refuses lone surrogates
        matches = self._automaton.find_matches_as_indexes(valid, overlapping=True)
        return [(start, end) for _, start, end in matches]
