"""Eight-bit matrix products whose result for a sentence does not depend on its batch.

ONNX Runtime's dynamic quantisation takes one scale from the whole batch. Here a scale is either
fixed at export, or taken from each token alone.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from onnx import TensorProto

from zhspell.export.graph import ONNX_RUNTIME_OPS, Dense, Graph

_NARROWEST = 16  # below this many outputs, a product is too small to gain anything
_SMOOTHING = 0.65
_LARGE_TABLE = 1_000_000


@dataclass
class Ranges:
    """What one input of dense layers held on the calibration sentences."""

    low: np.ndarray  # by channel
    high: np.ndarray
    token_peaks: np.ndarray

    @classmethod
    def of(cls, tokens: np.ndarray) -> Ranges:
        return cls(tokens.min(0), tokens.max(0), tokens.max(1))

    def __or__(self, other: Ranges) -> Ranges:
        peaks = np.concatenate([self.token_peaks, other.token_peaks])
        return Ranges(np.minimum(self.low, other.low), np.maximum(self.high, other.high), peaks)


def layers_by_input(graph: Graph) -> dict[str, list[Dense]]:
    layers = defaultdict(list)
    for layer in graph.dense_layers():
        if len(layer.bias) >= _NARROWEST:
            layers[layer.input].append(layer)
    return layers


def quantize(graph: Graph, ranges: Mapping[str, Ranges]) -> None:
    for name, layers in layers_by_input(graph).items():
        if graph.makers[name].op_type in ("Gelu", "Relu"):
            _scale_by_token(graph, layers, ranges[name])
        else:
            _scale_by_channel(graph, layers, ranges[name])
    _halve_embeddings(graph)


def _scale_by_channel(graph: Graph, layers: Sequence[Dense], ranges: Ranges) -> None:
    """A few channels are far wider than the rest. Narrow them, and widen their weights to match
    (SmoothQuant, Xiao et al. 2023)."""
    reach = np.maximum(np.maximum(ranges.high, -ranges.low), 1e-2)
    weights = np.max([np.abs(layer.weight).max(1) for layer in layers], axis=0).clip(min=1e-5)
    narrowing = reach**_SMOOTHING / weights ** (1 - _SMOOTHING)
    narrowed = graph.add("Mul", layers[0].input, 1 / narrowing)
    low, high = (ranges.low / narrowing).min(), (ranges.high / narrowing).max()
    quantized = _quantize_input(graph, narrowed, low, high)
    for layer in layers:
        _product(graph, quantized, layer.weight * narrowing[:, None], layer.bias, layer.output)


def _scale_by_token(graph: Graph, layers: Sequence[Dense], ranges: Ranges) -> None:
    """After the activation, some tokens peak a hundred times higher than others. No fixed scale
    serves both, so each token is divided by its own peak."""
    floor = np.quantile(ranges.token_peaks, 0.25).clip(min=1e-2).astype(np.float32)
    peak = graph.add("Max", graph.add("ReduceMax", layers[0].input, [-1]), floor)
    unit = graph.add("Mul", layers[0].input, graph.add("Reciprocal", peak))
    quantized = _quantize_input(graph, unit, ranges.low.min() / floor, 1.0)
    for layer in layers:
        product = graph.add("Mul", _product(graph, quantized, layer.weight), peak)
        graph.add("Add", product, layer.bias, output=layer.output)


type Quantized = tuple[str, np.float32, np.uint8]  # the tensor, its scale and its zero point


def _quantize_input(graph: Graph, name: str, low: float, high: float) -> Quantized:
    low, high = min(low, 0.0), max(high, 1e-6)
    scale = np.float32((high - low) / 255)
    zero = np.uint8(round(-low / scale))
    return graph.add("QuantizeLinear", name, scale, zero), scale, zero


def _product(
    graph: Graph,
    quantized: Quantized,
    weight: np.ndarray,
    bias: np.ndarray | None = None,
    output: str | None = None,
) -> str:
    name, scale, zero = quantized
    scales = _weight_scales(weight)
    inputs = [name, np.round(weight / scales).astype(np.int8), scale, scales, zero]
    inputs += [] if bias is None else ["", bias]
    return graph.add("MatMulIntegerToFloat", *inputs, output=output, domain=ONNX_RUNTIME_OPS)


def _weight_scales(weight: np.ndarray) -> np.ndarray:
    """One for each output. An x86 CPU without VNNI adds each two neighbouring products in 16 bits
    and saturates silently, so the two weights must fit in 8 bits together, as well as alone."""
    pair_sums = np.add.reduceat(weight, np.arange(0, len(weight), 2))
    reach = np.maximum(np.abs(weight).max(0), np.abs(pair_sums).max(0))
    return (reach.clip(min=1e-8) / 127).astype(np.float32)


def _halve_embeddings(graph: Graph) -> None:
    for node in graph.model.graph.node:
        table = graph.constants.get(node.input[0]) if node.op_type == "Gather" else None
        if table is not None and table.dtype == np.float32 and table.size > _LARGE_TABLE:
            axis = {attribute.name: attribute.i for attribute in node.attribute}
            rows = graph.add("Gather", table.astype(np.float16), node.input[1], **axis)
            graph.add("Cast", rows, to=TensorProto.FLOAT, output=node.output[0])
