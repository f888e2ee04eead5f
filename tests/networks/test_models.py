import pytest
import torch
import transformers

from zhspell.data.batches import make_batch
from zhspell.data.gold import Pair
from zhspell.inference.torch_backend import Ranker
from zhspell.networks.backbone import Backbone
from zhspell.networks.models import build_network
from zhspell.networks.settings import EncoderSettings, NetworkSettings
from zhspell.training.losses import Loss

PAIRS = [
    Pair("我们去公圆散步，今天天气很好。", "我们去公园散步，今天天气很好。"),
    Pair("学效", "学校"),
]
ENCODERS = {
    "bigru": {},
    "bilstm": {"cell": "lstm"},
    "gru": {"bidirectional": False},
    "stacked": {"layers": 2},
    "cnn": {"convolutions": 3, "layers": 0},
    "cnn_lstm": {"convolutions": 1, "cell": "lstm"},
}


def network_of(backbone, **settings):
    torch.manual_seed(0)
    return build_network(Backbone.pretrained(str(backbone)), NetworkSettings(**settings)).eval()


def batch_of(network, pairs):
    batch = make_batch(pairs, network.vocabulary)
    return type(batch)(*map(torch.from_numpy, batch))


def hugging_face_logits(backbone, network, ids, batch):
    reference = transformers.AutoModelForMaskedLM.from_pretrained(backbone)
    logits = reference(input_ids=ids, attention_mask=batch.mask).logits
    return logits.flatten(0, 1)[batch.positions][:, network.vocabulary.candidate_ids]


@pytest.mark.parametrize("p", [0, 1])
def test_soft_masking_runs_from_the_input_to_all_masks(backbone, p):
    network = network_of(backbone, prior=False, residual="none")
    network.tagger.output.bias.data.fill_(1000 if p else -1000)
    batch = batch_of(network, PAIRS)
    ids = batch.ids.clone()
    if p:
        ids.view(-1)[batch.positions] = network.vocabulary.mask_id
    expected = hugging_face_logits(backbone, network, ids, batch)
    torch.testing.assert_close(network(*batch[:3]).correction, expected, atol=1e-5, rtol=0)


@pytest.mark.parametrize("family", ["Bert", "Roberta", "Electra", "DistilBert"])
def test_any_bert_like_backbone_keeps_its_pretrained_logits(backbone, tmp_path, family):
    tokenizer = transformers.AutoTokenizer.from_pretrained(backbone)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = getattr(transformers, f"{family}Config")(vocab_size=len(tokenizer), **sizes)
    model = getattr(transformers, f"{family}ForMaskedLM")(config)
    model.get_output_embeddings().bias.data.normal_()
    model.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    network = network_of(tmp_path, prior=False, masking="hard")  # a new detector masks nothing
    batch = batch_of(network, PAIRS)
    expected = hugging_face_logits(tmp_path, network, batch.ids, batch)
    torch.testing.assert_close(network(*batch[:3]).correction, expected, atol=1e-5, rtol=0)


@pytest.mark.backbone
def test_the_real_backbone_keeps_its_logits():
    name = "google-bert/bert-base-chinese"
    network = network_of(name, name="bert", prior=False)
    batch = batch_of(network, PAIRS)
    expected = hugging_face_logits(name, network, batch.ids, batch)
    torch.testing.assert_close(network(*batch[:3]).correction, expected, atol=1e-3, rtol=0)


@pytest.mark.parametrize(
    ("name", "encoder"),
    [("bert", "bigru"), ("soft_masked", "bigru"), *(("detector", name) for name in ENCODERS)],
)
def test_padding_changes_no_output_and_no_loss(backbone, name, encoder):
    network = network_of(backbone, name=name, encoder=EncoderSettings(size=8, **ENCODERS[encoder]))
    loss = Loss("weighted", 5.0)

    def outputs_and_total_loss(pairs):
        batch = batch_of(network, pairs)
        detection, correction = network(*batch[:3])
        mean = 0 if detection is None else loss.binary(detection, batch.wrong)
        mean += 0 if correction is None else loss.categorical(correction, batch.labels, batch.wrong)
        return network.probabilities(*batch[:3]), mean * len(batch.labels)

    outputs, losses = zip(*(outputs_and_total_loss([pair]) for pair in PAIRS), strict=True)
    torch.testing.assert_close(outputs_and_total_loss(PAIRS), (torch.cat(outputs), sum(losses)))


@pytest.mark.parametrize(("encoder", "looks_ahead"), [("gru", False), ("bigru", True)])
def test_only_a_bidirectional_encoder_sees_what_follows(backbone, encoder, looks_ahead):
    network = network_of(backbone, name="detector", encoder=EncoderSettings(**ENCODERS[encoder]))
    one, other = (network(*batch_of(network, [Pair(t, t)])[:3]) for t in ("学效", "学校"))
    assert (one.detection[0] != other.detection[0]) == looks_ahead


def test_the_prior_favours_a_homophone_and_knows_nothing_of_a_hidden_character(backbone):
    network = network_of(backbone, name="bert")
    place = network.vocabulary.candidates.index
    typed, hidden = network.prior(torch.tensor([place("圆"), -1]))
    assert typed[place("园")] > typed[place("妈")] == 0
    assert not hidden.any()


def test_argmax_offers_only_what_beats_the_typed_character(backbone):
    network = network_of(backbone, argmax_only=True)
    network.backbone.output_bias.data[network.vocabulary.candidates.index("学")] = 50
    scores, _ = Ranker([network])(*batch_of(network, PAIRS[1:])[:3])
    assert scores[:, 0].tolist() == pytest.approx([-1, 1])


def test_bert_undoes_a_class_weight_when_it_corrects(backbone):
    network = network_of(backbone, name="bert")
    network.logit_shift.fill_(2.0)
    batch = batch_of(network, [Pair("学", "学")])
    shift = network(*batch[:3]).correction - network.train()(*batch[:3]).correction
    assert shift[0, batch.labels].item() == shift.abs().sum().item() == pytest.approx(2)


def test_a_class_weight_is_taken_off_before_masking(backbone):
    network = network_of(backbone)
    network.logit_shift.fill_(2.0)
    ids = torch.tensor([[network.vocabulary.candidate_ids[0], network.vocabulary.start_id]])
    assert network.masking_share(torch.full((1, 2), 2.0), ids).tolist() == [[0.5, 0.0]]


@pytest.mark.parametrize("setting", ["dropout", "embedding_noise"])
def test_regularisers_act_in_training_alone(backbone, setting):
    for value, training in (0.3, True), (0.3, False), (0.0, True):
        network = network_of(backbone, **{setting: value}).train(training)
        batch = batch_of(network, PAIRS)
        varies = not torch.equal(network(*batch[:3]).correction, network(*batch[:3]).correction)
        assert varies == (training and value > 0)


def test_freezing_takes_the_embeddings_and_the_lower_layers(backbone):
    network = network_of(backbone, name="bert")
    network.freeze(embeddings=True, share_of_layers=0.5)
    trained = " ".join(name for name, p in network.named_parameters() if p.requires_grad)
    assert "layer.1." in trained
    assert "layer.0." not in trained and "embeddings" not in trained
