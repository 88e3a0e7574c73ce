"""Labels that are given on the page, through the server's own routes."""

import pandas as pd
import pytest

import polardash
from polardash.errors import Unavailable
from polardash.features.labels.stages import label_queue, word_axes
from polardash.importing.files import add_files, import_files, undo_addition
from polardash.presenting.mask import Mask
from polardash.store.workspace import Workspace
from polardash.web.app import create_app
from polardash.web.library import Library


def posts(first, last):
    text = [f"{'no, never' if n % 4 else 'yes, gladly'} word{n}" for n in range(first, last)]
    return pd.DataFrame({"id": range(first, last), "author": "ana", "text": text})


class Bench:
    """Its stages run in this process, which is far quicker than starting workers."""

    def __init__(self, workspace):
        library = Library(workspace, read_only=True)
        library.editable = True
        self.client = create_app(library).server.test_client()

    def edit(self, do, **fields):
        return self.client.post("/work/labels", data={"do": do, "question": "Stance", **fields})

    def next(self):
        polardash.load("town")._study.run([label_queue, word_axes])
        return self.client.post("/labelling/next").json

    def answer(self, post, label):
        return self.edit("answer", post=post["post"], digest=post["digest"], label=label)

    def label(self, count):
        while count:
            for post in self.next()["posts"][:count]:
                self.answer(post, "For" if "yes" in post["text"] else "Against")
                count -= 1


@pytest.fixture
def workspace(home):
    import_files(workspace := Workspace(home), "town", [posts(0, 400)])
    return workspace


@pytest.fixture
def bench(workspace):
    (found := Bench(workspace)).edit("ask", categories="For, Against")
    return found


def test_labels_extend_and_outlast_an_addition_and_its_undoing(workspace, bench):
    bench.label(60)
    assert "right on 100%" in bench.next()["accuracy"]
    town = polardash.load("town")
    given, share = town.table("labels"), town.table("label_shares").iloc[0]
    assert len(given) == 60 and share.low < 0.25 < share.high
    assert town.table("posts").post_label.value_counts().to_dict() == {"Against": 300, "For": 100}

    first, second = bench.next()["posts"][:2]
    add_files(workspace, "town", [posts(400, 800).assign(author="abe")])
    assert "not saved" in bench.answer(first | {"post": second["post"]}, "For").text
    assert sum(bench.next()["counts"]) == 60
    # The sample has none of the added posts until some are labelled.
    assert "cannot be estimated yet" in polardash.load("town").finding("label_shares")
    bench.label(80)
    share = polardash.load("town").table("label_shares").iloc[0]
    assert share.low < 0.25 < share.high

    undo_addition(workspace, workspace.entry("town"))
    kept = polardash.load("town").table("labels")
    assert len(kept) == 140 and kept[:60].equals(given)


def test_a_label_follows_its_post_when_the_text_is_made_whole(workspace, bench):
    bench.label(12)
    whole = posts(0, 400)
    import_files(workspace, "town", [whole.assign(text=whole.text + " and so on")], overwrite=True)
    assert sum(bench.next()["counts"]) == 12


def test_a_second_answer_replaces_the_first_and_a_skip_is_not_asked_again(bench):
    first, second, third = bench.next()["posts"][:3]
    for post, label in ((first, "For"), (first, "Against"), (second, "")):
        bench.answer(post, label)
    now = bench.next()
    assert (now["counts"], now["posts"][0]) == ([0, 1], third)


def test_no_edit_loses_labels_unasked(bench):
    bench.answer(post := bench.next()["posts"][0], "For")
    for refused in (
        bench.edit("ask", categories="A, B"),
        bench.edit("ask", question="Mood", categories="Glad, glad"),
        bench.edit("rename", categories="Against, Neither"),
        bench.edit("remove", answers="0"),
        bench.answer(post, "Maybe"),
    ):
        assert refused.status_code == 400
    bench.edit("rename", categories="Pro, Against, Neither")
    bench.edit("rename", categories="Neither, Pro")
    assert bench.next()["counts"] == [0, 1]
    assert bench.edit("remove", answers="1").status_code == 200
    assert polardash.load("town").table("labels").empty


def test_a_pseudonymous_dashboard_shows_no_post_and_takes_no_label(workspace, bench):
    bench.label(20)
    library = Library(workspace, public=())
    library.jobs.close()
    assert create_app(library).server.test_client().post("/labelling/next").status_code == 403
    study = polardash.load("town")._study
    masked = polardash.Conversation(Mask(study, b"key").over(study))
    assert masked.finding("label_accuracy").startswith("The classifier is right")
    with pytest.raises(Unavailable, match="pseudonymous"):
        masked.table("labels")
