"""Runs a model on this machine's processor."""

from pathlib import Path
from typing import Any


def session(model: Path | bytes) -> Any:
    """An ONNX Runtime session, from a file or its content."""
    import onnxruntime
    from joblib import cpu_count

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # By itself it takes every core of the host, even in a container that may use two.
    options.intra_op_num_threads = cpu_count(only_physical_cores=True)
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
