"""What may reach the browser gives no advice for the command line."""

import ast
import re

from tests.support import ROOT

ADVICE = re.compile(
    r"(^|[\s(“])--[a-z]{2}|polardash (add|analyze|export|fetch|import|serve|undo)\b"
)
# These speak to the terminal, start another program, or say how to repeat a report.
FOR_THE_TERMINAL = (
    "cli/",
    "core/settings.py",
    "report/methods.py",
    "report/pictures.py",
    "web/cache.py",
    "web/server.py",
)


def first_lines(node):
    """Of each piece of text but docstrings. The browser shows only an error's first line."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    if isinstance(node, ast.JoinedStr):
        words = (part.value if isinstance(part, ast.Constant) else "…" for part in node.values)
        yield node.lineno, "".join(words).partition("\n")[0]
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.lineno, node.value.partition("\n")[0]
    else:
        for child in ast.iter_child_nodes(node):
            yield from first_lines(child)


def test_no_message_names_an_option_or_a_command():
    package, found = ROOT / "polardash", []
    for path in package.rglob("*.py"):
        name = path.relative_to(package).as_posix()
        if not name.startswith(FOR_THE_TERMINAL):
            lines = first_lines(ast.parse(path.read_text("utf-8")))
            found += [f"{name}:{number}: {text}" for number, text in lines if ADVICE.search(text)]
    for path in (package / "web" / "templates").glob("*.html"):
        found += filter(ADVICE.search, path.read_text("utf-8").splitlines())
    assert found == []
