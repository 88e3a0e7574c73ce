"""The Data page's routes, without a browser."""

import re
import time

import flask
import pandas as pd
import pytest

from polardash.importing import background
from polardash.importing.background import BackgroundImport, Status
from polardash.importing.corrections import remember, sources_of, uploads_of
from polardash.importing.files import add_files, import_files
from polardash.store.workspace import Workspace
from polardash.web import manage
from polardash.web.library import Library
from tests.support import EXAMPLES


@pytest.fixture
def job():
    import_files(Workspace(), "town", [EXAMPLES / "posts.csv"])
    (job := BackgroundImport(Workspace())).draft.make_folder()
    return job


@pytest.fixture
def client(job):
    server = flask.Flask(__name__)
    manage.add_routes(server, Library(job.workspace, read_only=True))  # It then starts no workers.
    return server.test_client()


def upload(client, name, content):
    announced = client.post("/manage/announce", data={"name": name, "size": len(content)})
    client.put(f"/manage/upload/{(key := announced.json['key'])}", data=content)
    return key


def choose(client, keys, name, value):
    client.post("/manage/choose", data={"keys": keys, "name": name, "value": value})


def draft(client):
    return client.post("/manage/draft", data={"dataset": "town"}).json["html"]


def chosen(client, part):
    menu = re.search(rf'<select[^>]* name="{part}".*?</select>', draft(client), re.DOTALL)[0]
    return "".join(re.findall(r'value="([^"]*)" selected', menu))


def test_a_cancel_that_comes_after_the_end_takes_the_import_back(client, job):
    before = job.workspace.entry("town")
    upload(client, "more.csv", "source,target\na,b\n")
    client.post("/manage/import", data={"into": "town"})
    while job.status().is_running:
        time.sleep(0.05)
    assert "Added 1 post to “town”" in client.post("/manage/status").json["html"]
    client.post("/manage/cancel", data={"id": "of an earlier import"})
    assert job.workspace.entry("town").additions
    client.post("/manage/cancel", data={"id": job.status().id})
    assert "Cancelled" in client.post("/manage/status").json["html"]
    assert job.workspace.entry("town") == before


@pytest.mark.parametrize("state", ["reading", "analysing"])
@pytest.mark.parametrize("cancelled", [False, True])
def test_a_process_that_ends_after_it_has_stored(client, job, monkeypatch, state, cancelled):
    key = upload(client, "new.csv", "source,target\na,b\n")
    job._say(Status("one", "new", (key,), state))
    import_files(job.workspace, "new", sources_of(job.draft, [key]), step_id="one")
    if cancelled:
        job.cancel("one")
    monkeypatch.setattr(background, "_SILENT_SECONDS", -1)
    outcome = job.status().state, job.workspace.names(), len(uploads_of(job.draft))
    assert outcome == (("cancelled", ["town"], 1) if cancelled else ("done", ["new", "town"], 0))


def test_a_cancel_spares_what_someone_else_added(job):
    job._say(Status("one", "town", (), "done"))
    added = add_files(job.workspace, "town", [EXAMPLES / "follows.csv"])
    job.cancel("one")
    assert job.workspace.entry("town") == added


def test_corrections_are_remembered_for_the_next_file_of_that_layout(client, job):
    rows = "user,wer,text,time\nx,ann,hello,2024-01-01\ny,bob,again,2024-01-02\n"
    choose(client, key := upload(client, "a.csv", rows), "author", "wer")
    assert [chosen(client, part) for part in ("author", "text", "time")] == ["wer", "text", "time"]
    remember(job.draft)
    job.draft.discard([key])

    key = upload(client, "b.csv", rows.replace("ann", "cem"))
    assert chosen(client, "author") == "wer" and "an earlier file" in draft(client)
    assert sources_of(job.draft, [key])[0].columns == {"author": "wer"}
    choose(client, key, "holds", "")
    assert chosen(client, "author") == "user"


def test_a_damaged_data_set_can_be_removed_in_the_browser(job):
    (job.workspace.entry("town").folder / "manifest.json").write_text("[]")
    assert "Remove “town”?" in manage.controls(Library(job.workspace, True), None, "town")


def test_a_mistyped_time_zone_is_explained_in_the_preview(client):
    upload(client, "a.csv", "author,text,time\nann,hello,2024-01-01 10:00\n")
    choose(client, "", "timezone", "Berlin")
    assert "“Berlin” is no time zone" in draft(client)


def test_the_order_of_dates_is_asked_once_and_the_columns_stay_chosen(client):
    upload(client, "a.csv", "author,text,time\nann,hello,3/4/2024 10:00\n")
    assert [chosen(client, part) for part in ("author", "time", "dates")] == ["author", "time", ""]
    choose(client, "", "dates", "month-first")
    choose(client, "", "timezone", "Asia/Tokyo")
    assert "2024-03-04 10:00 JST" in draft(client) and draft(client).count('name="dates"') == 1


def test_a_table_of_accounts_is_offered_to_the_open_data_set(client):
    upload(client, "who.csv", "author,party\nana,D\ndev,R\n")
    assert "Table of accounts" in draft(client) and chosen(client, "into") == "town"


def test_a_wrong_label_lists_the_values_of_its_column(client, job):
    add_files(
        job.workspace,
        "town",
        [],
        accounts=pd.DataFrame({"account": ["ana", "dev"], "party": ["D", "R"]}),
    )
    form = {"dataset": "town", "labels": "party", "left": "Democrat"}
    assert client.post("/manage/settings", data=form).json["problem"] == (
        "Anchors for Left: “Democrat” is neither an account nor a value of “party”, "
        "which has: D, R."
    )


def test_a_setting_that_its_menu_does_not_offer_stays_chosen(job):
    job.workspace.save_settings("town", {"camps": 11})
    form = manage.controls(Library(job.workspace, True), job.workspace.entry("town"))
    menu = re.search(r'<select name="camps".*?</select>', form, re.DOTALL)[0]
    assert re.findall(r"selected>(\d+)", menu) == ["11"]
