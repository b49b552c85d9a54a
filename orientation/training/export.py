"""Writes networks as ONNX files: in floats to train on from, in integers to ship.

An integer network gives the same answers on every processor. Its sums are of whole numbers, and
its weights have seven bits, since a processor without VNNI adds pairs of products in sixteen.
"""

from base64 import b64encode
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from orientation.network import FINDER, LATIN, WRITING
from orientation.patches import SIDE
from orientation.training.architecture import FLOOR, OUTPUTS, Layer, PatchNetwork, standardised
from orientation.training.fit_finder import RELIEF_STEP, centred

WEIGHT_LIMIT = 63
INPUT_STEP = 1 / 20
"""Deviations to one level of the standardised patch."""
CLIPPED = 1e-5
"""The share of a layer's outputs that may exceed its eight bits."""

_FLOAT = onnx.TensorProto.FLOAT
_Shape = tuple[int | str, ...]


class Graph:
    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"n{len(self._nodes)}"
        self._nodes.append(onnx.helper.make_node(operator, inputs, [name], **attributes))
        return name

    def constant(self, value: Any, kind: type[np.generic] = np.float32) -> str:
        array = np.asarray(value.detach().cpu() if torch.is_tensor(value) else value).astype(kind)
        self._constants.append(onnx.numpy_helper.from_array(array, f"c{len(self._constants)}"))
        return str(self._constants[-1].name)

    def layer(self, layer: Layer, x: str) -> str:
        """In floats."""
        conv = layer.conv
        geometry = {"strides": conv.stride, "pads": conv.padding * 2, "group": conv.groups}
        y = self.node("Conv", x, *map(self.constant, layer.fused()), **geometry)
        y = self.node("Add", y, x) if layer.adds else y
        return self.node("Relu", y) if layer.relu else y

    def model(self, kind: int, takes: _Shape, gives: _Shape) -> onnx.ModelProto:
        """The graph takes "patches" of an ONNX `kind`, and gives its last node's floats."""
        ports = (
            [onnx.helper.make_tensor_value_info("patches", kind, takes)],
            [onnx.helper.make_tensor_value_info(self._nodes[-1].output[0], _FLOAT, gives)],
        )
        graph = onnx.helper.make_graph(self._nodes, "network", *ports, self._constants)
        opsets = [onnx.helper.make_opsetid("", 17)]
        return onnx.helper.make_model(graph, opset_imports=opsets, ir_version=8)


def export_floats(network: PatchNetwork, path: Path) -> None:
    graph = Graph()
    x = _standardise(graph)
    for layer in network.layers:
        x = graph.layer(layer, x)
    _answer(graph, network, x, torch.tensor(1.0), path)


def export_integers(network: PatchNetwork, patches: Tensor, path: Path) -> None:
    """`patches` are some hundreds like those it trained on, which show each layer's range."""
    graph = Graph()
    step, middle = graph.constant(INPUT_STEP), graph.constant(128, np.uint8)
    x = graph.node("QuantizeLinear", _standardise(graph), step, middle)
    x, steps = _in_integers(graph, network.eval().layers, x, standardised(patches), INPUT_STEP)
    _answer(graph, network, x, steps, path)


def add_finder(finder: nn.Sequential, reliefs: Tensor, path: Path) -> None:
    """Pack a finder into the file of the network that taught it, so that the two never part."""
    graph = Graph()
    x, steps = _in_integers(graph, finder, "patches", centred(reliefs), RELIEF_STEP)
    graph.node("Mul", x, graph.constant(steps[:, None, None]))
    own = graph.model(onnx.TensorProto.UINT8, (1, 1, "height", "width"), (1, 2, "rows", "columns"))
    network = onnx.load(path)
    onnx.helper.set_model_props(network, {FINDER: b64encode(own.SerializeToString()).decode()})
    onnx.save(network, path)


def _in_integers(
    graph: Graph, layers: nn.Sequential, x: str, seen: Tensor, step: float
) -> tuple[str, Tensor]:
    """The layers' last output, and what one level of each of its channels stands for.

    `x` holds levels of `step` about 128, and `seen` is a sample of what they stand for.
    """
    one, zero = graph.constant(1), graph.constant(0, np.uint8)
    origin, steps = graph.constant(128, np.uint8), torch.tensor([step])
    for layer in layers:
        conv = layer.conv
        with torch.no_grad():
            kernel, bias = layer.fused()
            levels, seen = seen / steps[:, None, None], layer(seen)
        if layer.adds:  # As part of the kernel, the sum is exact too.
            kernel[:, :, 1, 1] += torch.eye(len(kernel))
        exact = (kernel * steps[:, None, None]).flatten(1)
        unit = exact.abs().amax(1).clamp(min=1e-9) / WEIGHT_LIMIT
        exact /= unit[:, None]
        windows = nn.functional.unfold(levels, conv.kernel_size, 1, conv.padding, conv.stride)
        windows = windows.transpose(1, 2).flatten(0, 1)[:: windows.shape[-1] // 150 * 2 + 1]
        whole = _rounded(exact, windows)
        offset = bias / unit + (exact - whole) @ windows.mean(0)
        steps = _steps(seen)
        x = graph.node(
            "QLinearConv",
            *(x, one, origin, graph.constant(whole.view(kernel.shape), np.int8)),
            *(graph.constant(unit / steps), graph.constant(0 * unit, np.int8), one, zero),
            graph.constant(offset.round().clamp(-1e9, 1e9), np.int32),
            strides=conv.stride,
            pads=conv.padding * 2,
        )
        origin = zero
    return graph.node("Cast", x, to=_FLOAT), steps


def _rounded(weights: Tensor, inputs: Tensor) -> Tensor:
    """Rounds one column at a time, and makes up for it in those left (GPTQ, Frantar et al.)."""
    spread = torch.cov(inputs.T).double()
    spread += (0.01 * spread.diag().mean() + 1e-6) * torch.eye(len(spread))
    remedy = torch.linalg.cholesky(torch.linalg.inv(spread), upper=True).float()
    weights = weights.clone()
    for column in range(weights.shape[1]):
        error = weights[:, column] - weights[:, column].round().clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT)
        weights[:, column:] -= error[:, None] * remedy[column, column:] / remedy[column, column]
    return weights.round()


def _steps(outputs: Tensor) -> Tensor:
    """What one level of each channel stands for."""
    values = outputs.transpose(0, 1).flatten(1)
    peaks = values.topk(int(CLIPPED * values.shape[1]) + 1).values[:, -1]
    return peaks.clamp(min=float(peaks.max()) / 8 + 1e-6) / 255


def _standardise(graph: Graph) -> str:
    """In doubles, which hold these sums exactly in whatever order they are taken."""
    wide = graph.node("Cast", "patches", to=onnx.TensorProto.DOUBLE)
    axes, count = graph.constant([2, 3], np.int64), graph.constant(SIDE * SIDE, np.float64)
    mean = graph.node("Div", graph.node("ReduceSum", wide, axes), count)
    square = graph.node("Div", graph.node("ReduceSumSquare", wide, axes=[2, 3]), count)
    deviation = graph.node("Sqrt", graph.node("Sub", square, graph.node("Mul", mean, mean)))
    mean, deviation = (graph.node("Cast", n, to=_FLOAT) for n in (mean, deviation))
    spread = graph.node("Add", deviation, graph.constant(FLOOR))
    return graph.node("Div", graph.node("Sub", "patches", mean), spread)


def _answer(graph: Graph, network: PatchNetwork, x: str, steps: Tensor, path: Path) -> None:
    x = graph.node("Flatten", graph.node("GlobalAveragePool", x))
    parts = []
    for rows, activation in (
        (slice(WRITING), "Softmax"),
        (slice(WRITING, LATIN), "Sigmoid"),
        (slice(LATIN, OUTPUTS), "Softmax"),
    ):
        weights = (network.head.weight[rows] * steps).T, network.head.bias[rows]
        parts.append(graph.node(activation, graph.node("Gemm", x, *map(graph.constant, weights))))
    graph.node("Concat", *parts, axis=1)
    onnx.save(graph.model(_FLOAT, ("n", 1, SIDE, SIDE), ("n", OUTPUTS)), path)
