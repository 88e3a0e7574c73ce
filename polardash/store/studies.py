"""A stored data set as a study."""

from polardash.core.study import Study
from polardash.store.work import read_work
from polardash.store.workspace import Entry


def open_study(entry: Entry) -> Study:
    return Study(
        entry.open(), entry.settings, results=entry.results(), work=read_work(entry.folder)
    )
