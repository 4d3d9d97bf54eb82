"""A BERT encoder and its two heads as an int8 ONNX graph, built from their weights.

The graph takes `tokens` of shape (1, length) and `spans` of shape (targets, length), each row of which averages one
target's tokens. It reads one passage at a time, so it needs no mask, and activations are scaled by that passage alone.
"""

from collections.abc import Mapping
from itertools import count, takewhile
from typing import Any, TypeAlias

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

Weights: TypeAlias = Mapping[str, np.ndarray]

_FUSED = "com.microsoft"
_OPSET, _IR_VERSION = 17, 8
_ATTENTION_HEADS, _EPSILON = 12, 1e-12  # As in every MiniLM.
# Processors without VNNI add pairs of 8-bit products in 16 bits, which overflows unless weights keep to 7 bits.
_WEIGHT_LIMIT, _EMBEDDING_LIMIT = 63, 127


def build_model(encoder: Weights, heads: Weights, most_tokens: int) -> bytes:
    """Return the serialised model, whose outputs are `post` and `targets`.

    `encoder` has the names of transformers' `BertModel`. `heads` holds two perceptrons, `post.*` and `target.*`: the
    first reads the mean of all token states, the second a target's mean beside that.
    """
    graph = _Graph({**encoder, **heads})
    states = graph.embeddings(most_tokens)
    layers = (f"encoder.layer.{depth}" for depth in count())
    for layer in takewhile(lambda layer: f"{layer}.output.dense.weight" in encoder, layers):
        states = graph.layer(states, layer)
    post = graph.add("ReduceMean", states, axes=[1], keepdims=0)
    spans = graph.add("MatMul", "spans", graph.add("Squeeze", states, np.array([0])))
    targets = graph.add("Concat", spans, graph.add("Expand", post, graph.add("Shape", spans)), axis=1)
    graph.add("Identity", graph.perceptron(post, "post"), outputs=["post"])
    graph.add("Identity", graph.perceptron(targets, "target"), outputs=["targets"])

    declare = helper.make_tensor_value_info
    inputs = [declare("tokens", TensorProto.INT32, [1, "length"]), declare("spans", TensorProto.FLOAT, ["m", "length"])]
    outputs = [declare("post", TensorProto.FLOAT, [1, 3]), declare("targets", TensorProto.FLOAT, ["m", 3])]
    return helper.make_model(
        helper.make_graph(graph.nodes, "teacher", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", _OPSET), helper.make_opsetid(_FUSED, 1)],
        ir_version=_IR_VERSION,
        model_version=1,
    ).SerializeToString()


def quantize(rows: np.ndarray, limit: int) -> tuple[np.ndarray, np.ndarray]:
    """Return integers within ±limit, and for each row the scale that restores it.

    >>> [part.tolist() for part in quantize(np.array([[0.5, -2.0]]), 4)]
    [[[1, -4]], [[0.5]]]
    """
    scales = np.abs(rows).max(axis=1, keepdims=True).clip(min=np.finfo(np.float32).eps) / limit
    return np.rint(rows / scales).astype(np.int8), scales


class _Graph:
    """Nodes and constants. Each method adds to them, and returns the name of its result."""

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: str | np.ndarray, outputs: list[str] | None = None, **options: Any) -> str:
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        outputs = outputs or [f"{operator}{len(self.nodes)}"]
        self.nodes.append(helper.make_node(operator, names, outputs, **options))
        return outputs[0]

    def constant(self, value: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(value, f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def parameters(self, *layers: str) -> list[np.ndarray]:
        """Return the weight and the bias of these layers, side by side."""
        return [np.concatenate([self.weights[f"{layer}.{part}"] for layer in layers]) for part in ("weight", "bias")]

    def linear(self, states: str, *layers: str) -> str:
        weight, bias = self.parameters(*layers)
        integers, scales = quantize(weight, _WEIGHT_LIMIT)
        return self.add("DynamicQuantizeMatMul", states, integers.T, scales[:, 0], "", bias, domain=_FUSED)

    def add_and_normalize(self, states: str, residual: str, block: str) -> str:
        total = self.add("Add", states, residual)
        return self.add("LayerNormalization", total, *self.parameters(f"{block}.LayerNorm"), epsilon=_EPSILON)

    def embeddings(self, most_tokens: int) -> str:
        words, positions, segments = (
            self.weights[f"embeddings.{kind}_embeddings.weight"] for kind in ("word", "position", "token_type")
        )
        integers, scales = quantize(words, _EMBEDDING_LIMIT)
        looked_up = self.add("Cast", self.add("Gather", integers, "tokens"), to=TensorProto.FLOAT)
        scaled = self.add("Mul", looked_up, self.add("Gather", scales, "tokens"))
        length = self.add("Shape", "tokens", start=1)
        placed = self.add("Slice", positions[:most_tokens] + segments[0], np.array([0]), length)
        return self.add_and_normalize(scaled, placed, "embeddings")

    def layer(self, states: str, layer: str) -> str:
        parts = [f"{layer}.attention.self.{part}" for part in ("query", "key", "value")]
        self.add("Split", self.linear(states, *parts), outputs=parts, axis=2)
        attended = self.add("MultiHeadAttention", *parts, num_heads=_ATTENTION_HEADS, domain=_FUSED)
        block = f"{layer}.attention.output"
        states = self.add_and_normalize(self.linear(attended, f"{block}.dense"), states, block)
        hidden = self.add("Gelu", self.linear(states, f"{layer}.intermediate.dense"), domain=_FUSED)
        return self.add_and_normalize(self.linear(hidden, f"{layer}.output.dense"), states, f"{layer}.output")

    def perceptron(self, rows: str, head: str) -> str:
        """Apply a head's layers in floating point, with ReLU between them."""
        layers = sorted({name.rpartition(".")[0] for name in self.weights if name.startswith(f"{head}.")})
        for depth, layer in enumerate(layers):
            weight, bias = self.parameters(layer)
            rows = self.add("Add", self.add("MatMul", self.add("Relu", rows) if depth else rows, weight.T), bias)
        return rows
