import pytest

from zhspell.data.reading import Reader, Source, read_truth
from zhspell.errors import UserError


@pytest.fixture
def save(tmp_path):
    def save(text, name="data.txt"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return str(tmp_path / name)

    return save


def read(*files):
    reader = Reader(Source(*files))
    return [row[1:] for row in reader], [row[1:] for row in reader.skipped]


def essay(text, *mistakes, passage="A-1"):
    marked = "".join(
        f'<MISTAKE id="{passage}" location="{location}">\n<WRONG>{wrong}</WRONG>\n'
        f"<CORRECTION>{correction}</CORRECTION>\n</MISTAKE>\n"
        for location, wrong, correction in mistakes
    )
    passage = f'<TEXT>\n<PASSAGE id="A-1">{text}</PASSAGE>\n</TEXT>'
    return f'<ESSAY title="一天">\n{passage}\n{marked}</ESSAY>\n'


def test_a_location_picks_among_repeated_and_overlapping_spans(save):
    text = essay("在家在见朋有", (3, "在", "再"), (3, "在见朋有", "再见朋有"), (6, "朋有", "朋友"))
    assert read(save(text)) == ([(3, "在家在见朋有", "在家再见朋友")], [])


def test_a_mistake_may_change_the_length(save):
    assert read(save(essay("我很很高兴", (2, "很很", "很"))))[0] == [(3, "我很很高兴", "我很高兴")]


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (essay("我很高心", (4, "开心", "开兴")), "not in its passage"),
        (essay("我很高心", (1, "高心", "高兴")), "misses its WRONG span"),
        (essay("我很高心", (4, "高心", "高兴"), (4, "心", "新")), "disagree"),
        (essay("我很高心", (4, "高心", "高兴"), passage="B-9"), "unknown passage"),
        (essay("我很高心", (4, "高心", "高兴")).replace("</MISTAKE>", ""), "broken markup"),
    ],
)
def test_doubtful_labels_are_skipped(save, bad, reason):
    rows, [(_, found)] = read(save(bad + essay("你好")))
    assert [row[1:] for row in rows] == [("你好", "你好")]
    assert reason in found


def test_sgml_of_2013_and_of_wang(save):
    old = (
        '<DOC Nid="1">\n<P>我很高心</P>\n<TEXT>\n<MISTAKE wrong_position=4>\n<WRONG>高心</WRONG>\n'
        '<CORRECT>高兴</CORRECT>\n</MISTAKE>\n</TEXT>\n</DOC>\n<DOC Nid="2">\n<P>你好</P>\n'
        "<TEXT>\n<MISTAKE wrong_position=0>\n</MISTAKE>\n</TEXT>\n</DOC>"
    )
    assert read(save(old)) == ([(2, "我很高心", "我很高兴"), (11, "你好", "你好")], [])
    wang = (
        "<SENTENCE>\n <TEXT>\n  我很高心\n </TEXT>\n <MISTAKE>\n  <LOCATION>4</LOCATION>\n"
        "  <WRONG>心</WRONG>\n  <CORRECTION>兴</CORRECTION>\n </MISTAKE>\n</SENTENCE>\n"
    )
    assert read(save(wang)) == ([(2, "我很高心", "我很高兴")], [])


def test_input_and_truth_are_joined_by_id(save):
    inputs = save("(pid=A)\t我很高心\n(NID=B) 你好\n(pid=C)\t再见\n(pid=D)\t再见\n")
    rows, skipped = read(inputs, save("B, 0 \nA, 1, 他, 4, 兴\nC, 9, 会\nD, , 会\n", "truth.txt"))
    assert rows == [(1, "我很高心", "他很高兴"), (2, "你好", "你好")]
    assert [line for line, _ in skipped] == [3, 4]


def test_read_truth(save):
    assert read_truth(save("\tA-1, 0\nA-2, 3, 生, 26, 直")) == {
        "A-1": {},
        "A-2": {2: "生", 25: "直"},
    }
    assert read_truth(save("我很高兴。\n")) is None
    for text, message in [
        ("A, 0\nA, 0\n", "twice"),
        ("A, 0\nB, 0, 好\n", "line 2"),
        ("A, 0\nB, 11, 64\n", "detection task"),
    ]:
        with pytest.raises(UserError, match=message):
            read_truth(save(text))
