"""Getting a data set into the workspace."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from polardash.readers import read_dataset
from polardash.settings import Settings
from polardash.store.workspace import Entry, Workspace

DEMO = "demo"


def add_demo(workspace: Workspace) -> Entry:
    from polardash import demo

    with TemporaryDirectory() as folder:
        demo.write_demo(Path(folder))
        data = read_dataset([folder], timezone="America/New_York")
    data.facts = replace(data.facts, title=demo.TITLE, about=demo.ABOUT)
    outlets = [site.account[0] for site in demo.load_vocabulary().sites if site.account]
    return workspace.add(DEMO, data, Settings(outlets=tuple(outlets)))
