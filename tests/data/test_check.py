import pytest

from zhspell.data.check import check
from zhspell.data.reading import Reader, Source

PAIRS = [
    ("我今天很高心。", "我今天很高兴。"),
    ("我今天很高心！", "我今天很高兴！"),
    ("他去學效上課。", "他去學校上課。"),
    ("我们去了了公园。", "我们去了公园。"),
    ("这个问提很难。", "这个问题很难。"),
    ("他是我的朋有。", "他是我的朋友。"),
    ("我们一起学系。", "我们一起学习。"),
]


@pytest.fixture
def reader_of(tmp_path):
    def reader_of(pairs, name="pairs.tsv"):
        (tmp_path / name).write_text("\n".join(map("\t".join, pairs)), encoding="utf-8")
        return Reader(Source(str(tmp_path / name)))

    return reader_of


def test_counts(reader_of):
    other = reader_of([("我今天，很高新", "我今天，很高兴"), ("别的句子", "别的句子")], "other.tsv")
    vocabulary = set("".join(map("".join, PAIRS))) - set("朋學課") | set("课")
    report = check(reader_of([*PAIRS, ("半行",)]), [other], vocabulary)
    assert (report.rows, report.pairs, report.unequal_length) == (8, 7, 1)
    assert (report.substitutions, report.unlabelled_characters) == (6, 1)
    assert report.error_rate == 6 / 49
    assert report.confusions[0] == ("心", "兴", 2)
    assert report.missing_characters == {"朋": 1}
    assert report.scripts["traditional"] == 1
    assert report.duplicates == 1
    assert report.overlaps[0][1:] == (2, 1, 2)
    assert report.skipped_by_reason == {"too few columns": 1}


def test_swapped_columns_are_noticed(reader_of):
    pairs = [*PAIRS, ("朋友们在公园一起讨论这个问题。",) * 2, ("在公圆讨伦。", "在公园讨论。")]
    assert not check(reader_of(pairs)).maybe_swapped
    assert check(reader_of([pair[::-1] for pair in pairs])).maybe_swapped


@pytest.mark.public_data
def test_overlap_of_ecspell_law():
    report = check(Reader(Source("ecspell_law_train")), [Reader(Source("ecspell_law_test"))])
    assert report.overlaps[0].rows_there == 364
