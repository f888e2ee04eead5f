"""From a saved model to a checked export."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import onnx
import torch

from zhspell.data.gold import read_gold
from zhspell.data.reading import Reader
from zhspell.data.settings import embedded_sources
from zhspell.errors import require
from zhspell.export.fusion import fuse_attention
from zhspell.export.graph import Graph
from zhspell.export.quantization import Ranges, layers_by_input, quantize
from zhspell.files import staged
from zhspell.inference.corrector import Corrector
from zhspell.inference.onnx_backend import INPUTS, OUTPUTS, OnnxBackend, open_session
from zhspell.inference.torch_backend import Ranker, TorchBackend
from zhspell.networks.folder import EXPORT_FILE, ModelCard
from zhspell.networks.saving import load_networks

_OPSET = 20
_RANDOM_SENTENCES = 10
_NOTABLE_SCORE = 0.1
# The mean change in notable scores that an export may show, by whether it is quantised.
_TOLERANCE = {True: 0.08, False: 0.001}


class Agreement(NamedTuple):
    """An export against its original."""

    sentences: int
    same_edits: int
    score_difference: float


def export(model: str, folder: Path, quantized: bool = True) -> Agreement:
    networks, card = load_networks(model)
    sentences = _sample_sentences(card)
    # The networks alone, so that both sides read the very same input.
    one_pass = replace(card, second_pass=False, tables={})
    with staged(folder) as draft, TemporaryDirectory(dir=draft.parent) as scratch:
        traced = _trace(Ranker(networks).eval(), card, Path(scratch))
        graph = Graph(onnx.load(traced))
        fuse_attention(graph)
        if quantized:
            quantize(graph, _calibrate(graph, traced, one_pass, sentences[::2]))
        draft.mkdir()
        card.write(draft)
        # Weights in a file of their own are mapped, not parsed: a faster start in less memory.
        data = f"{EXPORT_FILE}.data"
        onnx.save(graph.finish(), draft / EXPORT_FILE, save_as_external_data=True, location=data)
        (draft / data).touch()
        (draft / data).chmod((draft / EXPORT_FILE).stat().st_mode)  # written private
        original = Corrector(one_pass, TorchBackend(networks, torch.float32))
        exported = Corrector(one_pass, OnnxBackend(draft / EXPORT_FILE))
        agreement = _compare(original, exported, sentences[1::2])
        require(
            agreement.score_difference <= _TOLERANCE[quantized],
            f"the export's scores are {agreement.score_difference:.3f} from the model's on "
            f"average, so it was not saved{'. Try --no-quantize' if quantized else ''}",
        )
    return agreement


def _sample_sentences(card: ModelCard) -> list[str]:
    """Natural sentences, and a few of random characters for the ranges that odd text reaches."""
    gold = read_gold(map(Reader, embedded_sources("val")), unequal_as_misses=False)
    rng, characters = Random(0), card.vocabulary.candidates
    odd = ["".join(rng.choices(characters, k=3 + 2 * n)) for n in range(2 * _RANDOM_SENTENCES)]
    return [pair.source for pair in gold.pairs] + odd


def _trace(ranker: Ranker, card: ModelCard, folder: Path) -> Path:
    first = card.vocabulary.candidates[0]
    ids, mask = card.vocabulary.encode([first * 3, first])
    example = ids, mask, np.flatnonzero(card.vocabulary.candidate_index[ids] >= 0)
    axes = {name: {0: "positions"} for name in INPUTS + OUTPUTS}
    axes |= {name: {0: "batch", 1: "steps"} for name in ("ids", "mask")}
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            ranker,
            tuple(map(torch.from_numpy, example)),
            str(folder / "traced.onnx"),
            input_names=INPUTS,
            output_names=OUTPUTS,
            dynamic_axes=axes,
            opset_version=_OPSET,
            dynamo=False,  # the tracing exporter keeps a recurrent layer whole, for any length
        )
    open_session(folder / "traced.onnx", simplified_copy=folder / "simplified.onnx")
    return folder / "simplified.onnx"


def _calibrate(
    graph: Graph, file: Path, card: ModelCard, sentences: Sequence[str]
) -> dict[str, Ranges]:
    names = list(layers_by_input(graph))
    probe = onnx.load(file)
    probe.graph.output.extend(map(onnx.helper.make_empty_tensor_value_info, names))
    onnx.save(probe, file)
    session = open_session(file)
    ranges: dict[str, Ranges] = {}

    def observe(*inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        feed = dict(zip(INPUTS, inputs, strict=True))
        scores, candidates, *values = session.run([*OUTPUTS, *names], feed)
        for name, value in zip(names, values, strict=True):
            seen = Ranges.of(value[feed["mask"]] if value.ndim == 3 else value)
            ranges[name] = ranges[name] | seen if name in ranges else seen
        return scores, candidates

    Corrector(card, observe).scan(sentences)
    return ranges


def _compare(original: Corrector, exported: Corrector, sentences: Sequence[str]) -> Agreement:
    before, after = original.scan(sentences), exported.scan(sentences)
    same = sum(
        original.decide(one).marked == exported.decide(other).marked
        for one, other in zip(before, after, strict=True)
    )
    old, new = (np.concatenate([scan.scores[:, 0] for scan in scans]) for scans in (before, after))
    notable = ~(np.maximum(old, new) < min(_NOTABLE_SCORE, old.max()))  # which keeps a NaN
    return Agreement(len(sentences), same, float(np.abs(old - new)[notable].mean()))
