"""The fastest floating-point type that a device computes natively."""

import torch


def fastest_dtype(device_type: str) -> torch.dtype:
    if device_type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.bfloat16 if native else torch.float16
    # Without these instructions a CPU emulates bf16, several times slower than fp32.
    if device_type == "cpu" and torch.cpu._is_avx512_bf16_supported():
        return torch.bfloat16
    return torch.float32
