import pytest
from hypothesis import given
from hypothesis import strategies as st

from zhspell.text.script import script_of
from zhspell.text.similarity import Relation, Similarity
from zhspell.text.splitting import pieces, sentences, windows
from zhspell.text.vocabulary import Vocabulary


@given(st.integers(0, 500), st.integers(1, 130))
def test_windows_own_each_position_once(length, size):
    cut = list(windows(length, size))
    assert [i for window in cut for i in range(length)[window.owned]] == list(range(length))
    for span, owned in cut:
        assert span.start <= owned.start and owned.stop <= span.stop <= span.start + size


@given(st.text("字，。a", max_size=200), st.integers(2, 40))
def test_pieces_lose_nothing(text, size):
    parts = [text[piece] for piece in pieces(text, size)]
    assert "".join(parts) == text
    assert max(map(len, parts)) <= size


def test_a_sentence_keeps_its_closing_quote():
    text = "他问：“好吗？”好。\n行"
    assert [text[s.start : s.stop] for s in sentences(text)] == ["他问：“好吗？”", "好。", "行"]


@pytest.mark.parametrize(
    ("text", "script"), [("这本书", "simplified"), ("這本書", "traditional"), ("皇后很好", None)]
)
def test_script(text, script):
    assert script_of(text) == script


@pytest.mark.parametrize(
    ("typed", "other", "has", "lacks"),
    [
        ("圆", "园", Relation.TONED_PINYIN, Relation.SAME),
        ("妈", "马", Relation.PINYIN | Relation.PHONETIC_COMPONENT, Relation.TONED_PINYIN),
        ("心", "兴", Relation.FUZZY_PINYIN, Relation.PINYIN),
        ("己", "已", Relation.CANGJIE, Relation.PINYIN),
        ("地", "的", Relation.PINYIN, Relation.CANGJIE),
    ],
)
def test_relations(typed, other, has, lacks):
    bits = int(Similarity([other]).relations(typed)[0])
    assert bits & has == has and not bits & lacks


def test_each_character_gets_one_id():
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "a", "1", "「", "这", "這", "人"]
    vocabulary = Vocabulary(tokens, Vocabulary.candidates_among(tokens), 0, 1, 2, 3, 4)
    ids, mask = vocabulary.encode(["A１“這⼈鄄", "这"])  # the fifth is a radical that looks like 人
    assert ids.tolist() == [[2, 5, 6, 7, 8, 1, 1, 3], [2, 8, 3, 0, 0, 0, 0, 0]]
    assert mask.sum(1).tolist() == [8, 3]
    assert vocabulary.candidates == "这人"
