"""A stream of texts in lists of about one size."""

from collections.abc import Iterable, Iterator

from zhspell.errors import require

# Enough to sort into full batches of like length; few enough to keep memory flat.
CHUNK_CHARACTERS = 20_000


def in_chunks(texts: Iterable[str], characters: int = CHUNK_CHARACTERS) -> Iterator[list[str]]:
    require(not isinstance(texts, str), "expected a list of texts, not one string")
    chunk, size = [], 0
    for text in texts:
        require(isinstance(text, str), f"a text must be a str, not {type(text).__name__}")
        chunk.append(text)
        size += len(text) + 1
        if size >= characters:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
