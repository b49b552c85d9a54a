"""The patch network in PyTorch, and the same as an ONNX file."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from orientation.network import LATIN
from orientation.patches import SIDE
from orientation.training.scripts import SCRIPTS

LAYERS = (
    *((16, 4, 2), (48, 3, 2), (48, 3, 1), (80, 3, 2), (80, 3, 1)),
    *((128, 3, 2), (128, 3, 1), (384, 1, 1)),
)
"""Channels, kernel and stride. A layer that keeps its input's shape adds to it. A first stride of 4
costs less, but misreads typescript."""
FLOOR = 6.0
"""Grey levels added to a patch's deviation, so that bare paper is not stretched into a pattern."""

OUTPUTS = LATIN + len(SCRIPTS)
"""After these come four more logits, for the turn of mirrored writing. They only help it learn."""


class PatchNetwork(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        inputs = [1, *(channels for channels, _, _ in LAYERS)]
        self.layers = nn.ModuleList(
            nn.Sequential(
                nn.Conv2d(before, after, kernel, stride, (kernel - 1) // 2, bias=False),
                nn.BatchNorm2d(after),
            )
            for before, (after, kernel, stride) in zip(inputs, LAYERS, strict=False)
        )
        self.head = nn.Linear(inputs[-1], OUTPUTS + 4)

    def forward(self, patches: Tensor) -> Tensor:
        """(n, 1, 96, 96) grey levels from 0 to 255, to logits."""
        x = patches - patches.mean((2, 3), True)
        x = x / (x.square().mean((2, 3), True).sqrt() + FLOOR)
        x = x.to(memory_format=torch.channels_last)
        for layer in self.layers:
            y = layer(x)
            x = (y + x if y.shape == x.shape else y).relu()
        return self.head(x.mean((2, 3)))


def export(network: PatchNetwork, path: Path) -> None:
    """Weights are stored at half precision, and widened once when the file is loaded."""
    nodes: list[onnx.NodeProto] = []
    constants: list[onnx.TensorProto] = []

    def node(operator: str, *inputs: str, **attributes: Any) -> str:
        nodes.append(onnx.helper.make_node(operator, inputs, [f"n{len(nodes)}"], **attributes))
        return str(nodes[-1].output[0])

    def constant(value: Tensor) -> str:
        halves = value.detach().cpu().numpy().astype(np.float16)
        constants.append(onnx.numpy_helper.from_array(halves, f"c{len(constants)}"))
        return node("Cast", constants[-1].name, to=onnx.TensorProto.FLOAT)

    x = node("Sub", "patches", node("GlobalAveragePool", "patches"))
    deviation = node("Sqrt", node("GlobalAveragePool", node("Mul", x, x)))
    x = node("Div", x, node("Add", deviation, constant(torch.tensor(FLOOR))))
    for layer in network.eval().layers:
        fused = nn.utils.fuse_conv_bn_eval(*layer)
        weights = constant(fused.weight), constant(fused.bias)
        y = node("Conv", x, *weights, strides=fused.stride, pads=fused.padding * 2)
        x = node("Relu", node("Add", y, x) if fused.in_channels == fused.out_channels else y)
    x = node("Flatten", node("GlobalAveragePool", x))
    parts = []
    for rows, activation in (
        (slice(4), "Softmax"),
        (slice(4, LATIN), "Sigmoid"),
        (slice(LATIN, OUTPUTS), "Softmax"),
    ):
        weights = constant(network.head.weight[rows].T), constant(network.head.bias[rows])
        parts.append(node(activation, node("Gemm", x, *weights)))
    answers = node("Concat", *parts, axis=1)

    def port(name: str, *shape: int) -> list[onnx.ValueInfoProto]:
        return [onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, ["n", *shape])]

    ports = port("patches", 1, SIDE, SIDE), port(answers, OUTPUTS)
    graph = onnx.helper.make_graph(nodes, "patch network", *ports, constants)
    opsets = [onnx.helper.make_opsetid("", 17)]
    onnx.save(onnx.helper.make_model(graph, opset_imports=opsets, ir_version=8), path)
