"""The commands, run as users run them."""

import io
import json
import subprocess
import sys

import pandas as pd

from polardash import catalog as exports
from polardash.catalog import PANELS
from polardash.cli.commands import polardash as commands
from tests.support import EXAMPLES, ROOT


def test_import_analyze_export_remove(command, tmp_path):
    tables = [f"--{name}={EXAMPLES / name}.csv" for name in ("accounts", "follows", "domains")]
    receipt = json.loads(
        command("import", "town", EXAMPLES / "posts.csv", *tables, "--json").stdout
    )
    assert (receipt["posts"], receipt["follows"], receipt["skipped"]) == (13, 8, {})
    assert (
        "6 accounts, 7 ties and 2 communities" in command("analyze", "town", "--left", "ana").stdout
    )
    summary = json.loads(command("export", "town", "summary").stdout)
    assert (summary["nodes"], summary["sides"]) == (6, ["Left", "Right"])
    accounts = pd.read_csv(
        io.StringIO(command("export", "town", "accounts", "--filter", "side=left").stdout)
    )
    assert accounts.account.tolist() == ["ana", "ben", "cleo"]
    command("export", "town", "edges", "-o", tmp_path / "edges.xlsx")
    assert len(pd.read_excel(tmp_path / "edges.xlsx", engine="calamine")) == 7
    assert command("list").stdout.split()[:3] == ["town", "13", "posts"]
    command("remove", "town")
    assert "no data set named “town”" in command("export", "town", "summary", fails=True).stderr


def test_bad_input_gets_one_message_and_changes_nothing(command, write, home):
    follows = write("who,whom\na,b\n", "follows.csv")
    message = command(
        "import", "town", EXAMPLES / "posts.csv", "--follows", follows, fails=True
    ).stderr
    assert message.splitlines()[-2].startswith("Error: follows.csv needs a header row")
    assert not home.exists()


def test_help_does_not_load_the_scientific_stack():
    command = [sys.executable, "-X", "importtime", ROOT / "app.py", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "analyze" in done.stdout and "numpy" not in done.stderr


def test_every_command_option_table_and_panel_is_documented():
    manual = "".join(path.read_text() for path in (ROOT / "docs").rglob("*.md"))
    for name, command in commands.commands.items():
        assert f"polardash {name}" in manual
        for option in (option for part in command.params for option in part.opts):
            assert not option.startswith("--") or option in manual
    assert [n for n in (*exports.RECORDS, *exports.TABLES, *PANELS) if f"`{n}`" not in manual] == []


def test_columns_can_be_corrected_and_files_added(command, write):
    table = write("wer,worte,wen\nann,hello,bob\n", "table.csv")
    assert "--column author=NAME" in command("import", "own", table, fails=True).stderr
    command("import", "own", table, "--column", "author=wer", "--column", "reposted=wen")
    command("rename", "own", "town")
    receipt = json.loads(command("add", "town", EXAMPLES / "posts.csv", "--json").stdout)
    assert (receipt["rows"], receipt["posts"], receipt["reposts"]) == (14, 14, 8)
    assert "cannot name" in command("rename", "town", "../town", fails=True).stderr
