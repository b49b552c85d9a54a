"""The first layers of MobileNetV4 (Qin et al., 2024), with Ross Wightman's ImageNet weights.

A few hundred real frames cannot teach a network what wood, leather and shadows look like.
"""

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn

from orientation.geometry.regions import OPPONENTS
from orientation.training.architecture import Layer
from orientation.training.export import Graph

SOURCE = "timm/mobilenetv4_conv_small.e2400_r224_in1k"
BLOCKS = 2, 2, 6, 3
"""How many are taken from each stage. The stages end at 1/4, 1/8, 1/16 and 1/32 of the frame."""
WIDTHS = 32, 64, 96, 128
_DEVIATIONS = 255 * torch.tensor([0.229, 0.224, 0.225])
"""Of red, green and blue in ImageNet."""
_PARTS = {"dw_start": False, "pw_exp": True, "dw_mid": True, "pw_proj": False}
"""Those that an inverted bottleneck may have, and whether each is rectified."""


class Block(nn.Sequential):
    """It adds its input if it is a bottleneck that keeps the shape."""

    def __init__(self, *layers: Layer) -> None:
        super().__init__(*layers)
        self.adds = len(layers) > 1 and all(layer.conv.stride == (1, 1) for layer in layers)

    def forward(self, x: Tensor) -> Tensor:
        return super().forward(x) + x if self.adds else super().forward(x)

    def drawn(self, graph: Graph, x: str) -> str:
        y = x
        for layer in self:
            y = graph.layer(layer, y)
        return graph.node("Add", y, x) if self.adds else y


def stages() -> nn.ModuleList:
    weights = load_file(hf_hub_download(SOURCE, "model.safetensors"))
    weights["conv_stem.weight"] = _for_our_planes(weights["conv_stem.weight"])
    found = [
        [_block(weights, f"blocks.{stage}.{at}", 1 if at else 2) for at in range(count)]
        for stage, count in enumerate(BLOCKS)
    ]
    found[0].insert(0, Block(_layer(weights, "conv_stem", "bn1", 2)))
    return nn.ModuleList(nn.Sequential(*blocks) for blocks in found)


def _for_our_planes(kernel: Tensor) -> Tensor:
    """It took red, green and blue. The relief starts with a small say, which lifts faint edges."""
    to_rgb = torch.linalg.inv(torch.tensor(OPPONENTS[:, :3], dtype=torch.float32))
    colours = torch.einsum("ocyx,cp->opyx", kernel, to_rgb / _DEVIATIONS[:, None] * 64)
    return torch.cat([colours, 0.2 * colours], dim=1)


def _block(weights: dict[str, Tensor], name: str, stride: int) -> Block:
    if f"{name}.conv.weight" in weights:
        return Block(_layer(weights, f"{name}.conv", f"{name}.bn1", stride))
    parts = [(f"{name}.{part}", stride if part == "dw_mid" else 1, part) for part in _PARTS]
    return Block(
        *(
            _layer(weights, f"{path}.conv", f"{path}.bn", step, _PARTS[part])
            for path, step, part in parts
            if f"{path}.conv.weight" in weights
        )
    )


def _layer(
    weights: dict[str, Tensor], conv: str, norm: str, stride: int, rectifies: bool = True
) -> Layer:
    after, before, side, _ = (kernel := weights[f"{conv}.weight"]).shape
    groups = after if before == 1 else 1
    layer = Layer(before * groups, after, side, stride, groups, rectifies)
    layer.adds = False
    layer.conv.load_state_dict({"weight": kernel})
    layer.norm.load_state_dict({key: weights[f"{norm}.{key}"] for key in layer.norm.state_dict()})
    return layer
