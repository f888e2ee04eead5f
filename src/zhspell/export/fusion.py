"""Swapping each attention block's chain of small operations for ONNX Runtime's fused kernel.

Its own optimiser is made for older traces. A chain that does not match is left as it is, which is
slower and no less right.
"""

from onnx import NodeProto

from zhspell.export.graph import ONNX_RUNTIME_OPS, Graph


def fuse_attention(graph: Graph) -> None:
    for node in graph.model.graph.node:
        if node.op_type == "Reshape":
            _fuse_block(graph, node)


def _fuse_block(graph: Graph, merge_heads: NodeProto) -> None:
    ops = "Transpose", "MatMul", "Softmax", "Add", "Mul", "MatMul", "Transpose", "Reshape"
    if not (chain := _chain(graph, merge_heads.input[0], *ops)):
        return
    _, mix, _, masked, scaled, compare, _, query = chain
    key = _chain(graph, compare.input[1], "Transpose", "Reshape")
    value = _chain(graph, mix.input[1], "Transpose", "Reshape")
    scale = graph.constants.get(scaled.input[1])
    width = next((len(d.bias) for d in graph.dense_layers() if d.output == query.input[0]), None)
    if key and value and scale is not None and width:
        graph.add(
            "MultiHeadAttention",
            *(split.input[0] for split in (query, key[-1], value[-1])),
            *("", "", masked.input[1]),
            output=merge_heads.output[0],
            num_heads=round(width * scale.item() ** 2),  # the scale is 1 / √(a head's width)
            domain=ONNX_RUNTIME_OPS,
        )


def _chain(graph: Graph, name: str, *ops: str) -> list[NodeProto]:
    """The nodes that lead to `name`, last first, if they are `ops`; each by its first variable."""
    chain = []
    for op in ops:
        node = graph.makers.get(name)
        if node is None or node.op_type != op:
            return []
        chain.append(node)
        name = next((each for each in node.input if each not in graph.constants), "")
    return chain
