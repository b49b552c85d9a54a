"""Takes up a network from its ONNX file, so that training can go on from there."""

from pathlib import Path

import numpy as np
import onnx
import torch

from orientation.network import PICTURE, WRITING
from orientation.training.architecture import LAYERS, OUTPUTS, PatchNetwork

KERNEL_SIZE = 0.15
"""The root mean square of each restored kernel. One rate then moves them all by the same share."""


def restore(path: Path) -> PatchNetwork:
    """From a file of floats, as training leaves in its work folder. Its norms stay as they are."""
    graph = onnx.load(path).graph
    stored = {t.name: onnx.numpy_helper.to_array(t).astype(np.float32) for t in graph.initializer}
    stored |= {n.output[0]: stored[n.input[0]] for n in graph.node if n.input[0] in stored}
    convolutions, products = (
        [[torch.from_numpy(stored[i]) for i in n.input[1:]] for n in graph.node if n.op_type == op]
        for op in ("Conv", "Gemm")
    )
    if len(convolutions) != len(LAYERS):
        raise ValueError(f"{path} is not a patch network with weights in floating point")
    network = PatchNetwork()
    network.eval()
    weights, biases = (torch.cat(parts, -1) for parts in zip(*products, strict=True))
    # The first release's network has no answer for pictures, so that begins as "not writing".
    rows = [row for row in range(OUTPUTS) if row != PICTURE or len(biases) == OUTPUTS]
    with torch.no_grad():
        for layer, (kernel, bias) in zip(network.layers, convolutions, strict=True):
            gain = kernel.square().mean((1, 2, 3)).sqrt().clamp(min=1e-8) / KERNEL_SIZE
            layer.conv.weight.copy_(kernel / gain[:, None, None, None])
            layer.norm.running_var.copy_(gain**-2 - layer.norm.eps)
            layer.norm.bias.copy_(bias)
        network.head.weight[PICTURE], network.head.bias[PICTURE] = -weights.T[WRITING] / 2, -1
        network.head.weight[rows], network.head.bias[rows] = weights.T, biases
        network.head.weight[OUTPUTS:], network.head.bias[OUTPUTS:] = weights.T[:4], biases[:4]
    return network
