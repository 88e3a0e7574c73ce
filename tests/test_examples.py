"""The examples in the docstrings run, and give what they say."""

import doctest
from importlib import import_module

import pytest

from tests.support import ROOT

WITH_EXAMPLES = sorted(
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in (ROOT / "polardash").rglob("*.py")
    if ">>> " in path.read_text("utf-8")
)


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_the_example(module):
    outcome = doctest.testmod(import_module(module))
    assert outcome.attempted and not outcome.failed
