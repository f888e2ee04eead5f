"""From files to batches: the corpus, the splits, sampling and synthesis."""

from collections import Counter
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import OPENINGS, SENTENCES, pairs, write_pairs

from zhspell import UserError
from zhspell.data.batches import PlannedBatches, make_batch
from zhspell.data.gold import Pair
from zhspell.data.sampling import plan_batches, sample_epoch
from zhspell.data.settings import DataSettings, SamplingSettings, open_readers
from zhspell.data.splits import load_splits
from zhspell.data.synthesis import SynthesisSettings, Synthesizer
from zhspell.text.characters import han_only, is_han
from zhspell.text.script import script_of_character
from zhspell.text.similarity import character_table
from zhspell.text.vocabulary import Vocabulary

TOKENS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *(set(character_table()) - {"鄄"})]
VOCABULARY = Vocabulary(TOKENS, Vocabulary.candidates_among(TOKENS), 0, 1, 2, 3, 4)


def splits_of(folder, window=126, **settings):
    for split in ("train", "val", "test"):
        if isinstance(settings.get(split), list):
            settings[split] = str(write_pairs(folder / f"{split}.tsv", settings[split]))
    data = DataSettings(**settings)
    return load_splits(data, open_readers(data), SynthesisSettings(), window)


def training_pairs(splits):
    return [Pair(*splits.corpus[index]) for index in splits.train.tolist()]


@pytest.mark.parametrize(
    ("source", "target", "labels"),
    [
        ("她想去上玩", "她想去上海玩", {}),
        ("她想去上玩，很高心", "她想去上海玩，很高兴", {8: "兴"}),
        ("打开blve灯", "打开blue灯", {}),
        ("行…走巴", "行…走吧", {3: "吧"}),
        ("Python写的成序", "Python写的程序", {8: "程"}),
        ("鄄成不远", "鄄城不远", {1: "城"}),
        ("這個公圓", "這個公園", {3: "园"}),
    ],
)
def test_labels_land_on_their_characters(tmp_path, source, target, labels):
    splits = splits_of(tmp_path, train=[(source, target)], val="embedded")
    batch = make_batch(training_pairs(splits), VOCABULARY)
    wrong = zip(batch.positions[batch.wrong], batch.labels[batch.wrong], strict=True)
    assert {column - 1: VOCABULARY.candidates[label] for column, label in wrong} == labels


def test_a_long_row_is_split_and_loses_nothing(tmp_path):
    source, target = ("我很高兴，" * 60 + end for end in ("在学效。", "在学校。"))
    cut = training_pairs(splits_of(tmp_path, 40, train=[(source, target)], val="embedded"))
    assert tuple(map("".join, zip(*cut, strict=True))) == (source, target)
    assert max(len(pair.source) for pair in cut) <= 40


def test_hiding_takes_only_right_characters_and_keeps_their_labels():
    batch = make_batch([Pair("公圆，", "公园，")], VOCABULARY, hide=1.0)
    assert [TOKENS[i] for i in batch.ids[0, 1:3]] == ["[MASK]", "圆"]
    assert [VOCABULARY.candidates[label] for label in batch.labels] == ["公", "园"]


def test_validation_shares_no_sentence_with_training_and_is_half_clean(tmp_path):
    wrong = [(source, target) for source, target in pairs(OPENINGS) if source != target]
    splits = splits_of(tmp_path, train=wrong + [(s[:-1], t[:-1]) for s, t in wrong])
    trained = {han_only(pair.target) for pair in training_pairs(splits)}
    assert splits.val.pairs and not trained & {han_only(p.target) for p in splits.val.pairs}
    assert 2 * sum(source == target for source, target in splits.val.pairs) == len(splits.val.pairs)


@pytest.mark.parametrize(("keep", "left"), [(False, 10), (True, 12)])
def test_test_sentences_are_dropped_from_training(tmp_path, keep, left):
    test = [("他在学效等我!", "他在学校等我!")]
    splits = splits_of(tmp_path, train=pairs([""]), val="embedded", test=test, keep_overlap=keep)
    assert (splits.overlap, len(splits.train)) == (2, left)


def test_a_changed_file_or_setting_is_read_again(tmp_path):
    for word, window, count in ("学校", 126, 1), ("公园", 126, 1), ("公园", 4, 2):
        cut = training_pairs(splits_of(tmp_path, window, train=[(word * 4,) * 2], val="embedded"))
        assert len(cut) == count and word in cut[0].target


def test_too_many_unusable_rows_stop_the_run(tmp_path):
    with pytest.raises(UserError, match=r"6 of 18 rows are unusable.*line 13"):
        splits_of(tmp_path, train=pairs([""]) + [("我们", "")] * 6)


def test_the_embedded_set_is_whole_and_its_splits_are_apart(tmp_path):
    splits = splits_of(tmp_path, train="embedded", val="embedded", test="embedded")
    assert len(splits.train) > 3000 and not splits.skipped and not splits.overlap
    for gold in (splits.val, splits.test):
        assert (len(gold.pairs), sum(s != t for s, t in gold.pairs)) == (300, 150)


def test_errors_are_drawn_afresh_for_each_batch_and_alike_for_the_same(tmp_path):
    splits = splits_of(tmp_path, train="embedded", val="embedded")
    plan = [splits.train[:8]] * 2
    batches = PlannedBatches(splits.corpus, plan, VOCABULARY, splits.synthesizer, 0, 0, seed=0)
    assert (batches[0].ids != batches[1].ids).any()
    assert (batches[0].ids == batches[0].ids).all()


def shown(weights=(1, 1, 1, 1, 1), hardness=None, **settings):
    arguments = np.array(weights, float), np.array([1, 0, 0, 0, 0]), SamplingSettings(**settings)
    return np.bincount(sample_epoch(*arguments, np.random.default_rng(0), hardness), minlength=5)


def test_sampling():
    assert shown(errors=3).tolist() == [3, 1, 1, 1, 1]
    assert shown(weights=(2, 0, 1, 1, 4), errors=2).tolist() == [4, 0, 1, 1, 4]
    assert shown(clean=0.5)[0] == 1 and shown(clean=0.5).sum() == 3
    assert shown(clean=0.5, hardness=np.array([0.1, 0.9, 0.2, 0.8])).tolist() == [1, 0, 1, 0, 1]


@given(st.lists(st.integers(1, 60), min_size=1, max_size=50), st.integers(0, 3000))
def test_batches_keep_to_both_budgets(lengths, budget):
    lengths, rng = np.array(lengths), np.random.default_rng(0)
    plan = plan_batches(lengths, lambda: rng.permutation(len(lengths)), rng, 100, budget, None)
    assert budget - 60 < sum(lengths[batch].sum() for batch in plan) <= budget
    assert all(len(batch) * (lengths[batch].max() + 2) <= 100 for batch in plan)


SYNTHESIZER = Synthesizer(SynthesisSettings(clean_share=0.0, error_rate=0.3))


@given(st.text("我们权利學校鄄𰻞 a1，😀", max_size=30), st.integers())
def test_synthesis_swaps_only_han_for_han(text, seed):
    typed = SYNTHESIZER.corrupt(text, Random(seed))
    assert all(a == b or (is_han(a) and is_han(b)) for a, b in zip(text, typed, strict=True))


def test_synthesis_keeps_its_rates_and_the_script():
    rng, synthesizer = Random(0), Synthesizer(SynthesisSettings(clean_share=0.3))
    clean = sum(synthesizer.corrupt(text, rng) == text for text in SENTENCES * 200)
    assert clean / 1200 == pytest.approx(0.3, abs=0.05)
    typed = "".join(SYNTHESIZER.corrupt("我們在學校讀書", rng) for _ in range(50))
    assert "simplified" not in map(script_of_character, typed)


def test_a_common_homophone_is_the_commonest_typo():
    rng = Random(0)
    assert Counter(SYNTHESIZER.corrupt("再", rng) for _ in range(100)).most_common(1)[0][0] == "在"


def test_a_confusion_table_is_the_only_source_of_errors():
    synthesizer = Synthesizer(SynthesisSettings(clean_share=0.0), {"园": "猫"})
    assert {synthesizer.corrupt("去公园", Random(seed)) for seed in range(20)} == {"去公猫"}


def test_validation_comes_from_the_named_source_and_leaves_the_others(tmp_path):
    own, other = pairs(OPENINGS[:3]), pairs(OPENINGS)
    files = [str(write_pairs(tmp_path / f"{len(rows)}.tsv", rows)) for rows in (other, own)]
    data = DataSettings(train=files, val_from=files[1])
    splits = load_splits(data, open_readers(data), SynthesisSettings(), 126)
    held = {pair.target for pair in splits.val.pairs}
    assert held and held <= {target for _, target in own}
    assert held.isdisjoint(pair.target for pair in training_pairs(splits))
    with pytest.raises(UserError, match="no entry of data"):
        DataSettings(train=files, val_from="embedded")
