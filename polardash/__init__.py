"""How polarized is a conversation, between whom, about what, and who drives it?"""

from typing import Any

__all__ = ["Conversation", "PolardashError", "load"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that the command line starts without the scientific stack.
    if name in __all__:
        from importlib import import_module

        return getattr(import_module("polardash.api"), name)
    raise AttributeError(f"module 'polardash' has no attribute {name!r}")
