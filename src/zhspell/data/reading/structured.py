"""JSON, JSON Lines and Parquet: records whose fields have names."""

import json
from collections.abc import Iterator
from typing import Any

from zhspell.data.reading.decoding import UNDECODABLE, open_binary, read_lines, read_text
from zhspell.data.reading.rows import Interpreter, ListCell, Record, Skip, Source, peek
from zhspell.errors import UserError

type Items = Iterator[tuple[int, Any]]

_LONE_SURROGATES = dict.fromkeys(range(0xD800, 0xE000), UNDECODABLE)
_parse = json.JSONDecoder(strict=False).decode  # people leave raw tabs inside strings


def read_json_lines(source: Source, skip: Skip, interpret: Interpreter) -> Iterator[Any]:
    def items() -> Items:
        for line, text in read_lines(source.location, source.encoding):
            if text.strip():
                try:
                    yield line, _parse(text)
                except ValueError, RecursionError:
                    skip(line, "not valid JSON")

    return _item_rows(items(), source, skip, interpret)


def read_json(source: Source, skip: Skip, interpret: Interpreter) -> Iterator[Any]:
    """One JSON document. Items are numbered in place of lines, since it may have only one."""
    try:
        document = _parse(read_text(source.location, source.encoding))
    except (ValueError, RecursionError) as error:
        raise UserError(f"{source.location} is not valid JSON: {error}.") from None
    return _item_rows(enumerate(_items_of(document, source), 1), source, skip, interpret)


def read_parquet(source: Source, skip: Skip, interpret: Interpreter) -> Iterator[Any]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with open_binary(source.location) as file:
        try:
            batches = pq.ParquetFile(file).iter_batches(batch_size=4096)
            items = (item for batch in batches for item in batch.to_pylist())
            yield from _item_rows(enumerate(items, 1), source, skip, interpret)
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


def _unnested(items: Items) -> Items:
    """A list of records is a document, whose rows share its number."""
    for line, item in items:
        is_document = isinstance(item, list) and all(isinstance(row, dict) for row in item)
        yield from ((line, row) for row in (item if is_document else [item]))


def _item_rows(items: Items, source: Source, skip: Skip, interpret: Interpreter) -> Iterator[Any]:
    head, items = peek(_unnested(items))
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

    return interpret(records(), source, skip, keys)


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ListCell.of(list(map(_text, value)))
    if isinstance(value, str):
        return value if value.isprintable() else value.translate(_LONE_SURROGATES)
    return str(value) if isinstance(value, int | float) and value == value else ""
