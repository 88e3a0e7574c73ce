"""A BERT classifier or sentence encoder as an ONNX graph, from its published weights.

Devlin et al., arXiv 1810.04805. The graph reads one text, so it needs no padding and a text's
score never depends on its neighbours. Dense layers are rounded to whole numbers, for speed.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

# Numbers are rounded in blocks, each with a step of its own, so a large one spoils few others.
_BLOCK = 64
_EIGHT_BITS = {"domain": "com.microsoft", "bits": 8, "accuracy_level": 4}


def classifier(weights: Mapping[str, np.ndarray], config: Mapping[str, Any]) -> bytes:
    """Takes `tokens`, a text's ids in the vocabulary. Gives `logits`, one per class."""
    graph = _Graph(weights, config)
    first = graph.add("Gather", graph.states("tokens"), np.array([0]))
    pooled = graph.add("Tanh", graph.dense(first, "bert.pooler.dense"))
    head = weights["classifier.weight"], weights["classifier.bias"]
    return graph.finished(graph.add("Gemm", pooled, *head, transB=1))


def encoder(weights: Mapping[str, np.ndarray], config: Mapping[str, Any]) -> bytes:
    """Takes `tokens`, as rows of the word embeddings in `weights`. Gives their mean last state."""
    graph = _Graph({f"bert.{name}": weight for name, weight in weights.items()}, config)
    return graph.finished(graph.add("ReduceMean", graph.states("tokens"), np.array([0])))


class _Graph:
    """Each method adds nodes, and returns the name of their output."""

    def __init__(self, weights: Mapping[str, np.ndarray], config: Mapping[str, Any]) -> None:
        self.weights, self.config = weights, config
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def add(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        from onnx import helper, numpy_helper

        names = []
        for value in inputs:
            if isinstance(value, str):
                names.append(value)
            else:
                names.append(f"constant{len(self.constants)}")
                self.constants.append(numpy_helper.from_array(value, names[-1]))
        output = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def states(self, tokens: str) -> str:
        states = self.embedded(tokens)
        for number in range(self.config["num_hidden_layers"]):
            states = self.layer(states, f"bert.encoder.layer.{number}")
        return states

    def embedded(self, tokens: str) -> str:
        word, position, segment = (
            self.weights[f"bert.embeddings.{name}_embeddings.weight"]
            for name in ("word", "position", "token_type")
        )
        places = self.add("Slice", position + segment[0], np.array([0]), self.add("Shape", tokens))
        return self.normalised_sum(self.add("Gather", word, tokens), places, "bert.embeddings")

    def layer(self, states: str, name: str) -> str:
        attended = self.attention(states, f"{name}.attention.self")
        mixed = self.dense(attended, f"{name}.attention.output.dense")
        states = self.normalised_sum(states, mixed, f"{name}.attention.output")
        wide = self.add("Gelu", self.dense(states, f"{name}.intermediate.dense"))
        narrow = self.dense(wide, f"{name}.output.dense")
        return self.normalised_sum(states, narrow, f"{name}.output")

    def attention(self, states: str, name: str) -> str:
        heads = self.config["num_attention_heads"]

        def by_head(part: str, order: list[int]) -> str:
            split = self.add("Reshape", self.dense(states, part), np.array([0, heads, -1]))
            return self.add("Transpose", split, perm=order)

        query, key = by_head(f"{name}.query", [1, 0, 2]), by_head(f"{name}.key", [1, 2, 0])
        scale = np.array((self.config["hidden_size"] / heads) ** -0.5, np.float32)
        shares = self.add("Softmax", self.add("Mul", self.add("MatMul", query, key), scale))
        attended = self.add("MatMul", shares, by_head(f"{name}.value", [1, 0, 2]))
        by_token = self.add("Transpose", attended, perm=[1, 0, 2])
        return self.add("Reshape", by_token, np.array([0, -1]))

    def dense(self, states: str, name: str) -> str:
        weight = self.weights[f"{name}.weight"]
        blocks = weight.reshape(len(weight), -1, _BLOCK)
        step = np.abs(blocks).max(axis=2).clip(1e-12) / 127
        rounded = (np.round(blocks / step[..., None]) + 128).astype(np.uint8)
        shape = {"N": weight.shape[0], "K": weight.shape[1], "block_size": _BLOCK}
        product = self.add("MatMulNBits", states, rounded, step, **shape, **_EIGHT_BITS)
        return self.add("Add", product, self.weights[f"{name}.bias"])

    def normalised_sum(self, first: str, second: str, name: str) -> str:
        scale, shift = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        total, epsilon = self.add("Add", first, second), self.config["layer_norm_eps"]
        return self.add("LayerNormalization", total, scale, shift, epsilon=epsilon)

    def finished(self, logits: str) -> bytes:
        from onnx import TensorProto, helper

        graph = helper.make_graph(
            [*self.nodes, helper.make_node("Identity", [logits], ["logits"])],
            "bert",
            [helper.make_tensor_value_info("tokens", TensorProto.INT64, ["length"])],
            [helper.make_tensor_value_info("logits", TensorProto.FLOAT, [1, "classes"])],
            self.constants,
        )
        operators = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=operators, ir_version=9).SerializeToString()
