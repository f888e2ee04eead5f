from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import SENTENCES, misspell

from zhspell import Corrector
from zhspell.networks.folder import ModelCard
from zhspell.text.vocabulary import Vocabulary

TOKENS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *"去工公圆园元"]
VOCABULARY = Vocabulary(TOKENS, Vocabulary.candidates_among(TOKENS), 0, 1, 2, 3, 4)
CARD = ModelCard(VOCABULARY, 0.5, corrects=True, window=20, networks=[], second_pass=True)


class Reader:
    """Sees that 工 should be 公, but what 圆 should be only once that is mended."""

    def __init__(self):
        self.rows = 0

    def __call__(self, ids, mask, positions):
        self.rows += len(ids)
        answers = {"去工": (0.8, "公"), "工圆": (0.6, "元"), "公圆": (0.95, "园")}
        bigrams = ("".join(TOKENS[i] for i in ids.ravel()[p - 1 : p + 1]) for p in positions)
        scores, chars = zip(*(answers.get(pair, (0.0, "元")) for pair in bigrams), strict=True)
        candidates = np.array([VOCABULARY.candidates.index(char) for char in chars])
        return np.array(scores)[:, None], candidates[:, None]


def test_the_surest_edit_gives_the_others_their_context():
    assert Corrector(replace(CARD, second_pass=False), Reader()).correct("去工圆").text == "去公元"
    assert Corrector(CARD, Reader()).correct("😀去 工圆").text == "😀去 公园"


def test_no_edit_outlasts_the_one_that_it_leans_on():
    assert Corrector(CARD, Reader()).correct("去工圆", threshold=0.9).edits == []


@pytest.mark.parametrize(("text", "rows"), [("去公园", 1), ("去工园", 1), ("去工圆", 2)])
def test_only_a_sentence_with_several_doubts_is_read_again(text, rows):
    Corrector(CARD, reader := Reader()).correct(text)
    assert reader.rows == rows


@pytest.fixture(scope="module")
def trained(train):
    return Corrector.load(train("model.second_pass=true"))


def test_the_setting_is_saved_with_the_model(train, trained):
    assert trained.card.second_pass and not Corrector.load(train()).card.second_pass


@given(st.lists(st.sampled_from(SENTENCES), min_size=2, max_size=8))
def test_a_text_gets_the_same_edits_alone_and_in_a_batch(trained, sentences):
    texts = [misspell("".join(sentences[n:])).replace("。", "，") for n in range(2)]
    together = trained.correct_many(texts)
    assert together[0].edits
    assert [one.text for one in together] == [trained.correct(text).text for text in texts]
