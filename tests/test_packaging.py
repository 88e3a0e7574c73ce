"""The wheel, installed on its own outside the checkout. Run with --packaging."""

import subprocess
import sys
from urllib.request import urlopen

import pytest

from tests.browser.driver import serving
from tests.support import ROOT


def test_the_wheel_serves_the_demo(request, tmp_path, home):
    if not request.config.getoption("--packaging"):
        pytest.skip("needs --packaging")
    subprocess.run([sys.executable, "-m", "build", "--outdir", tmp_path, ROOT], check=True)
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
    wheel, scripts = next(tmp_path.glob("*.whl")), tmp_path / "env" / "bin"
    pins = ["--constraint", ROOT / "requirements.txt"]
    subprocess.run([scripts / "pip", "install", "--quiet", *pins, wheel], check=True)
    with serving(home, [scripts / "polardash"]) as address:
        assert b"--paper" in urlopen(f"{address}assets/theme.css").read()
        assert urlopen(f"{address}assets/fonts/inter.woff2").read(4) == b"wOF2"
        assert b"word,Left,Right" in urlopen(f"{address}download/word_clouds.csv").read()
