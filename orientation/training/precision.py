"""Which numbers a network computes with while it learns."""

import torch


def quickest_precision(device: str) -> torch.autocast:
    """A CPU with no bfloat16 instructions takes eight times as long over it as over float32."""
    is_native = device != "cpu" or bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast(device, torch.bfloat16, enabled=is_native, cache_enabled=False)
