"""All that touches Hugging Face: loading a masked language model and taking it apart."""

from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub import try_to_load_from_cache
from huggingface_hub.utils import logging as hub_logging
from torch import Tensor, nn
from transformers import AutoConfig, AutoModelForMaskedLM, AutoTokenizer
from transformers.initialization import no_init_weights

from zhspell.errors import UserError, first_line, require
from zhspell.text.vocabulary import Vocabulary

# On sentences, eager attention trains faster on a CPU than the fused kernel.
# Naming it also keeps a config file from naming a kernel to download and run.
_OPTIONS: dict[str, Any] = {
    "attn_implementation": "eager",
    "dtype": torch.float32,
    "trust_remote_code": False,
}


class Backbone(nn.Module):
    """A masked language model whose output layer is cut down to the Han candidates."""

    candidate_ids: Tensor

    def __init__(self, language_model: Any, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self.language_model = language_model
        self.register_buffer("candidate_ids", torch.tensor(vocabulary.candidate_ids))
        language_model.base_model.embeddings.register_forward_hook(_to_autocast_type)
        output = language_model.get_output_embeddings()
        # With its last layer gone, the model returns the states that this layer would read.
        name = next(name for name, module in language_model.named_modules() if module is output)
        language_model.set_submodule(name, nn.Identity())
        self.output_weight = output.weight  # the word embeddings themselves, where they are tied
        self.output_bias = nn.Parameter(torch.zeros(len(self.candidate_ids)))
        if output.bias is not None:
            self.output_bias.data = output.bias.data[self.candidate_ids]
            output.bias.requires_grad_(False)

    @classmethod
    def pretrained(cls, name: str) -> Backbone:
        """Load from a folder or from the Hugging Face Hub."""
        transformers.logging.set_verbosity_error()
        hub_logging.set_verbosity_error()
        try:
            source = _cached_snapshot(name) or name
            if Path(source).is_dir():
                transformers.logging.disable_progress_bar()  # only a download is worth one
            language_model, report = AutoModelForMaskedLM.from_pretrained(
                source, output_loading_info=True, **_OPTIONS
            )
            tokenizer = AutoTokenizer.from_pretrained(source, trust_remote_code=False)
        except Exception as error:  # each layer of the download and of the parsing has its own
            raise UserError(
                f"cannot load the masked language model {name}: {first_line(error)}\n"
                "Check the name and the network (HF_ENDPOINT names a mirror), or give a folder."
            ) from error
        missing = sorted(report["missing_keys"])
        require(
            not missing,
            f"{name} lacks {len(missing)} of its weights ({', '.join(missing[:2])}…). "
            "Use a masked language model that was saved with its output head.",
        )
        return cls(
            language_model, _vocabulary_of(name, tokenizer, language_model.config.vocab_size)
        )

    @classmethod
    def blank(cls, config: dict[str, Any], vocabulary: Vocabulary) -> Backbone:
        """The right shapes, for saved weights to fill."""
        with no_init_weights():
            model = AutoModelForMaskedLM.from_config(AutoConfig.for_model(**config), **_OPTIONS)
        model.tie_weights()
        return cls(model, vocabulary)

    @property
    def config(self) -> dict[str, Any]:
        return self.language_model.config.to_diff_dict()

    @property
    def words(self) -> nn.Embedding:
        return self.language_model.get_input_embeddings()

    def embed(self, words: Tensor) -> Tensor:
        """Word vectors plus position and segment embeddings, normalised."""
        embeddings = self.language_model.base_model.embeddings
        return embeddings(input_ids=None, inputs_embeds=words)

    def forward(self, words: Tensor, mask: Tensor) -> Tensor:
        """Word vectors -> the states that `logits` reads, both (batch, steps, size)."""
        return self.language_model(inputs_embeds=words, attention_mask=mask).logits

    def logits(self, states: Tensor) -> Tensor:
        weight = self.output_weight.index_select(0, self.candidate_ids)
        return nn.functional.linear(states, weight, self.output_bias).float()

    def freeze(self, embeddings: bool, share_of_layers: float) -> None:
        _freeze(self.language_model.base_model, embeddings, share_of_layers)

    @property
    def layers(self) -> nn.ModuleList:
        return _layers_of(self.language_model.base_model)


class Trunk(nn.Module):
    """A backbone's embeddings and lowest `layers`, with no output head."""

    def __init__(self, backbone: Backbone, layers: int | None = None) -> None:
        super().__init__()
        self.model = backbone.language_model.base_model
        if layers is not None:
            del _layers_of(self.model)[layers:]
        self.output_size = self.model.config.hidden_size
        self.config = backbone.config | {"num_hidden_layers": len(_layers_of(self.model))}

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        return self.model(input_ids=ids, attention_mask=mask).last_hidden_state

    def freeze(self, embeddings: bool, share_of_layers: float) -> None:
        _freeze(self.model, embeddings, share_of_layers)


def _to_autocast_type(module: nn.Module, inputs: Any, states: Tensor) -> Tensor:
    """Else on a CPU the states stay in fp32, and each dense layer converts them there and back."""
    return (
        states.to(torch.get_autocast_dtype("cpu")) if torch.is_autocast_enabled("cpu") else states
    )


def _layers_of(model: Any) -> nn.ModuleList:
    return next(module for module in model.modules() if isinstance(module, nn.ModuleList))


def _freeze(model: Any, embeddings: bool, share_of_layers: float) -> None:
    model.embeddings.requires_grad_(not embeddings)
    layers = _layers_of(model)
    layers[: int(share_of_layers * len(layers))].requires_grad_(False)


def _cached_snapshot(name: str) -> str | None:
    """The folder of a model downloaded before, so that a later run asks the network nothing."""
    if Path(name).exists():
        return None
    for weights in ("model.safetensors", "pytorch_model.bin"):
        files = [try_to_load_from_cache(name, file) for file in (weights, "vocab.txt")]
        if all(isinstance(file, str) for file in files):
            return str(Path(str(files[0])).parent)
    return None


def _vocabulary_of(name: str, tokenizer: Any, size: int) -> Vocabulary:
    tokens = tokenizer.convert_ids_to_tokens(list(range(min(size, len(tokenizer)))))
    candidates = Vocabulary.candidates_among(tokens)
    specials = [getattr(tokenizer, f"{t}_token_id") for t in ("pad", "unk", "cls", "sep", "mask")]
    require(
        len(candidates) > 1 and None not in specials,
        f"{name} needs a BERT-like vocabulary: single Han characters, and a mask token",
    )
    return Vocabulary(tokens, candidates, *specials)
