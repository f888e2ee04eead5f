"""Networks to and from a model's folder: safetensors and JSON, so loading runs no code."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from statistics import fmean
from typing import Any

from safetensors.torch import load_model
from torch import nn

from zhspell.errors import UserError, require
from zhspell.files import require_free, staged
from zhspell.networks.backbone import Backbone
from zhspell.networks.folder import (
    EXPORT_FILE,
    LONGEST_WINDOW,
    SETTINGS_FILE,
    WEIGHTS_FILE,
    ModelCard,
    find_model,
    reading,
)
from zhspell.networks.models import NETWORKS, Network, build_network
from zhspell.networks.settings import TRUE_POSITIONS, EncoderSettings, NetworkSettings
from zhspell.networks.weights import save_weights
from zhspell.text.pair_tables import PairTable
from zhspell.text.vocabulary import Vocabulary


def describe(networks: Sequence[Network], threshold: float, **tables: PairTable) -> ModelCard:
    # Two positions go to the start and end tokens, and RoBERTa reserves two more.
    room = min(n.backbone_config.get("max_position_embeddings", 512) for n in networks) - 4
    return ModelCard(
        vocabulary=networks[0].vocabulary,
        threshold=threshold,
        corrects=networks[0].corrects,
        window=min(LONGEST_WINDOW, room),
        networks=[{**asdict(n.settings), "backbone": n.backbone_config} for n in networks],
        second_pass=any(n.corrects and n.settings.second_pass for n in networks),
        tables=tables,
    )


def save_networks(
    networks: Sequence[Network], threshold: float, folder: Path, **tables: PairTable
) -> None:
    with staged(folder) as draft:
        draft.mkdir()
        describe(networks, threshold, **tables).write(draft)
        save_weights(nn.ModuleList(networks), draft / WEIGHTS_FILE)


def save_ensemble(locations: Sequence[str], folder: Path, threshold: float | None) -> None:
    """Save several models as one, which averages their probabilities."""
    require_free(folder)
    members, cards = zip(*map(load_networks, locations), strict=True)
    require(
        all((c.vocabulary, c.corrects) == (cards[0].vocabulary, cards[0].corrects) for c in cards),
        "an ensemble needs models with one vocabulary, and only correctors or only detectors",
    )
    if threshold is None:
        threshold = fmean(card.threshold for card in cards)
    networks = [network for member in members for network in member]
    tables = {
        name: PairTable.union([card.tables[name] for card in cards if name in card.tables])
        for name in {name for card in cards for name in card.tables}
    }
    save_networks(networks, threshold, folder, **tables)


def load_networks(location: str | Path) -> tuple[list[Network], ModelCard]:
    """Load a run's folder, its `model/` or a Hugging Face masked language model."""
    folder = find_model(location)
    if folder is None:
        settings = NetworkSettings(name="bert", prior=False)
        networks = [build_network(Backbone.pretrained(str(location)), settings).eval()]
        return networks, describe(networks, threshold=0.5)
    require(
        not (folder / EXPORT_FILE).exists(),
        f"{folder} is an export; give the run that it was made from",
    )
    card = ModelCard.read(folder)
    with reading(folder / SETTINGS_FILE):
        networks = [_blank_network(card.vocabulary, **saved).eval() for saved in card.networks]
    require(
        all(network.settings.masking != TRUE_POSITIONS for network in networks),
        f"{folder} was told where the errors are, and cannot find them: train one that is not",
    )
    with reading(folder / WEIGHTS_FILE) as file:
        load_model(nn.ModuleList(networks), file)
    return networks, card


def load_for_training(folder: Path, settings: NetworkSettings) -> Network:
    """A saved model's weights in a network with this run's settings, such as its dropout."""
    (saved, *others), _ = load_networks(folder)
    require(not others, f"{folder} is an ensemble: start from one of its runs")
    backbone = Backbone.blank(saved.backbone_config, saved.vocabulary)
    network = NETWORKS[settings.name](backbone, settings)
    try:
        network.load_state_dict(saved.state_dict())
    except RuntimeError:
        raise UserError(
            f"{folder} has other layers than this run: give the model={saved.settings.name}, "
            "encoder and model.prior that it was trained with"
        ) from None
    return network.train()


def _blank_network(
    vocabulary: Vocabulary, backbone: dict[str, Any], encoder: dict[str, Any], **others: Any
) -> Network:
    settings = NetworkSettings(encoder=EncoderSettings(**encoder), **others)
    return NETWORKS[settings.name](Backbone.blank(backbone, vocabulary), settings)
