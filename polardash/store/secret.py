"""The key from which a workspace's pseudonyms are made."""

import secrets
from pathlib import Path

from filelock import FileLock

from polardash.store.atomic import replacing


def pseudonym_key(root: Path) -> bytes:
    """Made on first use. With it, anyone can test which handle a pseudonym stands for."""
    path = root / "pseudonym.key"
    with FileLock(root / "pseudonym.lock"):
        if not path.exists():
            with replacing(path) as file:
                Path(file.name).chmod(0o600)
                file.write(secrets.token_bytes(32))
    return path.read_bytes()
