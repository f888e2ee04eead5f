"""Looking things up in an ONNX graph, and rewriting it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
import onnx
from onnx import NodeProto, helper, numpy_helper

ONNX_RUNTIME_OPS = "com.microsoft"


@dataclass
class Dense:
    """output = input @ weight + bias"""

    input: str
    output: str
    weight: np.ndarray
    bias: np.ndarray


class Graph:
    """New nodes go anywhere; `finish` orders them and drops what no output needs."""

    def __init__(self, model: onnx.ModelProto) -> None:
        self.model = model
        self.makers = {name: node for node in model.graph.node for name in node.output}
        self.readers = defaultdict(list)
        for node in model.graph.node:
            for name in node.input:
                self.readers[name].append(node)
        self.constants = {t.name: numpy_helper.to_array(t) for t in model.graph.initializer}
        self._names = (f"zhspell_{number}" for number in count())

    def dense_layers(self) -> Iterator[Dense]:
        for node in self.model.graph.node:
            weight = self.constants.get(node.input[1]) if len(node.input) > 1 else None
            if node.op_type not in ("MatMul", "Gemm") or weight is None or weight.ndim != 2:
                continue
            if any(a.name == "transB" and a.i for a in node.attribute):
                weight = weight.T
            last, (reader, *others) = node, self.readers[node.output[0]]
            if node.op_type == "MatMul" and reader.op_type == "Add" and not others:
                last = reader
            biases = [self.constants[name] for name in last.input if name in self.constants]
            if biases and biases[-1].shape == weight.shape[1:]:
                yield Dense(node.input[0], last.output[0], weight, biases[-1])

    def add(self, op: str, *inputs: Any, output: str | None = None, **attributes: Any) -> str:
        """Add a node, or replace the maker of `output`. An input that is no name is a constant."""
        names = [name if isinstance(name, str) else self._constant(name) for name in inputs]
        output = output or next(self._names)
        self.makers[output] = helper.make_node(op, names, [output], **attributes)
        return output

    def finish(self) -> onnx.ModelProto:
        nodes: list[NodeProto] = []
        seen: set[str] = set()
        pending = [(output.name, False) for output in self.model.graph.output]
        while pending:  # depth first, with no recursion: the graph is thousands of nodes deep
            name, inputs_done = pending.pop()
            node = self.makers.get(name)
            if node is not None and inputs_done:
                nodes.append(node)
            elif name not in seen:
                seen.update([name] if node is None else node.output)
                if node is not None:
                    pending += [(name, True), *((needed, False) for needed in node.input)]
        constants = [numpy_helper.from_array(v, k) for k, v in self.constants.items() if k in seen]
        old = self.model.graph
        graph = helper.make_graph(nodes, "zhspell", old.input, old.output, constants)
        return helper.make_model(
            graph, opset_imports=self.model.opset_import, ir_version=self.model.ir_version
        )

    def _constant(self, value: Any) -> str:
        name = next(self._names)
        self.constants[name] = np.asarray(value)
        return name
