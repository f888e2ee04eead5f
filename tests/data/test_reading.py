import csv
import gzip
import io
import json

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from zhspell.data.reading import Reader, Row, Source
from zhspell.data.reading.decoding import MAX_LINE
from zhspell.errors import UserError

PAIRS = [
    ("我今天很高心。", "我今天很高兴。"),
    ("他去学效上课，然后回家。", "他去学校上课，然后回家。"),
    ("公圆里有 3 只猫。", "公园里有 3 只猫。"),
    ("我们明天见吧！", "我们明天再见吧！"),
]
TARGETS = [target for _, target in PAIRS]
RECORDS = [{"source": source, "target": target} for source, target in PAIRS]


def table(form="{a}\t{b}", pairs=PAIRS):
    return "".join(form.format(a=a, b=b, n=n) + "\n" for n, (a, b) in enumerate(pairs))


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.fixture
def read(tmp_path):
    """Save text or bytes, and give back its pairs and its skipped (line, reason)."""

    def read(content, name="data.txt", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        reader = Reader(Source(str(path), **options))
        rows = [row.target if row.source is None else row[2:] for row in reader]
        return rows, [row[1:] for row in reader.skipped]

    return read


SAVED_FORMS = {
    "plain.tsv": table(),
    "bom.tsv": table().encode("utf-8-sig"),
    "crlf.tsv": table().replace("\n", "\r\n"),
    "cr.tsv": table().replace("\n", "\r"),
    "utf16.txt": table().replace("\n", "\r\n").encode("utf-16"),
    "gbk.csv": table("{a},{b}").encode("gbk"),
    "packed.tsv.gz": gzip.compress(table().encode()),
    "joined.tsv": table("\ufeff{a}\t{b}"),
    "empty_rows.tsv": "\n\t\n" + table("{a}\t{b}\n \t "),
    "empty_columns.csv": table(",{a},{b},,"),
    "semicolons.csv": table("{a};{b}"),
    "bars.txt": table("{a}|{b}"),
    "all_quoted.tsv": table('"{a}"\t"{b}"'),
    "count.txt": table("{n}\t{a}\t{b}"),
    "id.para": table("(pid=A-{n})\t{a}\t{b}"),
    "title.csv": "错别字练习,,\n\n编号,原句,正确句\n" + table("{n},{a},{b}"),
    "reversed.tsv": "Correct Text\tORIGINAL_TEXT\n" + table("{b}\t{a}"),
    "one_known_name.tsv": "tgt\tstudent\n" + table("{b}\t{a}"),
    "numeric_label.tsv": "label\tsrc\ttgt\t备注\n" + table("1\t{a}\t{b}\t一年级"),
    "lines.jsonl": json_lines(RECORDS),
    "lines.json": json_lines(RECORDS),
    "lines.txt": json_lines(RECORDS),
    "references.jsonl": json_lines({"src": a, "tgt": [b]} for a, b in PAIRS),
    "list.json": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"version": 1, "data": RECORDS}),
    "by_id.json": json.dumps(dict(enumerate(RECORDS))),
    "columns.json": json.dumps(pa.Table.from_pylist(RECORDS).to_pydict()),
    "arrays.json": json.dumps(PAIRS),
    "pycorrector.json": json.dumps(
        [{"id": "-", "original_text": a, "wrong_ids": [1], "correct_text": b} for a, b in PAIRS]
    ),
}


@pytest.mark.parametrize("name", SAVED_FORMS)
def test_saved_forms_give_the_same_pairs(read, name):
    assert read(SAVED_FORMS[name], name) == (PAIRS, [])
    assert read(SAVED_FORMS[name], name, clean=True) == (TARGETS, [])


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def test_workbook_with_a_title_and_a_sheet_of_notes(read):
    rows = [["错别字练习"], [], ["原句", "正确句"], *PAIRS, ["只有一半。"]]
    content = workbook(notes=[["请先看第二页。"]], data=rows)
    assert read(content, "book.xlsx") == (PAIRS, [(8, "no target")])


def test_several_sheets_of_pairs_need_a_choice(read, tmp_path):
    with pytest.raises(UserError, match=r"book\.xlsx:train"):
        read(workbook(train=PAIRS[:2], test=PAIRS[2:]), "book.xlsx")
    assert [row[2:] for row in Reader(Source(f"{tmp_path}/book.xlsx:test"))] == PAIRS[2:]


def test_parquet(read):
    file = io.BytesIO()
    pq.write_table(pa.Table.from_pylist([*RECORDS, {"source": "没有答案。"}]), file)
    assert read(file.getvalue(), "data.parquet") == (PAIRS, [(5, "no target")])


def test_lemon_spacing_is_undone(read):
    pairs = [(a.replace(" ", ""), b.replace(" ", "")) for a, b in PAIRS]
    assert read(table(pairs=[(" ".join(a), " ".join(b)) for a, b in pairs])) == (pairs, [])


@pytest.mark.parametrize(
    "extra",
    [
        [('"他说的很好', '"他说得很好')],
        [('"他说的很好"', '"他说得很好"')],
        [('"他说的很好', '他说得很好"')],
        [("他说的很好", '"他说得很好'), ("她写的很快", '她写得很快"')],
    ],
)
def test_bare_quote_marks_in_tsv_are_text(read, extra):
    assert read(table(pairs=extra + PAIRS)) == (extra + PAIRS, [])


@pytest.mark.parametrize("separator", "\t,")
def test_cells_quoted_by_a_spreadsheet(read, separator):
    pairs = [('他说"在见",走了', '他说"再见",走了'), ("第一航\n完", "第一行\n完"), *PAIRS]
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows(pairs)
    assert read(file.getvalue(), "data.csv") == (pairs, [])


def test_bad_rows_are_listed_with_their_lines(read):
    bad = "只有一列。\n\t没有原句。\n没有答案。\t\n多了\t一列。\t多了一列。\nsource\ttarget\n"
    content = f"source\ttarget\n{table()}{bad}".encode() + b"\xff\xe5\xa5\xbd\t\xe5\xa5\xbd\n"
    reasons = ["too few columns", "no source", "no target", "too many columns", "the header again"]
    skipped = list(enumerate([*reasons, "undecodable bytes"], 6))
    assert read(content, encoding="utf-8") == (PAIRS, skipped)


def test_bad_json_lines_are_listed(read):
    odd = [["别的", "形式"], {"source": "\ud800好", "target": "很好"}]
    _, skipped = read(json_lines(RECORDS + odd) + "{broken\n", "data.jsonl")
    assert skipped == [
        (5, "none of the other rows' fields"),
        (6, "undecodable bytes"),
        (7, "not valid JSON"),
    ]


def test_an_unknown_header_is_reported_and_not_learned(read):
    assert read("学生作文\t老师批改\n" + table()) == (PAIRS, [(1, "a title or an unknown header")])


def test_options_settle_columns_and_separator(read):
    content = "甲 :: 乙 :: 丙\n" + table("{b} :: {b} :: {a}")
    with pytest.raises(UserError, match="--source-column"):
        read(content, separator="::")
    assert read(content, separator="::", source_column="丙", target_column="1") == (PAIRS, [])


def test_clean_text_keeps_its_commas_and_quotes(read):
    lines = ["我们要努力,我们要奋斗。", '"你好,老师"', "内容", "a\tb 都是字母"]
    assert read("\n\n".join(lines), clean=True) == (lines, [])


def test_clean_text_from_a_column(read):
    assert read(table("{b}\t{n}"), clean=True) == (TARGETS, [])
    records = ({"sentence": text, "keywords": "生活"} for text in TARGETS)
    assert read(json_lines(records), "data.json", clean=True) == (TARGETS, [])


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "a.tsv", "has no rows"),
        ("source\ttarget\n", "a.tsv", "has no rows"),
        (table("{b}"), "a.txt", "one column.*--separator.*--targets.*data=text"),
        ("床前明月光,疑是地上霜\n举头望明月,低头思故乡\n", "a.txt", "one column"),
        (table("{b}\t体育新闻"), "a.tsv", "cannot tell which columns"),
        ("src\tsource\ttgt\n" + table("{a}\t{a}\t{b}"), "a.tsv", "more than one column"),
        ('好,"好\n' + table("{a},{b}"), "a.csv", "line 1: a quote mark"),
        ("[{]", "a.json", "not valid JSON"),
        ('{"a"\n' * 2, "a.jsonl", r"no usable row: not valid JSON \(2\)"),
        (gzip.compress(table().encode())[:-20], "a.tsv.gz", "damaged or unfinished"),
        (b"PK\x03\x04 half a file", "a.xlsx", "damaged workbook"),
        (b"PAR1 half a file", "a.parquet", "not a readable Parquet"),
        (b"\xd0\xcf\x11\xe0", "a.xls", "Save it as .xlsx"),
        (table().encode() + b"\xff\xff", "a.tsv", "--encoding"),
        (table() + "长" * 2 * MAX_LINE, "a.tsv", "line 5: over 1,000,000"),
    ],
    ids=range(15),
)
def test_errors_name_the_cause(read, content, name, message):
    with pytest.raises(UserError, match=message):
        read(content, name)


def test_a_missing_file_is_refused_at_once(tmp_path):
    with pytest.raises(UserError, match="Did you mean sighan15"):
        Reader(Source("sighan_15"))
    with pytest.raises(UserError, match="folder"):
        Reader(Source(str(tmp_path)))


def test_parallel_files_may_differ_in_encoding(read, tmp_path):
    targets = tmp_path / "targets.txt"
    targets.write_text(table("{b}") + "\n\n", encoding="utf-16")
    assert read(table("{a}"), targets=str(targets)) == (PAIRS, [])
    with pytest.raises(UserError, match="only the second has a line 4"):
        read(table("{a}", PAIRS[:3]), targets=str(targets))


def test_lines_are_counted_across_blocks_and_passes(tmp_path):
    path = tmp_path / "long.tsv"
    path.write_text(table() * 5000 + "半行\n" + table(), encoding="utf-8")
    reader = Reader(Source(str(path)))
    for _ in range(2):
        assert list(reader)[-1] == Row(str(path), 20_005, *PAIRS[-1])
        assert [row.line for row in reader.skipped] == [20_001]
