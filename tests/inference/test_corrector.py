import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import SENTENCES, misspell

from zhspell import Corrector, UserError
from zhspell.networks.folder import ModelCard
from zhspell.text.characters import is_han
from zhspell.text.vocabulary import Vocabulary

PIECES = [
    "公圆",
    "我们",
    "學效",
    "。",
    "，",
    " ",
    "\r\n",
    "Ab",
    "12",
    "😀",
    "𰻞",
    "[MASK]",
    "⼈",
    "\ud800",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=60).map("".join)


@pytest.fixture(scope="module")
def corrector(train):
    return Corrector.load(train("loss=plain"), threshold=0.5)


@pytest.fixture(scope="module")
def eager(backbone):
    """A Hugging Face folder of random weights, which edits whatever it is allowed to."""
    return Corrector.load(backbone, threshold=0)


@given(TEXTS)
def test_only_han_changes_and_the_edits_give_the_output(eager, text):
    result, characters = eager.correct(text), list(text)
    for edit in result.edits:
        assert edit.source == text[edit.start : edit.end] != edit.replacement
        assert is_han(edit.source) and is_han(edit.replacement)
        characters[edit.start : edit.end] = edit.replacement
    assert result.text == "".join(characters)


@given(TEXTS, st.floats(0, 0.1), st.floats(0, 0.1))
def test_raising_the_threshold_only_removes_edits(eager, text, low, step):
    fewer, more = (eager.correct(text, threshold=t).edits for t in (low + step, low))
    assert fewer == [edit for edit in more if edit.score >= low + step]


@given(st.integers(1, 400))
def test_no_character_of_unpunctuated_text_goes_unchecked(eager, length):
    text = ("我们去公园散步" * 60)[:length]
    assert [edit.start for edit in eager.correct(text).edits] == list(range(length))


def test_a_sentence_gets_the_same_edits_alone_in_a_paragraph_and_in_a_batch(corrector):
    typed = list(map(misspell, SENTENCES))
    assert [corrector.correct(text).text for text in typed] == SENTENCES
    assert [result.text for result in corrector.correct_many(typed * 500)] == SENTENCES * 500
    assert corrector.correct(" ".join(typed * 50)).text == " ".join(SENTENCES * 50)


def test_traditional_text_stays_traditional(corrector, train):
    assert (
        corrector.correct("我們去公圓散步。我们去公圆散步。").text
        == "我們去公園散步。我们去公园散步。"
    )
    lines = [["我們去公園散步。\n"], ["我很高心。\n"]]  # the second shows no script of its own
    _, [second] = Corrector.load(train("loss=plain"), threshold=0).correct_document(lines)
    assert second.text[3] == "興"


def test_a_back_end_sets_the_size_of_its_batches():
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *"你好"]
    vocabulary = Vocabulary(tokens, "你好", 0, 1, 2, 3, 4)
    sizes = []

    def backend(ids, mask, positions):
        sizes.append(ids.size)
        return np.zeros((len(positions), 2)), np.zeros((len(positions), 2), int)

    backend.batch_tokens = 4000
    card = ModelCard(vocabulary, threshold=0.5, corrects=True, window=20, networks=[])
    Corrector(card, backend).correct_many(["你好"] * 1500)
    assert sizes == [4000, 2000]


def test_a_traditional_character_among_simplified_ones_is_not_converted():
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *"着著看这"]
    vocabulary = Vocabulary(tokens, Vocabulary.candidates_among(tokens), 0, 1, 2, 3, 4)

    def always_the_first(ids, mask, positions):
        return np.ones((len(positions), 4)), np.zeros((len(positions), 4), int)

    card = ModelCard(vocabulary, threshold=0.5, corrects=True, window=20, networks=[])
    assert Corrector(card, always_the_first).correct("这看著").text == "着着著"


def test_alternatives_come_on_request(corrector):
    assert corrector.correct("我们去公圆散步。").edits[0].alternatives == ()
    [edit] = corrector.correct("我们去公圆散步。", alternatives=3).edits
    scores = [edit.score, *(candidate.score for candidate in edit.alternatives)]
    assert len(scores) == 4 and scores == sorted(scores, reverse=True)


def test_a_detector_marks_positions(train):
    result = Corrector.load(train("model=detector", "loss=plain")).correct("😀我们去公圆散步。")
    assert [(edit.start, edit.replacement) for edit in result.edits] == [(5, None)]
    assert result.marked == "😀我们去公【圆】散步。"


def test_protected_terms_and_replacements(train):
    replacements = {"散步": "溜达溜达", "散": "散散", "圆形": "园形", "wifi": "Wi-Fi"}
    corrector = Corrector.load(train(), protected=["去公", "公圆"], replacements=replacements)
    result = corrector.correct("我们去公圆散步。😀wifi公圆形wifi。他在学效等我。")
    assert result.text == "我们去公圆溜达溜达。😀Wi-Fi公圆形Wi-Fi。他在学校等我。"
    assert all(result.source[edit.start : edit.end] == edit.source for edit in result.edits)


def test_bad_arguments_are_named(corrector):
    with pytest.raises(UserError, match="list of texts"):
        corrector.correct_many("一句话")
    with pytest.raises(UserError, match="must be a str"):
        corrector.correct(None)
    with pytest.raises(UserError, match="from 0 to 1"):
        corrector.correct("好", threshold=2)
    with pytest.raises(UserError, match="at most"):
        corrector.correct("a" * 20_000_001)
