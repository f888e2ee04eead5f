from dataclasses import replace
from random import Random

import numpy as np
import pytest
import torch
from support import SENTENCES

from zhspell import Classifier, UserError
from zhspell.classification.bert import shared_memory
from zhspell.classification.card import LabelCard
from zhspell.classification.datamodule import add_noise, times_shown
from zhspell.classification.network_backend import NetworkBackend
from zhspell.classification.preparation import Inputs
from zhspell.classification.settings import NoiseSettings, SamplingSettings, Settings
from zhspell.classification.splits import Example
from zhspell.classification.starting import start_network
from zhspell.training.overrides import compose

MODELS = ["cnn", "gru", "lstm", "bilstm", "rcnn", "c_lstm", "hierarchical", "bert"]
TEXTS = ["好", "", SENTENCES[0], "".join(SENTENCES), "😀 a" + SENTENCES[2]]


@pytest.fixture
def untrained(backbone):
    def build(*arguments, stop_words=()):
        from omegaconf import OmegaConf

        config = compose(["experiment=classify", f"model.backbone={backbone}", *arguments])
        settings = Settings.from_config(OmegaConf.to_container(config, resolve=True))
        card = LabelCard(settings.model, ["a", "b"], False, list(stop_words), [0.5, 0.5])
        torch.manual_seed(0)
        shared_memory.cache_clear()
        network, card = start_network(card, SENTENCES * 2 + ["罕"], "32-true")
        return Classifier(card, NetworkBackend(network.eval(), card, torch.float32))

    return build


def logits_in_one_batch(classifier, texts):
    inputs = classifier.preparer.encode(list(map(classifier.preparer.cut, texts)))
    return classifier.backend.network(Inputs(*map(torch.from_numpy, inputs))).values


@pytest.mark.parametrize("pooling", ["last", "max", "mean", "attention"])
@pytest.mark.parametrize("model", MODELS)
def test_padding_changes_nothing(untrained, model, pooling):
    unfrozen = ["model.frozen_share=0"] * (model == "bert")  # else it recalls the first answer
    classifier = untrained(
        f"model={model}", f"model.pooling={pooling}", "model.batch_norm=true", *unfrozen
    )
    alone = torch.cat([logits_in_one_batch(classifier, [text]) for text in TEXTS])
    torch.testing.assert_close(logits_in_one_batch(classifier, TEXTS), alone)
    assert not torch.allclose(alone[0], alone[2])


@pytest.mark.parametrize("model", ["cnn", "hierarchical", "bert"])
def test_the_end_of_a_long_text_is_read_and_trains(untrained, model):
    classifier = untrained(f"model={model}", "model.pooling=max")
    start = SENTENCES[0] * 600
    logits = logits_in_one_batch(classifier, [start + SENTENCES[1], start + SENTENCES[3]])
    assert not torch.allclose(*logits)
    logits.sum().backward()
    assert all(
        p.grad is not None for p in classifier.backend.network.parameters() if p.requires_grad
    )
    with pytest.raises(UserError, match="100,000 characters at most"):
        classifier.classify("好" * 100_001)


@pytest.mark.parametrize("model", ["bilstm", "hierarchical", "bert"])
def test_each_character_has_a_share_of_the_attention(untrained, model):
    classifier = untrained(f"model={model}", "model.pooling=attention")
    weights = classifier.backend.attention(classifier.preparer.cut(TEXTS[3]))
    assert len(weights) == len(TEXTS[3])
    assert min(weights) > 0 and 0.6 < sum(weights) < 1  # the start and end tokens have the rest


def test_a_frozen_backbone_reads_each_text_once(untrained):
    classifier = untrained("model=bert", "model.dropout=0")
    network, rows_read = classifier.backend.network, []
    expected = logits_in_one_batch(untrained("model=bert", "model.frozen_share=0"), SENTENCES)
    network.train().characters.trunk.register_forward_pre_hook(
        lambda _, inputs: rows_read.append(len(inputs[0]))
    )
    logits_in_one_batch(classifier, SENTENCES[:2])
    for _ in range(2):
        found = logits_in_one_batch(classifier, SENTENCES)
        torch.testing.assert_close(found, expected, atol=1e-3, rtol=0)
    assert rows_read == [2, 4]


def test_rare_characters_and_stop_words_fall_out(untrained):
    classifier = untrained("model=cnn", stop_words=["我们", "们去"])
    rare, unknown, stopped, short = classifier.scores(["罕", "稀", "我们去公园", "公园"]).tolist()
    assert rare == pytest.approx(unknown) and stopped == pytest.approx(short) != rare


def test_embeddings_start_from_word2vec_or_from_bert(untrained, tmp_path):
    def embeddings(source, characters):
        classifier = untrained("model=cnn", f"model.embeddings={source}", "model.embedding_size=2")
        ids = [classifier.card.vocabulary.tokens.index(char) for char in characters]
        return classifier.backend.network.characters.words.weight[ids].detach()

    file = tmp_path / "vectors.txt"
    file.write_text("4 3\n我 1 0 0\n他 1 0 0\n公园 5 5 5\n好 0 1 2\n在 0 3 0\n", encoding="utf-8")
    me, him, good = embeddings(file, "我他好")
    assert torch.allclose(me, him, atol=1e-6) and not torch.allclose(me, good)
    assert not torch.allclose(embeddings("bert", "我他"), embeddings("null", "我他"))
    file.write_text("我 1 0 0\n他 1 0\n", encoding="utf-8")
    with pytest.raises(UserError, match="line 2: a vector of another width"):
        embeddings(file, "我")


def test_sampling_goes_by_the_rarest_label():
    examples = [Example("", ())] * 8 + [Example("", ("a",))] * 2 + [Example("", ("a", "b"))]
    both = SamplingSettings(over=1, under=1)  # the mean support is 4
    assert times_shown(examples, both)[7:].tolist() == pytest.approx([1 / 2, 4 / 3, 4 / 3, 4])
    assert times_shown(examples, replace(both, over=0)).max() == 1
    assert times_shown(examples, replace(both, under=0)).min() == 1


def test_noise_drops_and_swaps():
    text = "".join(SENTENCES) * 20
    dropped = add_noise(text, NoiseSettings(drop=0.2), Random(0))
    swapped = add_noise(text, NoiseSettings(swap=0.2), Random(0))
    assert np.isclose(len(dropped) / len(text), 0.8, atol=0.05)
    assert swapped != text and sorted(swapped) == sorted(text)
