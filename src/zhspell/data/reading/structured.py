"""JSON, JSON Lines and Parquet: records whose fields have names."""

import json
from collections.abc import Iterator
from typing import Any

from zhspell.data.reading.columns import table_pairs
from zhspell.data.reading.decoding import UNDECODABLE, open_binary, read_lines, read_text
from zhspell.data.reading.rows import Pair, Record, Skip, Source, peek
from zhspell.errors import UserError

Items = Iterator[tuple[int, Any]]

_LONE_SURROGATES = dict.fromkeys(range(0xD800, 0xE000), UNDECODABLE)
_parse = json.JSONDecoder(strict=False).decode  # people leave raw tabs inside strings


def read_json_lines(source: Source, skip: Skip) -> Iterator[Pair]:
    def items() -> Items:
        for line, text in read_lines(source.location, source.encoding):
            if text.strip():
                try:
                    yield line, _parse(text)
                except (ValueError, RecursionError):
                    skip(line, "not valid JSON")

    return _item_pairs(items(), source, skip)


def read_json(source: Source, skip: Skip) -> Iterator[Pair]:
    """One JSON document. Items are numbered in place of lines, since it may have only one."""
    try:
        document = _parse(read_text(source.location, source.encoding))
    except (ValueError, RecursionError) as error:
        raise UserError(f"{source.location} is not valid JSON: {error}.") from None
    return _item_pairs(enumerate(_items_of(document, source), 1), source, skip)


def read_parquet(source: Source, skip: Skip) -> Iterator[Pair]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with open_binary(source.location) as file:
        try:
            batches = pq.ParquetFile(file).iter_batches(batch_size=4096)
            items = (item for batch in batches for item in batch.to_pylist())
            yield from _item_pairs(enumerate(items, 1), source, skip)
        except (pa.ArrowException, OSError) as error:
            raise UserError(f"{source.location} is not a readable Parquet file: {error}") from None


def _items_of(document: Any, source: Source) -> list[Any]:
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    lists = {key: value for key, value in document.items() if isinstance(value, list)}
    nested = [key for key, value in lists.items() if value and isinstance(value[0], dict | list)]
    if len(nested) > 1:
        raise UserError(
            f"{source.location} holds several lists of rows ({', '.join(nested)}). "
            "Save each as a file of its own."
        )
    if nested:  # {"data": [row, ...]}
        return lists[nested[0]]
    if len(lists) == len(document):  # {"source": [...], "target": [...]}
        if len(set(map(len, lists.values()))) > 1:
            raise UserError(f"{source.location}: the lists {', '.join(lists)} differ in length.")
        return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    if all(isinstance(value, dict) for value in document.values()):  # {"id": row, ...}
        return list(document.values())
    return [document]


def _item_pairs(items: Items, source: Source, skip: Skip) -> Iterator[Pair]:
    head, items = peek(items)
    keys = list({key: None for _, item in head if isinstance(item, dict) for key in item})

    def records() -> Iterator[Record]:
        for line, item in items:
            if item and keys and (not isinstance(item, dict) or item.keys().isdisjoint(keys)):
                skip(line, "none of the other rows' fields")
            elif item:
                values = map(item.get, keys) if keys else item if isinstance(item, list) else [item]
                cells = list(map(_text, values))
                if "".join(cells).strip():
                    yield line, cells

    return table_pairs(records(), source, skip, keys)


def _text(value: Any) -> str:
    if isinstance(value, list) and len(value) == 1:  # a list of references that has only one
        return _text(value[0])
    if isinstance(value, str):
        return value if value.isprintable() else value.translate(_LONE_SURROGATES)
    return str(value) if isinstance(value, int | float) and value == value else ""
