import csv

import openpyxl
import pytest

from zhspell.data.reading import Reader, Source
from zhspell.data.writing import write_pairs
from zhspell.errors import UserError

TEXTS = [
    "=1+1 等于二",
    "'=也是字",
    "@小明 -3 度",
    '"你好"',
    '他说"好",走了',
    "一\t二三",
    "上行\n下行",
    "响\x07铃",
]
PAIRS = [(f"{text}阿", f"{text}啊") for text in TEXTS] + [('"很高心"', '"很高兴"'), ("007", "007")]


@pytest.mark.parametrize("suffix", [".tsv", ".csv", ".jsonl", ".xlsx"])
def test_pairs_read_back_the_same(tmp_path, suffix):
    path = tmp_path / f"pairs{suffix}"
    write_pairs(PAIRS, path)
    assert [row[2:] for row in Reader(Source(str(path)))] == PAIRS


def test_no_cell_is_a_formula(tmp_path):
    write_pairs(PAIRS, tmp_path / "pairs.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "pairs.xlsx").active
    assert {cell.data_type for row in sheet for cell in row} == {"s"}
    write_pairs(PAIRS, tmp_path / "pairs.csv")
    with (tmp_path / "pairs.csv").open(encoding="utf-8-sig", newline="") as file:
        assert not any(cell[0] in "=+-@" for row in csv.reader(file) for cell in row)


def test_a_failure_leaves_nothing(tmp_path):
    with pytest.raises(UserError, match="does not fit"):
        write_pairs([("长" * 40_000, "长")], tmp_path / "pairs.xlsx")
    with pytest.raises(UserError, match=r"\.tsv"):
        write_pairs(PAIRS, tmp_path / "pairs.doc")
    assert not list(tmp_path.iterdir())
