"""A pin on a side stays with its people when the sides change places."""

import pandas as pd
import pytest

from polardash.importing.files import add_files, import_files
from polardash.presenting.presentation import Presentation
from polardash.store.story import Slide, editing_story
from polardash.store.studies import open_study
from polardash.store.workspace import Workspace
from polardash.web.app import create_app
from polardash.web.library import Library
from tests.support import two_camps


def pinned(workspace):
    entry = workspace.entry("town")
    shown = Presentation.of(entry, open_study(entry))
    view = shown.slide_view(shown.story.slides[0])
    letters = pd.Series(view.data.handles.filter(view.scope.members), dtype="str").str[0]
    return view.selection.get("side"), letters.mode()[0]


@pytest.mark.parametrize("remembers_members", [True, False])
def test_a_pin_follows_its_side(remembers_members):
    workspace = Workspace()
    entry = import_files(workspace, "town", [two_camps(sizes=(120, 80))])
    if remembers_members:
        library = Library(workspace)
        create_app(library).server.test_client().post("/story/pin?side=a", data={"panel": "glance"})
        library.jobs.close()
    else:
        with editing_story(entry.folder) as story:
            story.slides.append(Slide("glance", "side=a"))
    assert pinned(workspace) == ("a", "l")
    add_files(workspace, "town", [two_camps(seed=1, sizes=(20, 300))])
    assert pinned(workspace) == ("b", "l")
