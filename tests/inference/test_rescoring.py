import shutil
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import OPENINGS, SENTENCES, misspell, write_pairs

from zhspell import Corrector, UserError
from zhspell.cli.main import main
from zhspell.inference.rescoring import rescore
from zhspell.networks.folder import TABLE_FILES, ModelCard
from zhspell.text.pair_tables import collect_typos, count_bigrams
from zhspell.text.vocabulary import Vocabulary

TOKENS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "1", *"还债务宅舞的"]
VOCABULARY = Vocabulary(TOKENS, Vocabulary.candidates_among(TOKENS), 0, 1, 2, 3, 4)
NO_BIGRAMS, TYPO_BONUS = "model.bigram_weight=0", "model.typo_bonus=1.5"


def bonus(table, pair, vocabulary=VOCABULARY):
    left, right = vocabulary.candidate_index[vocabulary.encode([pair])[0][0, 1:3]]
    return float(table.bonus(left, right))


def contents(corrector):
    tables = corrector.card.tables
    return {name: (table.keys.tolist(), table.bonuses.tolist()) for name, table in tables.items()}


def test_a_typo_has_one_bonus_however_often_it_was_seen_and_only_that_way_round():
    typos = collect_typos([("宅务1", "债务的"), ("宅舞的", "债务1")], VOCABULARY, bonus=2)
    assert bonus(typos, "宅债") == bonus(typos, "舞务") == 2 == len(typos.keys)
    assert bonus(typos, "债宅") == bonus(typos, "务务") == 0
    assert bonus(collect_typos([], VOCABULARY, bonus=2), "宅债") == 0


def test_a_known_typo_overtakes_a_likelier_candidate():
    def prefers_another(ids, mask, positions):
        candidates = list(map(VOCABULARY.candidates.index, "的债还务舞"))
        return np.array([[0.4, 0.3, 0, 0, 0]]), np.array([candidates])

    tables = {"typos": collect_typos([("宅", "债")], VOCABULARY, bonus=np.log(3))}
    card = ModelCard(VOCABULARY, 0.5, corrects=True, window=20, networks=[], tables=tables)
    (edit,) = Corrector(card, prefers_another).correct("宅").edits
    assert (edit.replacement, edit.score) == ("债", pytest.approx(0.9 / 1.6, abs=1e-3))


def test_a_bonus_grows_with_the_count_over_chance():
    bigrams = count_bigrams(["债务", "的债务", "的宅", "的宅", "的舞"], VOCABULARY, weight=0.5)
    # Five pairs, as the repeat does not count. Two begin with 债, and two end with 务.
    assert bonus(bigrams, "债务") == pytest.approx(0.5 * np.log(1 + 2 / (2 * 2 / 5 + 0.3)))
    assert bonus(bigrams, "债务") > bonus(bigrams, "的宅") > bonus(bigrams, "务债") == 0


def test_only_neighbouring_han_characters_are_kept():
    bigrams = count_bigrams(["债1务", "还，的", "11"], VOCABULARY, weight=1)
    assert len(bigrams.keys) == 0 == bonus(bigrams, "债务")


def test_both_halves_of_a_mistyped_word_rise_together():
    def doubts_both(ids, mask, positions):
        right = [
            TOKENS[i].translate(str.maketrans("宅舞还", "债务的")) for i in ids.ravel()[positions]
        ]
        candidates = np.array([[VOCABULARY.candidates.index(char)] for char in right])
        return np.array([[0.01 if char == "的" else 0.3] for char in right]), candidates

    bigrams = count_bigrams(["债务", "的的的"], VOCABULARY, weight=2)
    plain = ModelCard(VOCABULARY, 0.5, corrects=True, window=20, networks=[])
    rescored = ModelCard(**vars(plain) | {"tables": {"bigrams": bigrams}})
    assert Corrector(plain, doubts_both).correct("还宅舞").text == "还宅舞"
    assert Corrector(rescored, doubts_both).correct("还宅舞").text == "还债务"
    assert Corrector(rescored, doubts_both).correct("还宅，舞").text == "还宅，舞"


@given(st.integers(0, 2**32 - 1))
def test_a_score_is_the_share_of_all_readings_that_have_its_edit(seed):
    rng = np.random.default_rng(seed)
    bigrams = count_bigrams(["".join(rng.choice(TOKENS[6:], 20))], VOCABULARY, weight=2)
    typos = collect_typos([("".join(rng.permutation(TOKENS[6:])), "还债务宅舞的")], VOCABULARY, 1)
    typed = np.array([[-1, *rng.integers(6, size=5), -1]])
    positions = np.sort(rng.choice(np.arange(1, 6), 4, replace=False))
    options = np.array([(typed[0, p] + np.arange(3)) % 6 for p in positions])
    chances = rng.dirichlet(np.ones(3), 4)
    expected = np.zeros((4, 6))
    for choice in product(range(3), repeat=4):
        reading = typed[0].copy()
        reading[positions] = options[range(4), choice]
        fit = np.exp(bigrams.bonus(reading[:-1], reading[1:]).sum())
        fit *= np.exp(typos.bonus(typed[0], reading).sum())
        expected[range(4), reading[positions]] += chances[range(4), choice].prod() * fit
    expected /= expected.sum(1, keepdims=True)
    scores, candidates = rescore(typed, positions, chances[:, 1:], options[:, 1:], bigrams, typos)
    assert scores == pytest.approx(np.take_along_axis(expected, candidates, 1), abs=1e-5)
    assert (scores[:, 0] >= scores[:, 1]).all()


@pytest.fixture(scope="module")
def trained(train):
    return Corrector.load(train())


def test_a_run_counts_its_corrected_training_text_alone(train, trained):
    bigrams, vocabulary = trained.card.tables["bigrams"], trained.card.vocabulary
    assert bonus(bigrams, "公园", vocabulary) > 0
    typo, validation, test = "公圆", "所以", "后来"
    assert [bonus(bigrams, pair, vocabulary) for pair in (typo, validation, test)] == [0, 0, 0]
    assert Corrector.load(train(NO_BIGRAMS)).card.tables == {}


def test_a_run_collects_typos_from_its_real_training_pairs_alone(train, trained, tmp_path):
    assert "typos" not in trained.card.tables
    splits = {"train": "公圆", "val": "工园", "test": "公元"}
    for (split, typo), opening in zip(splits.items(), OPENINGS, strict=False):
        write_pairs(tmp_path / f"{split}.tsv", [(opening + typo, opening + "公园")])
    files = (f"data.{split}={tmp_path / split}.tsv" for split in splits)
    card = Corrector.load(train(*files, TYPO_BONUS, "data.resynthesize=1", "budget=100")).card
    assert len(card.tables["typos"].keys) == 1
    assert bonus(card.tables["typos"], "圆园", card.vocabulary) == 1.5


def test_a_trained_model_takes_on_bigrams_with_no_training(train, trained):
    adapted = Corrector.load(train(f"init={train(NO_BIGRAMS)}", "budget=0"))
    assert contents(adapted) == contents(trained)


@given(st.lists(st.sampled_from(SENTENCES), min_size=2, max_size=4))
def test_a_text_gets_the_same_scores_alone_and_in_a_batch(trained, sentences):
    texts = list(map(misspell, sentences))
    for text, together in zip(texts, trained.scan(texts), strict=True):
        assert together.scores == pytest.approx(trained.scan([text])[0].scores, abs=0.02)


def test_exports_and_ensembles_keep_the_tables(train, tmp_path):
    run = train(TYPO_BONUS)
    main(["export", str(run), str(tmp_path / "export")])
    main(["ensemble", str(train(NO_BIGRAMS)), str(run), "-o", str(tmp_path / "bag")])
    for name in ("export", "bag"):
        corrector = Corrector.load(tmp_path / name)
        assert corrector.card.tables.keys() == TABLE_FILES.keys()
        assert contents(corrector) == contents(Corrector.load(run))
        assert corrector.correct(misspell(SENTENCES[0])).text == SENTENCES[0]


@pytest.mark.parametrize("file", TABLE_FILES.values())
def test_a_model_that_lost_a_table_is_refused(train, tmp_path, file):
    folder = shutil.copytree(train(TYPO_BONUS) / "model", tmp_path / "model")
    (folder / file).write_bytes(b"cut short")
    with pytest.raises(UserError, match=f"damaged.*{file}"):
        Corrector.load(folder)
    (folder / file).unlink()
    with pytest.raises(UserError, match=f"{file} is missing"):
        Corrector.load(folder)
