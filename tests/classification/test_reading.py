import json

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support import OPENINGS, labelled, write_labelled

from zhspell import UserError
from zhspell.classification.label_cells import find_separators, labels_in
from zhspell.classification.settings import DataSettings
from zhspell.classification.splits import load_splits

ROWS = [
    ("双方婚后生育一子，现已分居。", ["分居", "子女"]),
    ("本院依法受理。", []),
    ("生一女。", ["子女"]),
]


def splits_of(train, **options):
    settings = DataSettings(train=str(train), **options)
    return load_splits(settings, settings.readers())


def rows_in(file, **options):
    splits = splits_of(file, val=str(file), keep_overlap=True, **options)
    return [(text, list(labels)) for text, labels in splits.val]


def lines(path, *content, encoding="utf-8", end="\n"):
    path.write_bytes("".join(line + end for line in content).encode(encoding))
    return path


@pytest.mark.parametrize(
    "cell",
    [
        "子女,分居",
        "子女；分居",
        "子女|分居",
        "子女 分居",
        "子女、分居",
        "['子女', '分居']",
        "['子女' '分居']",
    ],
)
def test_labels_are_found_however_they_are_listed(cell, tmp_path):
    rows = f"{ROWS[0][0]}\t{cell}", ROWS[1][0], f"{ROWS[2][0]}\t子女"
    file = lines(tmp_path / "a.tsv", "text\tlabels", *rows, "已分居两年。\t分居")
    assert rows_in(file)[:3] == ROWS


def test_a_mark_inside_a_name_does_not_split_it():
    cells = [
        "real estate",
        "labor law,real estate",
        "走私、贩卖毒品",
        "盗窃",
        "盗窃;走私、贩卖毒品",
    ]
    separators = find_separators(cells)
    found = {label for cell in cells for label in labels_in(cell, separators)}
    assert found == {"real estate", "labor law", "走私、贩卖毒品", "盗窃"}
    assert labels_in(json.dumps(["a,b", "子女"]), separators) == ("a,b", "子女")
    assert labels_in("[1, 0]", separators) == labels_in("[0 1]", separators) == ("0", "1")


def test_every_format_gives_the_same_rows(tmp_path):
    records = [{"id": n, "labels": labels, "text": text} for n, (text, labels) in enumerate(ROWS)]
    pq.write_table(pa.Table.from_pylist(records), tmp_path / "a.parquet")
    book = openpyxl.Workbook()
    for row in [("案情标注",), ("文本", "标签"), *((t, "，".join(ls) or None) for t, ls in ROWS)]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    csv = write_labelled(tmp_path / "a.csv", ROWS).read_text(encoding="utf-8").splitlines()
    lines(tmp_path / "windows.csv", *csv, encoding="gb18030", end="\r\n")
    lines(tmp_path / "excel.csv", *csv, encoding="utf-8-sig")
    lines(tmp_path / "a.jsonl", *map(json.dumps, records))
    lines(tmp_path / "a.json", json.dumps(records, indent=1))
    lines(tmp_path / "documents.json", json.dumps(records[:2]), json.dumps(records[2:]))
    for file in tmp_path.iterdir():
        assert rows_in(file) == ROWS, file.name


def test_columns_go_by_option_where_no_header_names_them(tmp_path):
    file = lines(tmp_path / "a.txt", *(f"{','.join(labels)}\t{text}" for text, labels in ROWS))
    with pytest.raises(UserError, match=r"which column holds the text.*data\.text_column="):
        rows_in(file)
    assert rows_in(file, text_column="2", labels_column="1") == ROWS


def test_labels_that_spill_into_other_columns_stop_the_run(tmp_path):
    file = lines(tmp_path / "a.csv", "text,labels", "生一子后分居。,子女,分居", "生一女。,子女")
    with pytest.raises(UserError, match=r"too many columns: 1\), the first on line 2"):
        rows_in(file)


def test_folds_part_the_documents(tmp_path):
    rows = [{"text": t, "labels": ls, "document": t[:2]} for t, ls in labelled(OPENINGS[1:])]
    file = lines(tmp_path / "a.jsonl", *map(json.dumps, rows))
    tested = []
    for fold in range(3):
        splits = splits_of(file, fold=fold, folds=3)
        sides = [{e.text[:2] for e in side} for side in (splits.train, splits.val, splits.test)]
        assert all(sides) and sum(map(len, sides)) == len(set().union(*sides)) == 9
        tested += [example.text for example in splits.test]
    assert sorted(tested) == sorted(row["text"] for row in rows)


def test_test_texts_leave_training_and_new_labels_are_named(tmp_path):
    rows = labelled(OPENINGS)
    train = write_labelled(tmp_path / "train.csv", rows)
    test = write_labelled(tmp_path / "test.csv", [(f" {rows[0][0]}", ["新"])])
    splits = splits_of(train, test=str(test))
    assert (splits.overlap, splits.unseen) == (1, ["新"])
    assert rows[0][0] not in {example.text for example in splits.train + splits.val}


@pytest.mark.public_data
@pytest.mark.parametrize(
    ("name", "texts", "labels"),
    [("cail_divorce", 11_685, 20), ("cail_labor", 5_682, 20), ("thucnews_dev", 10_000, 10)],
)
def test_named_sets_are_read_whole(name, texts, labels):
    splits = splits_of(name, fold=0, keep_overlap=True)
    assert len(splits.train + splits.val + splits.test) == texts
    assert len(splits.labels + splits.unseen) == labels
    with pytest.raises(UserError, match="is a test set"):
        splits_of("thucnews_test")
