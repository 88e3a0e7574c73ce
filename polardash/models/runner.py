"""Runs a model on this machine's processor."""

from pathlib import Path
from typing import Any


def cores() -> int:
    """ONNX Runtime by itself takes every core of the host, even in a container that may use two."""
    from joblib import cpu_count

    return cpu_count(only_physical_cores=True)


def session(model: Path | bytes, threads: int | None = None) -> Any:
    """An ONNX Runtime session, from a file or its content."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads or cores()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
