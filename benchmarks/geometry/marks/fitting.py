"""The network in PyTorch, its training, and its export."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
import torch
from numpy.random import Generator
from torch import nn

from benchmarks.geometry.marks.examples import example

LAYERS = (16, 4, 2), (32, 3, 2), (32, 3, 1), (48, 3, 2), (48, 3, 1), (48, 3, 1)
"""Channels, kernel and stride. One answer draws on 56 pixels each way."""
BATCH, MARKED = 64, 0.4


def network() -> nn.Sequential:
    layers, before = [], 2
    for after, kernel, stride in LAYERS:
        layers += [nn.Conv2d(before, after, kernel, stride, 1, bias=False), nn.BatchNorm2d(after)]
        layers.append(nn.ReLU())
        before = after
    return nn.Sequential(*layers, nn.Conv2d(before, 1, 1)).to(memory_format=torch.channels_last)


def fit(model: nn.Module, patches: dict, steps: int, rng: Generator) -> Iterator[float]:
    """Yields each step's loss. Paper that was last taken for a mark is shown more often."""
    grounds, bare = np.concatenate([patches["bare"], patches["unlabelled"]]), len(patches["bare"])
    hardness = np.full(len(grounds), 0.3)
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, steps, pct_start=0.1)
    for _ in range(steps):
        shares = np.cumsum(hardness + 0.02)
        drawn = np.searchsorted(shares, rng.uniform(0, shares[-1], 2 * BATCH))
        batch = []
        for at, marked in zip(drawn, rng.random(len(drawn)) < MARKED, strict=True):
            if len(batch) < BATCH and (x := example(grounds[at], patches, marked, rng)) is not None:
                batch.append((x, at, marked))
        planes, places, marks = map(np.array, zip(*batch, strict=True))
        with torch.autocast("cpu", torch.bfloat16):
            cells = model(torch.from_numpy(planes).to(memory_format=torch.channels_last))
        odds = (2 * cells.float()).logsumexp((1, 2, 3)) / 2
        is_marked, is_doubtful = torch.from_numpy(marks), torch.from_numpy(places >= bare)
        right = torch.sigmoid(torch.where(is_marked, odds, -odds))
        # A margin may hold a real mark, so its loss is bounded and it can be outvoted.
        slack = torch.where(is_marked, 1e-4, torch.where(is_doubtful, 0.1, 0.01))
        loss = -torch.log(right + slack).mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        wrong = 1 - right.detach().numpy()
        wrong = np.where(places >= bare, np.minimum(wrong, 2 * (1 - wrong)), wrong)
        hardness[places[~marks]] = (hardness[places] + 3 * wrong)[~marks] / 4
        yield loss.item()


def export(model: nn.Sequential, path: Path) -> None:
    layers = list(model.eval())
    fused = [
        nn.utils.fuse_conv_bn_eval(*layers[at : at + 2]) for at in range(0, len(layers) - 1, 3)
    ]
    nodes, constants, last = [], [], "planes"
    for at, layer in enumerate([*fused, layers[-1]]):
        if at:
            nodes.append(onnx.helper.make_node("Relu", [last], [last := f"relu{at}"]))
        for name, value in layer.named_parameters():
            constants.append(onnx.numpy_helper.from_array(value.detach().numpy(), f"{name}{at}"))
        inputs, last = [last, f"weight{at}", f"bias{at}"], f"conv{at}"
        shape = {"strides": layer.stride, "pads": layer.padding * 2}
        nodes.append(onnx.helper.make_node("Conv", inputs, [last], **shape))
    ports = (
        [onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [None, n, None, None])]
        for name, n in (("planes", 2), (last, 1))
    )
    graph = onnx.helper.make_graph(nodes, "mark network", *ports, constants)
    opsets = [onnx.helper.make_opsetid("", 17)]
    onnx.save(onnx.helper.make_model(graph, opset_imports=opsets, ir_version=8), path)
