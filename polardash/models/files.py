"""A model's files: from the user's folder, or else from Hugging Face at a pinned revision.

Failures are InputErrors. An Unavailable would be stored, and outlast its cause.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from polardash.errors import InputError
from polardash.extras import require_extra

FOLDER_VARIABLE = "POLARDASH_MODELS"
_PACKAGES = ("huggingface_hub", "onnx", "onnxruntime", "safetensors", "tokenizers")


@dataclass(frozen=True)
class Model:
    repository: str
    revision: str
    files: tuple[str, ...]


def require_models() -> None:
    require_extra("models", "Support for pretrained models", *_PACKAGES)


@contextmanager
def opened(model: Model) -> Iterator[list[Path]]:
    """The paths of the model's files. A failure to read them in the block is put in plain words."""
    require_models()
    folder = os.environ.get(FOLDER_VARIABLE)
    paths = _in_folder(model, Path(folder)) if folder else _downloaded(model)
    try:
        yield paths
    except MemoryError:
        raise
    except Exception as error:  # The libraries that read these files share no class of error.
        # The hub's cache keeps a file at MODEL/snapshots/REVISION/, and its content in MODEL/blobs.
        home = paths[0].parent if folder else paths[0].parents[2]
        raise InputError(
            f"The files of the model {model.repository} are damaged. "
            f"Delete {home} and fetch them again."
        ) from error


def _in_folder(model: Model, folder: Path) -> list[Path]:
    home = folder / model.repository
    for name in model.files:
        if not (home / name).is_file():
            raise InputError(
                f"{home / name} is missing.\nFetch it with: hf download {model.repository} "
                f"{' '.join(model.files)} --revision {model.revision} --local-dir {home}"
            )
    return [home / name for name in model.files]


def _downloaded(model: Model) -> list[Path]:
    from huggingface_hub import hf_hub_download

    try:
        return [
            Path(hf_hub_download(model.repository, name, revision=model.revision))
            for name in model.files
        ]
    except Exception as error:  # A cut connection raises the error of the hub's own HTTP client.
        raise InputError(
            f"The model {model.repository} could not be downloaded from Hugging Face: "
            f"{_cause(error)}. Try again, or set {FOLDER_VARIABLE} to a folder that holds it."
        ) from error


def _cause(error: BaseException) -> str:
    link: BaseException | None = error
    while link:
        if (response := getattr(link, "response", None)) is not None:
            return f"the server refused (status {response.status_code})"
        if isinstance(link, OSError) and link.errno and not isinstance(link, ConnectionError):
            return str(link.strerror).lower()
        link = link.__cause__
    return "the connection failed or was cut"
