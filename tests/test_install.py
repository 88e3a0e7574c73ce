"""What a default install lacks says how to get it."""

import subprocess
import sys
import tomllib
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from scipy.special import expit

import polardash
from polardash import project
from polardash.errors import PolardashError
from polardash.importing.files import import_files
from polardash.importing.settings import change_settings
from polardash.methods.community_detection import detect
from polardash.methods.logistic import fit_logistic
from polardash.store.workspace import Workspace
from tests.support import ROOT, graph_of, two_camps

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


@pytest.mark.parametrize(
    ("extra", "module", "panel", "options"),
    [
        ("infomap", "infomap", "communities", {"method": "infomap"}),
        ("metis", "pymetis", "against_chance", {"split": "metis"}),
    ],
)
def test_a_missing_extra_is_named_and_works_once_it_is_there(extra, module, panel, options):
    assert PROJECT["optional-dependencies"][extra][0].startswith(module)
    assert module not in (ROOT / "requirements.txt").read_text()
    import_files(Workspace(), "town", [two_camps()])
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, module, None)
        with pytest.raises(PolardashError, match=rf'pip install "\.\[{extra}\]"'):
            polardash.load("town").table(panel, **options)
    assert len(polardash.load("town").table(panel, **options))


def test_a_method_that_cannot_run_is_not_saved(monkeypatch):
    entry = import_files(Workspace(), "town", [two_camps()])
    monkeypatch.setitem(sys.modules, "infomap", None)
    with pytest.raises(PolardashError, match="InfoMap is not installed"):
        change_settings(Workspace(), entry, replace(entry.settings, method="infomap"))
    assert Workspace().entry("town") == entry


@pytest.mark.parametrize("resolution", [1.0, 3.0])
def test_louvain_is_as_good_without_scikit_network(monkeypatch, resolution):
    planted = nx.planted_partition_graph(6, 40, 0.15, 0.01, seed=0, directed=True)
    graph = graph_of(*planted.edges)
    usual = detect(graph, "louvain", resolution, 0)
    monkeypatch.setitem(sys.modules, "sknetwork", None)
    found, again = (detect(graph, "louvain", resolution, 0) for _ in range(2))
    assert found.modularity == pytest.approx(usual.modularity, abs=0.01)
    assert (found.label == again.label).all()


def test_a_checkout_knows_itself_without_being_installed(monkeypatch):
    monkeypatch.setattr(project, "metadata", None)
    assert project.own_version() == PROJECT["version"]
    assert {*PROJECT["dependencies"], "pymetis>=2025.2"} <= set(project.requirements())


def test_the_penalty_of_logistic_regression():
    """At the optimum, the penalty's pull on each weight equals that of the errors."""
    random = np.random.default_rng(0)
    features, labels = random.normal(size=(60, 3)), random.integers(2, size=60)
    model = fit_logistic(features, labels, penalty=5, tol=1e-8)
    errors = labels - expit(model.decision_function(features))
    assert errors @ features == pytest.approx(5 * model.coef_[0], abs=1e-4)


def test_make_passes_over_a_python_that_is_not_supported(tmp_path):
    for minor in (10, 13, 15):
        (python := tmp_path / f"python{minor}").write_text(
            f"#!{sys.executable}\nimport os, sys\nsys.version_info = (3, {minor}, 0)\n"
            "exec(sys.argv[2]) if sys.argv[1] == '-c' else os.mkdir('.venv')"
        )
        python.chmod(0o755)

    def make(candidates):
        command = ["sh", ROOT / ".ci" / "make-venv", *candidates.split()]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    refused = make("./python15 ./python10 ./missing")
    assert refused.returncode and "needs Python 3.11 to 3.14" in refused.stderr
    assert "Making .venv with ./python13" in make("./python15 ./python13").stdout
