"""From settings to the LightningModule and the DataModule for spelling."""

from dataclasses import replace

from pytorch_lightning import seed_everything

from zhspell.data.reading import Reader
from zhspell.data.splits import load_splits
from zhspell.networks.adapters import add_adapters
from zhspell.networks.backbone import Backbone
from zhspell.networks.folder import find_model
from zhspell.networks.models import Bert, Network, SoftMaskedBert, build_network
from zhspell.networks.saving import describe, load_for_training
from zhspell.networks.settings import TRUE_POSITIONS
from zhspell.training.datamodule import SpellingData
from zhspell.training.losses import Loss, class_weight
from zhspell.training.modules import MODULES, SpellingModule
from zhspell.training.optimization import default_lr
from zhspell.training.settings import Settings
from zhspell.training.true_positions import TruePositionsModule


def assemble(
    settings: Settings, readers: dict[str, list[Reader]]
) -> tuple[SpellingModule, SpellingData]:
    seed_everything(settings.seed, verbose=False)
    network = _starting_network(settings)
    network.freeze(settings.model.freeze_embeddings, settings.model.frozen_share)
    if isinstance(network, Bert) and settings.model.adapter_rank:
        add_adapters(network.backbone.layers, settings.model.adapter_rank)
    window = describe([network], threshold=0).window
    splits = load_splits(settings.data, readers, settings.synthesis, window)
    data = SpellingData(splits, network.vocabulary, settings)
    if settings.optimizer.lr is None:
        optimizer = replace(settings.optimizer, lr=default_lr(sum(data.characters)))
        settings = replace(settings, optimizer=optimizer)
    weight = 1.0
    if settings.loss.name in ("weighted", "dynamic"):
        weight = settings.loss.weight or class_weight(*data.class_counts(), settings.loss.power)
    loss = Loss(settings.loss.name, weight, settings.loss.gamma)
    module_type = MODULES[settings.model.name]
    if isinstance(network, SoftMaskedBert) and settings.model.masking == TRUE_POSITIONS:
        module_type = TruePositionsModule
        for gold in filter(None, (splits.val, splits.test)):
            gold.caveats.add(TRUE_POSITIONS)
    return module_type(network, loss, settings), data


def _starting_network(settings: Settings) -> Network:
    if settings.init and (folder := find_model(settings.init)):
        return load_for_training(folder, settings.model.network)
    backbone = Backbone.pretrained(settings.init or settings.model.backbone)
    return build_network(backbone, settings.model.network)
