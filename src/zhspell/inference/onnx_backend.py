"""An export as a back end for scanning. Imports neither torch nor transformers."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from zhspell.errors import require_extra
from zhspell.networks.folder import reading

INPUTS = ("ids", "mask", "positions")
OUTPUTS = ("scores", "candidates")


def open_session(file: Path, simplified_copy: Path | None = None) -> Any:
    """With `simplified_copy`, also write the graph there with its constants folded."""
    require_extra("export", "onnxruntime")
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4  # its errors are raised as well
    options.enable_mem_pattern = False  # a plan for each shape, and nearly every batch has its own
    options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS") or 0)
    if simplified_copy:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = str(simplified_copy)
    return onnxruntime.InferenceSession(file, options, ["CPUExecutionProvider"])


class OnnxBackend:
    def __init__(self, file: Path) -> None:
        with reading(file):
            self._session = open_session(file)

    def __call__(self, *inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        scores, candidates = self._session.run(OUTPUTS, dict(zip(INPUTS, inputs, strict=True)))
        return scores, candidates
